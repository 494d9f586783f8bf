import GeoQuery

/// The batch protocol: one JSON request a line in, one reply a line out.
package struct BatchSession: ~Copyable {
  /// How much of the replies to hold before writing them, when more requests are already waiting.
  private static let flushThreshold = 1 << 18

  private var collection: LocalCollection
  private let policy: Policy?
  private var fitToData: ((Query) throws(QueryError) -> Query)?
  private var replies = ByteBuffer(capacity: 1 << 16)

  /// - Parameters:
  ///   - collection: The documents to start with.
  ///   - policy: Holds for every request, under any that a request brings.
  ///   - fitToData: Adapts each query to the starting documents, until a `load` replaces them.
  package init(
    collection: LocalCollection = LocalCollection([]), policy: Policy? = nil,
    fitToData: ((Query) throws(QueryError) -> Query)? = nil
  ) {
    self.collection = collection
    self.policy = policy
    self.fitToData = fitToData
  }

  /// Answers every line until the input ends. A bad line gets an error reply, and the session goes on.
  ///
  /// - Parameters:
  ///   - read: Waits for input, puts what there is in the buffer, and returns how much; 0 is the end.
  ///   - write: Sends replies on, without holding any back. All are written before `read` is called again.
  package mutating func serve(
    reading read: (UnsafeMutableRawBufferPointer) throws -> Int, writing write: (Bytes) throws -> Void
  ) throws {
    let chunk = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: 1 << 16)
    defer { chunk.deallocate() }
    var lines = LineSplitter()
    while true {
      let count = try read(UnsafeMutableRawBufferPointer(chunk))
      try lines.take(Bytes(start: chunk.baseAddress, count: count)) { line, refusal in
        // Windows tools start their output with a byte order mark.
        let hasMark = line.first == 0xEF && line.starts(with: "\u{FEFF}".utf8)
        answer(hasMark ? Bytes(rebasing: line.dropFirst(3)) : line, refusal: refusal)
        if replies.count >= Self.flushThreshold { try flush(write) }
      }
      try flush(write)
      if count == 0 { return }
    }
  }

  private mutating func flush(_ write: (Bytes) throws -> Void) throws {
    if replies.count > 0 { try write(replies.bytes) }
    replies.truncate(to: 0)
  }

  private mutating func answer(_ line: Bytes, refusal: QueryError?) {
    let start = replies.count
    var message: Document?
    do throws(QueryError) {
      if let refusal { throw refusal }
      let parsed = try BatchRequest.message(in: line)
      message = parsed
      replies.append(literal: #"{"ok":"#)
      append(try perform(BatchRequest(parsed)))
    } catch {
      replies.truncate(to: start)
      append(error)
    }
    if let message {
      message.withPacked { if let id = $0["id"] { append(id: id) } }
    } else {
      LineOutline.id(of: line)?.withPacked { append(id: $0) }
    }
    replies.append(literal: "}\n")
  }

  private mutating func append(id: PackedValue) {
    replies.append(literal: #","id":"#)
    replies.appendJSON(id)
  }

  /// Writes the object under `ok`, and returns the warnings that go beside it.
  private mutating func perform(_ request: BatchRequest) throws(QueryError) -> [QueryWarning] {
    guard let operation = request.operation else {
      let documents = try request.documents()
      (collection, fitToData) = (LocalCollection(documents), nil)
      replies.append(#"{"count":\#(documents.count)}"#)
      return []
    }
    var query = try request.query(under: policy)
    if case .translate(let dialect) = operation {
      try query.document(in: dialect).withPacked { replies.appendJSON($0) }
      return query.warnings
    }
    if let fitToData { query = try fitToData(query) }
    let resultCount =
      switch operation {
      case .ids: try appendIDs(matching: query)
      case .count: try appendCount(matching: query, after: #"{"count":"#)
      case .find, .translate: try appendDocuments(matching: query)
      }
    replies.append(UInt8(ascii: "}"))
    return query.warnings + collection.warnings(for: query, resultCount: resultCount)
  }

  private mutating func appendIDs(matching query: Query) throws(QueryError) -> Int {
    replies.append(literal: #"{"ids":["#)
    let collection = collection
    var count = 0
    try collection.forEachID(query) { id in
      replies.appendJSON(id)
      replies.append(UInt8(ascii: ","))
      count &+= 1
    }
    replies.closeList(with: "]")
    return count
  }

  private mutating func appendDocuments(matching query: Query) throws(QueryError) -> Int {
    replies.append(literal: #"{"documents":["#)
    let documents = try collection.find(query)
    for document in documents {
      document.withPacked { replies.appendJSON($0) }
      replies.append(UInt8(ascii: ","))
    }
    replies.closeList(with: "]")
    return query.wantsCount ? try appendCount(matching: query, after: #","count":"#) : documents.count
  }

  private mutating func appendCount(matching query: Query, after label: StaticString) throws(QueryError)
    -> Int
  {
    let count = try collection.count(query)
    replies.append(literal: label)
    replies.append(decimal: Int64(count))
    return count
  }

  private mutating func append(_ warnings: [QueryWarning]) {
    guard !warnings.isEmpty else { return }
    let list = Value.array(
      warnings.map { ["code": .string($0.code.rawValue), "message": .string($0.message)] })
    replies.append(literal: #","warnings":"#)
    list.withPacked { replies.appendJSON($0) }
  }

  private mutating func append(_ error: QueryError) {
    // The message is all that a client is sure to show, so it carries the caret and the hint too.
    let details: Document = ["code": .string(error.code.rawValue), "message": .string(error.explanation)]
    replies.append(literal: #"{"error":"#)
    details.withPacked { replies.appendJSON($0) }
  }
}
