/// The one way from a request to its reply: read, rename, bind, restrict, run, shape.
///
///     let engine = QueryEngine(QueryDatabase(["cafes": LocalCollection(documents)]), policy: policy)
///     let reply = try engine.reply(to: QueryRequest(query, collection: "cafes"))
///
/// The policy comes last of the steps that change a query, so it sees the names that will really be read.
public struct QueryEngine: Sendable {
  /// The collections that requests search.
  public var database: QueryDatabase
  /// Holds for every request.
  public var policy: Policy?

  /// Creates an engine. With no collections it can only translate.
  public init(_ database: QueryDatabase = QueryDatabase(), policy: Policy? = nil) {
    self.database = database
    self.policy = policy
  }

  /// Answers a request. The call blocks until the backend has answered.
  public func reply(to request: QueryRequest) throws(QueryError) -> QueryReply {
    let backend = try database.backend(named: request.collection)
    guard policy == nil, let document = request.plainDocument,
      let matches = document.withPacked({ LookUp(queryDocument: $0).flatMap(backend.matches(for:)) })
    else { return try search(for: request, on: backend).reply() }
    var reply = QueryReply()
    reply.matches = matches
    return reply
  }

  /// Answers a request, and gives each result to `body` as it becomes known instead of keeping it.
  ///
  /// - Throws: ``QueryError``, or what `body` throws, which ends the request.
  public func reply(to request: QueryRequest, forEach body: (Match) throws -> Void) throws -> QueryReply {
    try search(for: request).reply(forEach: body)
  }

  /// Answers a request on a thread that may block. Cancelling the task stops the work.
  ///
  /// - Throws: ``QueryError`` or `CancellationError`.
  public func reply(to request: QueryRequest) async throws -> QueryReply {
    var request = request
    let budget = request.budget ?? Budget(request.timeLimit)
    request.budget = budget
    return try await budget.runBlocking { [request] in try search(for: request).reply() }
  }

  /// Returns the request's query, renamed and under its policies, for writing in some dialect.
  ///
  /// No data is read, so every field means itself.
  ///
  /// - Throws: `unsupported` for a pipeline that no single query can say.
  public func resolve(_ request: QueryRequest) throws(QueryError) -> Query {
    try resolve(request, for: .mongo)
  }

  /// `dialect` can settle the location of a `$geoNear` that names none.
  package func resolve(_ request: QueryRequest, for dialect: Dialect) throws(QueryError) -> Query {
    let query = try reading(request) { () throws(QueryError) in
      guard let pipeline = try request.pipeline() else { return try read(request, for: nil) }
      return try pipeline.modified(by: request.modifiers) { nil }.query(for: dialect).renaming(
        request.renamings)
    }
    return try policy(for: request).map(query.restricted(by:)) ?? query
  }

  /// The request, ready to run on the collection that it names.
  package func search(for request: QueryRequest) throws(QueryError) -> Search {
    try search(for: request, on: database.backend(named: request.collection))
  }

  /// The request, ready to run on `backend`.
  package func search(for request: QueryRequest, on backend: any SearchBackend) throws(QueryError) -> Search {
    func search(for request: QueryRequest) throws(QueryError) -> Search {
      if let pipeline = try request.pipeline() {
        return try self.search(for: pipeline, of: request, on: backend)
      }
      return try Search(request, reading: read(request, for: backend), on: backend)
    }
    if policy == nil, request.policy == nil, request.budget == nil, request.timeLimit == nil {
      return try search(for: request)
    }
    var request = request
    if request.budget == nil, let limit = request.timeLimit { request.budget = Budget(limit) }
    request.policy = policy(for: request)
    return try reading(request) { () throws(QueryError) in try search(for: request) }
  }

  func reading<Output>(_ request: QueryRequest, _ read: () throws(QueryError) -> Output) throws(QueryError)
    -> Output
  {
    try Self.reading(
      under: policy(for: request), within: request.budget ?? request.timeLimit.map { Budget($0) }, read)
  }

  /// Runs `read` within a budget and a policy's rules, since checking rings and patterns can take long.
  package static func reading<Output>(
    under policy: Policy?, within budget: Budget?, _ read: () throws(QueryError) -> Output
  ) throws(QueryError) -> Output {
    try Budget.limiting(to: budget) {
      Result { () throws(QueryError) in
        guard let policy else { return try read() }
        return try policy.limitingReading(read)
      }
    }.get()
  }

  package func policy(for request: QueryRequest) -> Policy? {
    policy?.combined(with: request.policy) ?? request.policy
  }

  func readSource(of request: QueryRequest, for backend: (any SearchBackend)?) throws(QueryError)
    -> (query: Query, isParse: Bool)
  {
    switch request.source {
    case .query(let query): (query, false)
    case .pipeline(let pipeline): (try Query(pipeline), false)
    case .document(let document): try read(document, of: request, for: backend)
    }
  }

  /// The client's query, with its modifiers and then its new names.
  private func read(_ request: QueryRequest, for backend: (any SearchBackend)?) throws(QueryError) -> Query {
    var (query, isParse) = try readSource(of: request, for: backend)
    if let modifiers = request.modifiers {
      query = try modifiers.applied(to: query, isParse: isParse) { () throws(QueryError) in
        try backend?.locationField(under: policy(for: request))
      }
    }
    return try query.renaming(request.renamings)
  }
}
