/// Writes the tree as the arguments of MongoDB's `find`.
struct MongoWriter: ~Copyable {
  var output = PackedWriter(capacity: 368)
  /// The near condition, until its place in the filter is reached.
  private var near: Near?

  static func document(for query: Query) throws(QueryError) -> Document {
    var writer = MongoWriter()
    try writer.write(query)
    let document = writer.finish()
    try document.withPacked { written throws(QueryError) in
      // One more level holds it in a query document.
      guard !written.isDeeper(than: Limits.maxDepth - 1) else {
        throw Limits.tooDeep("as MongoDB JSON, the query")
      }
      guard written.size < Limits.maxBytes / 8 || document.json.utf8.count <= Limits.maxBytes else {
        throw Limits.tooLarge("as MongoDB JSON, the query")
      }
    }
    return document
  }

  /// The filter with near as a circle, which an aggregation can count.
  static func countFilter(for query: Query) throws(QueryError) -> Document {
    try document(for: query.rootWithNearAsShape)
  }

  /// A filter with no near.
  static func document(for filter: FilterNode) throws(QueryError) -> Document {
    var writer = MongoWriter()
    try writer.writeObject(filter)
    return writer.finish()
  }

  private consuming func finish() -> Document { output.finish() }

  private mutating func write(_ query: Query) throws(QueryError) {
    let mark = output.begin(.document)
    let start = output.offset
    output.key("filter")
    let filter = output.offset
    near = query.near
    try writeObject(query.limit == 0 ? .never : query.rootWithNearPlaced)
    if output.value(at: filter).contents.isEmpty { output.rewind(to: start) }
    if !query.sort.isEmpty {
      output.object("sort") { output in
        for key in query.sort {
          output.key(text: key.path.text)
          output.append(integer: key.isAscending ? 1 : -1)
        }
      }
    }
    if query.skip > 0 { output.field("skip", Value(query.skip)) }
    if let limit = query.limit, limit > 0 { output.field("limit", Value(limit)) }
    if let projection = query.projection {
      output.field("projection", .document(try Self.document(for: projection)))
    }
    if query.wantsCount { output.field("countFilter", .document(try Self.countFilter(for: query))) }
    output.end(mark)
  }

  /// The projection of `find`, or the body of a `$project` stage.
  static func document(for projection: Projection) throws(QueryError) -> Document {
    var writer = MongoWriter()
    let mark = writer.output.begin(.document)
    for entry in projection.entries {
      let value: Value
      switch entry.action {
      case .include: value = 1
      case .exclude: value = 0
      case .constant(let constant):
        let isBare =
          constant == .null || constant.stringValue.map { $0.utf8.first != UInt8(ascii: "$") } == true
        value = isBare ? constant : ["$literal": constant]
      case .slice(let start, let count):
        value = [
          "$slice": start == 0 ? Value(count) : start == -count ? Value(start) : [Value(start), Value(count)]
        ]
      case .distance: value = ["$meta": "geoNearDistance"]
      case .firstMatch(let test):
        try writer.writeField(entry.path, [.element(test)])
        continue
      }
      writer.output.key(text: entry.path.text)
      writer.output.append(value)
    }
    writer.output.end(mark)
    return writer.finish()
  }

  mutating func writeObject(_ node: FilterNode) throws(QueryError) {
    let mark = output.begin(.document)
    try writeFields(node)
    output.end(mark)
  }

  /// Writes the keys that stand for `node` into the open object.
  private mutating func writeFields(_ node: FilterNode) throws(QueryError) {
    switch node {
    case .field(let path, let conditions): try writeField(path, conditions)
    case .and(let nodes, .keys): try writeMerged(nodes)
    case .and(let nodes, .list): try writeList("$and", nodes)
    case .or(let nodes): try nodes.isEmpty ? writeList("$nor", [.always]) : writeList("$or", nodes)
    case .nor(let nodes): try writeList("$nor", nodes)
    case .and(_, .nearPlace): if let near = near.take() { output.write(near) }
    }
  }

  mutating func writeList(_ key: StaticString, _ nodes: [FilterNode]) throws(QueryError) {
    guard !nodes.isEmpty else { return }
    output.key(key)
    let mark = output.begin(.array)
    for node in nodes { try writeObject(node) }
    output.end(mark)
  }

  /// One object if every part is a single, different key; otherwise `$and`.
  private mutating func writeMerged(_ nodes: [FilterNode]) throws(QueryError) {
    var offsets: [Int] = []
    offsets.reserveCapacity(nodes.count + 1)
    offsets.append(output.offset)
    for node in nodes {
      try writeFields(node)
      if output.offset != offsets.last { offsets.append(output.offset) }
    }
    if offsets.count > 2, !output.holdsDistinctKeys(between: offsets) {
      output.wrapInAnd(partsBetween: offsets)
    }
  }
}

extension PackedWriter {
  mutating func field(_ key: StaticString, _ value: Value) {
    self.key(key)
    append(value)
  }

  @inline(__always)
  mutating func object(_ key: StaticString, _ body: (inout PackedWriter) -> Void) {
    self.key(key)
    let mark = begin(.document)
    body(&self)
    end(mark)
  }

  /// Whether each gap between `offsets` is exactly one field, and no two have the same key.
  fileprivate func holdsDistinctKeys(between offsets: [Int]) -> Bool {
    func field(_ index: Int) -> (key: Bytes, value: PackedValue) {
      PackedValue.field(at: buffer.base + offsets[index])
    }
    var seen = Set<[UInt8]>()
    for index in 0..<offsets.count - 1 {
      let (key, value) = field(index)
      guard value.start + value.size == buffer.base + offsets[index + 1] else { return false }
      let isNew =
        offsets.count < 16
        ? !(0..<index).contains { field($0).key.equals(key) } : seen.insert(Array(key)).inserted
      guard isNew else { return false }
    }
    return true
  }

  /// Moves the fields already written between `offsets` into the objects of an `$and`.
  fileprivate mutating func wrapInAnd(partsBetween offsets: [Int]) {
    let parts = zip(offsets, offsets.dropFirst()).map { Array(buffer.bytes[$0..<$1]) }
    rewind(to: offsets[0])
    key("$and")
    let list = begin(.array)
    for part in parts {
      let object = begin(.document)
      part.withUnsafeBufferPointer { buffer.append($0) }
      end(object)
    }
    end(list)
  }
}
