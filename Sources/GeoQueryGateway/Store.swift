import GeoQuery

/// The collections of an app.
final class AppDatabase: Sendable {
  let engine: QueryEngine
  /// Whether nothing that was read can change, as a server's collections and a file can.
  let isUnchanging: Bool
  /// Whether a geo field that the data lacks stands for a file's own location. Parse's must not: the location may
  /// be a protected field.
  let bindsLocation: Bool

  init(_ database: QueryDatabase, bindsLocation: Bool = false) {
    engine = QueryEngine(database)
    isUnchanging = database.isInMemory
    self.bindsLocation = bindsLocation
  }
}

/// Reads an app's collections through the engine, within one request's budget. A missing collection is empty.
struct Store {
  let database: AppDatabase
  let budget: Budget

  func collectionNames() throws(QueryError) -> [String] { try database.engine.database.collectionNames() }

  func documents(in collection: String, _ query: Query, under policy: Policy? = nil) throws(QueryError)
    -> [Document]
  {
    try reply(.documents, in: collection, query, under: policy)?.documents ?? []
  }

  func count(in collection: String, _ query: Query, under policy: Policy?) throws(QueryError) -> Int {
    try reply(.count, in: collection, query, under: policy)?.total ?? 0
  }

  /// The documents in which `field` is one of `texts`.
  func documents(in collection: String, whose field: StaticString, isAmong texts: [String]) throws(QueryError)
    -> [Document]
  {
    texts.isEmpty ? [] : try documents(in: collection, Query(whose: field, isAmong: texts.map(Value.string)))
  }

  private func reply(
    _ result: QueryRequest.Result, in collection: String, _ query: Query, under policy: Policy?
  )
    throws(QueryError) -> QueryReply?
  {
    guard try database.engine.database.collection(named: collection) != nil else { return nil }
    try budget.check()
    var request = QueryRequest(query, collection: collection)
    (request.result, request.policy, request.budget) = (result, policy, budget)
    (request.raisesWarnings, request.bindsLocation) = (false, database.bindsLocation)
    return try database.engine.reply(to: request)
  }
}

extension Query {
  init(whose field: StaticString, isAmong values: [Value]) {
    self.init(root: .field(FieldPath(literal: field), [.oneOf(values.map(Member.value))]))
  }
}
