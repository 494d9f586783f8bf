/// The one way from a request to its reply: read, modify, rename, bind, restrict, run, shape.
///
///     let engine = QueryEngine(QueryDatabase(["cafes": LocalCollection(documents)]), policy: policy)
///     let reply = try engine.reply(to: QueryRequest(query, collection: "cafes"))
///
/// The policy comes last of the steps that change a query, so it sees the names that will really be read.
public struct QueryEngine: Sendable {
  /// The collections that requests search.
  public var database: QueryDatabase
  /// Applies to every request.
  public var policy: Policy?
  /// Each applies beside ``policy`` wherever the collection of that name is read, by a `$lookup` too.
  public var policies: [String: Policy] = [:]

  /// Creates an engine. With no collections it can only translate.
  public init(_ database: QueryDatabase = QueryDatabase(), policy: Policy? = nil) {
    self.database = database
    self.policy = policy
  }

  /// Answers a request. The call blocks until the backend has answered.
  public func reply(to request: QueryRequest) throws(QueryError) -> QueryReply {
    try search(for: request).reply()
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

  /// Returns the different values at the dotted path `field` among the request's results, in MongoDB's order.
  ///
  /// An array gives its elements. A policy's limit bounds the number of values.
  public func distinct(_ field: String, in request: QueryRequest) throws(QueryError) -> [Value] {
    let backend = try database.backend(named: request.collection)
    var request = request
    request.budget = admitted(request).budget
    var pipeline = try read(request.source, of: admitted(request), on: backend)
    (pipeline.isQuery, pipeline.source.wantsCount) = (false, false)
    pipeline.append(.distinct(try FieldPath(strict: field)))
    (request.source, request.result) = (.pipeline(pipeline), .documents)
    return try search(for: request, on: backend).results { $0.document["_id"] }.compactMap { $0 }
  }

  /// Returns the request's query, renamed and under its policies, for writing in some dialect.
  ///
  /// No data is read, so every field means itself.
  ///
  /// - Throws: `unsupported` for a pipeline that no single query can say.
  public func resolve(_ request: QueryRequest) throws(QueryError) -> Query {
    try query(of: request, for: .mongo)
  }

  // MARK: For the other modules

  /// The request, ready to run on the collection that it names.
  package func search(for request: QueryRequest) throws(QueryError) -> Search {
    try search(for: request, on: database.backend(named: request.collection))
  }

  /// The request, ready to run on `backend`.
  package func search(for request: QueryRequest, on backend: any QueryBackend) throws(QueryError) -> Search {
    let (ownPolicy, request) = (request.policy, admitted(request))
    var written = try written(request, on: backend)
    if written.readsNow {
      written = try written.substituting(Bindings(now: ExpressionScope.now))
    }
    guard !written.stages.isEmpty, !written.joinedNames.isEmpty else {
      return try Search(request, written: written, on: backend, joining: nil)
    }
    let joined = JoinedCollections(engine: self, policy: Policy.both(ownPolicy, written.source.policy))
    return try Search(request, written: joined.restricting(written), on: backend, joining: joined)
  }

  /// What the client wrote, with no modifier, new name or policy applied. No data is read.
  package func read(_ request: QueryRequest) throws(QueryError) -> Pipeline {
    try read(request.source, of: admitted(request), on: nil)
  }

  /// The request as one query, renamed and under its policies. `dialect` can name the location of a `$geoNear`.
  package func query(of request: QueryRequest, for dialect: Dialect) throws(QueryError) -> Query {
    var pipeline = try read(request)
    if let modifiers = request.modifiers { pipeline = try modifiers.applied(to: pipeline, hasData: false) }
    let query = try pipeline.query(for: dialect).renaming(request.renamings)
    return try admitted(request).policy.map(query.restricted(by:)) ?? query
  }

  /// The request as a pipeline, renamed and under its policies. No data is read.
  package func pipeline(of request: QueryRequest) throws(QueryError) -> Pipeline {
    let (ownPolicy, request) = (request.policy, admitted(request))
    var pipeline = try written(request, on: nil)
    pipeline = try JoinedCollections(engine: self, policy: Policy.both(ownPolicy, pipeline.source.policy))
      .restricting(pipeline)
    if pipeline.needsLocationField, request.policy?.hidesFields == true { throw .hiddenNearKey }
    let restricted = try pipeline.restricted(by: request.policy)
    return pipeline.isQuery ? try Pipeline(restricted.source) : restricted
  }

  /// The request as a standing query, with its policy still to apply. `types` gives those of a Parse query's fields that
  /// no schema states.
  func standingQuery(of request: QueryRequest, types: ([String]) -> FieldTypes) throws(QueryError)
    -> (query: Query, policy: Policy?)
  {
    // A misspelt collection would lose its policy and its schema. With none at all, no data is needed.
    do { _ = try database.backend(named: request.collection) } catch {
      guard try database.collectionNames().isEmpty else { throw error }
    }
    var request = admitted(request)
    request.source = .pipeline(try read(request.source, of: request, storedTypes: types))
    let pipeline = try written(request, on: nil)
    guard pipeline.isQuery else {
      throw QueryError(
        .unsupported, "a standing query cannot be a pipeline", hint: "give its $match as a filter")
    }
    return (pipeline.source, request.policy)
  }

  /// The request in `dialect`, with its warnings. A query stays a query, and for MongoDB a pipeline stays one.
  package func translation(of request: QueryRequest, in dialect: Dialect) throws(QueryError)
    -> (document: Document, warnings: [QueryWarning])
  {
    var (request, written) = (request, try read(request))
    request.source = .pipeline(written)
    guard dialect == .mongo, !written.isQuery else {
      let query = try query(of: request, for: dialect)
      return (try query.document(in: dialect), query.warnings)
    }
    written = try pipeline(of: request)
    return (try written.document(), written.warnings)
  }

  // MARK: Steps

  func policy(in collection: String?) -> Policy? {
    policies.isEmpty
      ? policy : Policy.both(policy, (collection ?? database.onlyName).flatMap { policies[$0] })
  }

  /// The request with its clock started, and with the engine's policies in its own.
  private func admitted(_ request: consuming QueryRequest) -> QueryRequest {
    if request.budget == nil, let limit = request.timeLimit { request.budget = Budget(limit) }
    if let policy = policy(in: request.collection) { request.policy = Policy.both(policy, request.policy) }
    if !request.isPaged { request.policy = request.policy?.withoutPaging }
    return request
  }

  /// The client's pipeline, with its modifiers and then its new names.
  private func written(_ request: QueryRequest, on backend: (any QueryBackend)?) throws(QueryError)
    -> Pipeline
  {
    var pipeline = try read(request.source, of: request, on: backend)
    if let modifiers = request.modifiers {
      pipeline = try modifiers.applied(to: pipeline, hasData: backend != nil)
    }
    return request.renamings.isEmpty ? pipeline : try pipeline.renaming(request.renamings)
  }

  private func read(_ source: QuerySource, of request: QueryRequest, on backend: (any QueryBackend)?)
    throws(QueryError) -> Pipeline
  {
    if case .pipeline(let pipeline) = source { return pipeline }
    return try read(source, of: request) { names throws(QueryError) in
      var need = SchemaRequest(policy: request.policy)
      (need.typedFields, need.budget) = (names, request.budget)
      return try backend?.schema(for: need).types
    }
  }

  /// Reads within the request's time and its policy's rules, since checking rings and patterns can take long.
  private func read(
    _ source: QuerySource, of request: QueryRequest, storedTypes: ([String]) throws(QueryError) -> FieldTypes?
  ) throws(QueryError) -> Pipeline {
    func read() throws(QueryError) -> Pipeline { try source.read(storedTypes: storedTypes) }
    return try Budget.limiting(to: request.budget) {
      Result { () throws(QueryError) in
        guard let policy = request.policy else { return try read() }
        return try policy.limitingReading(read)
      }
    }.get()
  }
}
