import GeoQuery

/// The batch protocol: one JSON request a line in, one reply a line out.
package struct BatchSession: ~Copyable {
  /// How much of the replies to hold before writing them, when more requests are already waiting.
  private static let flushThreshold = 1 << 18

  private var engine: QueryEngine
  private var replies = ByteBuffer(capacity: 1 << 16)

  /// - Parameters:
  ///   - collection: The documents to start with.
  ///   - policy: Holds for every request, under any that a request brings.
  package init(collection: LocalCollection = LocalCollection([]), policy: Policy? = nil) {
    engine = QueryEngine(QueryDatabase(collection), policy: policy)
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
    switch request.operation {
    case nil:
      let documents = try request.documents()
      engine.database.setCollection(LocalCollection(documents), named: nil)
      replies.append(#"{"count":\#(documents.count)}"#)
      return []
    case .translate(let dialect):
      let query = try engine.resolve(request.request())
      try query.document(in: dialect).withPacked { replies.appendJSON($0) }
      return query.warnings
    case .ids:
      let search = try engine.search(for: request.request(for: .ids))
      replies.append(literal: #"{"ids":["#)
      let reply = try search.forEachID { id in
        replies.appendJSON(id)
        replies.append(UInt8(ascii: ","))
      }
      replies.closeList(with: "]")
      return finish(reply, totalLabel: "")
    case .count: return finish(try engine.reply(to: request.request(for: .count)), totalLabel: #"{"count":"#)
    case .find:
      let reply = try engine.reply(to: request.request())
      replies.append(literal: #"{"documents":["#)
      for match in reply.matches {
        match.document.withPacked { replies.appendJSON($0) }
        replies.append(UInt8(ascii: ","))
      }
      replies.closeList(with: "]")
      return finish(reply, totalLabel: #","count":"#)
    }
  }

  private mutating func finish(_ reply: QueryReply, totalLabel: StaticString) -> [QueryWarning] {
    if let total = reply.total {
      replies.append(literal: totalLabel)
      replies.append(decimal: Int64(total))
    }
    replies.append(UInt8(ascii: "}"))
    return reply.warnings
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
