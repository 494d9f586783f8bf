/// Writes the tree as a filter document, which MongoDB's `find` and Kinvey's REST form both take.
struct FilterWriter: ~Copyable {
  var output = PackedWriter(capacity: 368)
  /// The near condition, until its place in the filter is reached.
  private var near: Near?

  /// `filter` marks the place of `near`, if there is one.
  static func document(for filter: FilterNode, near: Near? = nil) throws(QueryError) -> Document {
    var writer = FilterWriter()
    try writer.write(filter, near: near)
    return writer.finish()
  }

  mutating func write(_ filter: FilterNode, near: Near?) throws(QueryError) {
    self.near = near
    try writeObject(filter)
  }

  consuming func finish() -> Document { output.finish() }

  mutating func writeObject(_ node: FilterNode) throws(QueryError) {
    let mark = output.begin(.document)
    try writeFields(node)
    output.end(mark)
  }

  /// Writes the keys that stand for `node` into the open object.
  private mutating func writeFields(_ node: FilterNode) throws(QueryError) {
    switch node {
    case .field(let path, let conditions): try writeField(path, conditions)
    case .itself(let conditions): try writeOperatorFields(conditions)
    case .and(let nodes, .keys): try writeMerged(nodes)
    case .and(let nodes, .list): try writeList("$and", nodes)
    case .or(let nodes): try nodes.isEmpty ? writeList("$nor", [.always]) : writeList("$or", nodes)
    case .nor(let nodes): try writeList("$nor", nodes)
    case .expression(let test): output.field("$expr", test.written)
    case .nearPlace: if let near = near.take() { output.write(near) }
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
