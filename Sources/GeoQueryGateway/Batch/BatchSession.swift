import GeoQuery
import GeoQueryPostgres

/// The batch protocol: one JSON request a line in, one reply a line out.
package struct BatchSession: ~Copyable {
  /// How much of the replies to hold before writing them, when more requests are already waiting.
  private static let flushThreshold = 1 << 18

  private var engine: QueryEngine
  private let options: Gateway.Options
  private let timeLimit: Duration?
  private let unnamedSchema: ParseSchema?
  /// Made when a request first needs them, and again after a `load`.
  private var gateway: Gateway?
  private var classes: (catalog: ParseCatalog, database: AppDatabase)?
  private var standing: StandingRequests
  private var replies = ByteBuffer(capacity: 1 << 16)

  /// - Parameters:
  ///   - database: The collections to start with.
  ///   - options: Those of the op `request`, which needs an application id. Their policies apply to the other ops
  ///     too, under any that a request brings, and their classes type Parse queries.
  ///   - unnamedSchema: The class of the collection that has no name.
  ///   - timeLimit: The longest that a query may take.
  package init(
    _ database: QueryDatabase, options: Gateway.Options, unnamedSchema: ParseSchema? = nil,
    timeLimit: Duration? = nil
  ) {
    engine = QueryEngine(database, policy: options.policy)
    for (name, policy) in options.policies {
      for stored in [name, options.collectionPrefix + name] {
        engine.policies[stored] = Policy.both(engine.policies[stored], policy)
      }
    }
    self.options = options
    self.unnamedSchema = unnamedSchema
    self.timeLimit = timeLimit
    standing = StandingRequests(timeLimit: timeLimit)
  }

  /// A session on one collection, with no app.
  package init(collection: LocalCollection = LocalCollection([]), policy: Policy? = nil) {
    var options = Gateway.Options(applicationID: "")
    options.policy = policy
    self.init(QueryDatabase(collection), options: options)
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
    if let id = message == nil ? LineOutline.id(of: line) : message?["id"] {
      replies.append(literal: #","id":"#)
      replies.appendJSON(id)
    }
    replies.append(literal: "}\n")
  }

  /// Writes the object under `ok`, and returns the warnings that go beside it.
  private mutating func perform(_ request: BatchRequest) throws(QueryError) -> [QueryWarning] {
    switch request.operation {
    case .request:
      try appendResponse(to: request.gatewayRequest())
      return []
    case .load:
      let documents = try request.documents()
      engine.database.setCollection(LocalCollection(documents), named: request.collection)
      (gateway, classes) = (nil, nil)
      replies.append(#"{"count":\#(documents.count)}"#)
      return []
    case .watch:
      let name = try request.name()
      let watched = try prepare(request, for: .documents)
      let warnings = try standing.watch(watched, as: name, by: engine)
      replies.append(#"{"count":\#(standing.count)}"#)
      return warnings
    case .unwatch:
      standing.unwatch(try request.name())
      replies.append(#"{"count":\#(standing.count)}"#)
      return []
    case .change:
      let (old, new) = try request.change()
      replies.appendJSON(try standing.change(from: old, to: new, by: engine).document)
      return []
    case .translate(let dialect):
      let request = try prepare(request, for: .documents)
      let (document, warnings) = try engine.translation(of: request, in: dialect)
      replies.appendJSON(document)
      return warnings
    case .translateToPostgres(let table):
      let (document, warnings) = try engine.translation(of: prepare(request, for: .documents), on: table)
      replies.appendJSON(document)
      return warnings
    case .ids:
      let request = try prepare(request, for: .ids)
      let search = try engine.search(for: request)
      replies.append(literal: #"{"ids":["#)
      let reply = try QueryError.wrapping {
        try search.reply { match in
          search.appendID(of: match, to: &replies)
          replies.append(UInt8(ascii: ","))
        }
      }
      replies.closeList(with: "]")
      replies.append(UInt8(ascii: "}"))
      return reply.warnings
    case .count:
      let request = try prepare(request, for: .count)
      return finish(try engine.reply(to: request), totalLabel: #"{"count":"#)
    case .find:
      let request = try prepare(request, for: .documents)
      let reply = try engine.reply(to: request)
      replies.append(literal: #"{"documents":["#)
      for match in reply.matches {
        replies.appendJSON(match.document)
        replies.append(UInt8(ascii: ","))
      }
      replies.closeList(with: "]")
      return finish(reply, totalLabel: #","count":"#)
    }
  }

  /// The engine's request. A Parse query is read with its class's schema, if that is defined.
  private mutating func prepare(_ line: BatchRequest, for result: QueryRequest.Result) throws(QueryError)
    -> QueryRequest
  {
    var request = try line.request(for: result, in: engine.database)
    request.timeLimit = timeLimit
    // A request need not name the only collection, whose policy still applies.
    if request.collection == nil, !options.policies.isEmpty,
      try engine.database.collection(named: nil) == nil,
      case let names = try engine.database.collectionNames(), names.count == 1
    {
      request.collection = names[0]
    }
    guard request.collection != nil || unnamedSchema != nil else { return request }
    let name = request.collection.map(options.withoutCollectionPrefix)
    if case .document(let document) = request.source, document["parse"] != nil,
      let schema = try definedSchema(of: name)
    {
      request.source = .classDocument(document, schema)
    }
    return request
  }

  private mutating func definedSchema(of collection: String?) throws(QueryError) -> ParseSchema? {
    guard let collection else { return unnamedSchema }
    let database = classes?.database ?? AppDatabase(engine.database, options: options)
    let catalog = classes?.catalog ?? ParseCatalog(database)
    classes = (catalog, database)
    return try catalog.definedSchema(of: collection, in: Store(database: database, budget: Budget(timeLimit)))
  }

  private mutating func appendResponse(to request: Gateway.Request) throws(QueryError) {
    guard !options.applicationID.isEmpty else {
      throw QueryError(
        .invalidQuery, "the op request needs an application id", hint: "give one when starting batch")
    }
    let gateway = gateway ?? Gateway(engine.database, options: options)
    self.gateway = gateway
    let response = gateway.blockingResponse(to: request)
    replies.append(#"{"status":\#(response.status),"body":"#)
    response.body.withUnsafeBufferPointer { replies.append($0) }
    if let failure = response.failure {
      replies.append(literal: #","failure":"#)
      replies.appendJSON(.string(failure.explanation))
    }
    replies.append(UInt8(ascii: "}"))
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
    replies.appendJSON(list)
  }

  private mutating func append(_ error: QueryError) {
    replies.append(literal: #"{"error":"#)
    replies.appendJSON(error.details)
  }
}

extension QueryError {
  /// The message is all that a client is sure to show, so it carries the caret and the hint too.
  fileprivate var details: Document { ["code": .string(code.rawValue), "message": .string(explanation)] }
}

extension StandingQueries<Value>.Change {
  /// The names are in the order of their bytes.
  fileprivate var document: Document {
    func sorted(_ names: some Sequence<Value>) -> [Value] { names.sorted { $0.order(to: $1) < 0 } }
    var document: Document = [
      "enter": .array(sorted(enter)), "update": .array(sorted(update)), "leave": .array(sorted(leave)),
    ]
    guard !failures.isEmpty else { return document }
    let failed = sorted(failures.keys).map { name -> Value in
      ["name": name, "error": failures[name].map { .document($0.details) } ?? .null]
    }
    document["failed"] = .array(failed)
    return document
  }
}
