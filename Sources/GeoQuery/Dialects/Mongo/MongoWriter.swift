/// Writes the tree as the arguments of MongoDB's `find`.
enum MongoWriter {
  static func document(for query: Query) throws(QueryError) -> Document {
    var writer = FilterWriter()
    try write(query, with: &writer)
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
    try FilterWriter.document(for: query.rootWithNearAsShape)
  }

  private static func write(_ query: Query, with writer: inout FilterWriter) throws(QueryError) {
    let mark = writer.output.begin(.document)
    let start = writer.output.offset
    writer.output.key("filter")
    let filter = writer.output.offset
    try writer.write(query.limit == 0 ? .never : query.rootWithNearPlaced, near: query.near)
    if writer.output.value(at: filter).contents.isEmpty { writer.output.rewind(to: start) }
    try writeOtherParts(of: query, into: &writer.output)
    writer.output.end(mark)
  }

  private static func writeOtherParts(of query: Query, into output: inout PackedWriter) throws(QueryError) {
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
      output.field("projection", .document(try document(for: projection)))
    }
    if query.wantsCount { output.field("countFilter", .document(try countFilter(for: query))) }
  }

  /// The projection of `find`, or the body of a `$project` stage.
  static func document(for projection: Projection) throws(QueryError) -> Document {
    var writer = FilterWriter()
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
      case .computed(let expression): value = expression.written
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
}
