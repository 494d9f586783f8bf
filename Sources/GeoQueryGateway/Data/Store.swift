import GeoQuery

/// Reads an app's collections through the engine, within one request's budget. A missing collection is empty.
struct Store {
  let database: AppDatabase
  let budget: Budget

  /// The results, which count against the request's memory until it ends.
  ///
  /// - Parameter fields: Those that the caller uses. A result may have more.
  func documents(
    in collection: String, _ query: Query, under policy: Policy? = nil, using fields: Projection? = nil
  )
    throws(QueryError) -> [Document]
  {
    let areShared = database.isUnchanging && query.projection == nil && policy?.hidesFields != true
    var (documents, uncounted) = ([Document](), 0)
    try forEach(in: collection, query, under: policy, using: fields) { document throws(QueryError) in
      documents.append(document)
      uncounted +=
        2 * MemoryLayout<Document>.stride + (areShared ? 0 : 2 * Value.document(document).byteCount + 128)
      if uncounted >= 1 << 16 { try budget.memory?.grow(by: exchange(&uncounted, with: 0)) }
    }
    return documents
  }

  /// The documents in which `field` is one of `texts`, for their ids and the fields `used`.
  func documents(
    in collection: String, whose field: StaticString, isAmong texts: [String], using used: StaticString...
  )
    throws(QueryError) -> [Document]
  {
    guard !texts.isEmpty else { return [] }
    let fields =
      database.isUnchanging ? nil : try Projection(including: [.id] + used.map(FieldPath.init(literal:)))
    return try documents(in: collection, Query(whose: field, isAmong: texts.map(Value.string)), using: fields)
  }

  func forEach(
    in collection: String, _ query: Query, under policy: Policy? = nil, using fields: Projection? = nil,
    _ body: (Document) throws(QueryError) -> Void
  ) throws(QueryError) {
    guard var request = try request(for: query, in: collection, under: policy) else { return }
    request.fieldsUsed = fields
    _ = try QueryError.wrapping { try database.engine.reply(to: request) { try body($0.document) } }
  }

  func forEach(in collection: String, _ pipeline: Pipeline, _ body: (Document) throws -> Void) throws {
    guard var request = try request(for: Query(), in: collection, under: nil) else {
      throw Declined("this server has no data of \(collection.quoted) for a pipeline")
    }
    request.source = .pipeline(pipeline)
    _ = try database.engine.reply(to: request) { try body($0.document) }
  }

  func read(stages: [Document]) throws(QueryError) -> Pipeline {
    var request = QueryRequest(document: ["mongo": ["pipeline": .array(stages.map(Value.document))]])
    request.budget = budget
    return try database.engine.read(request)
  }

  func count(in collection: String, _ query: Query, under policy: Policy?) throws(QueryError) -> Int {
    guard var request = try request(for: query, in: collection, under: policy) else { return 0 }
    request.result = .count
    return try database.engine.reply(to: request).total ?? 0
  }

  /// Has the engine read a client's query, within the budget and with no costly check of what `policy` refuses.
  func read(_ source: QuerySource, under policy: Policy?) throws(QueryError) -> Query {
    var request = QueryRequest(source: source)
    (request.policy, request.budget) = (policy, budget)
    return try database.engine.read(request).source
  }

  private func request(for query: Query, in collection: String, under policy: Policy?) throws(QueryError)
    -> QueryRequest?
  {
    let name = database.options.collectionPrefix + collection
    guard
      try database.isUnchanging
        ? database.isInMemory(collection) : database.engine.database.collection(named: name) != nil
    else { return nil }
    try budget.check()
    var request = QueryRequest(query, collection: name)
    (request.policy, request.budget, request.raisesWarnings) = (policy, budget, false)
    // In Parse, a missing geo field must not fall back to the file's own location, which may be protected.
    request.bindsLocation = database.options.api == .kinvey
    return request
  }
}

extension Query {
  init(whose field: StaticString, isAmong values: [Value]) {
    self.init(root: .field(FieldPath(literal: field), [.oneOf(values.map(Member.value))]))
  }
}
