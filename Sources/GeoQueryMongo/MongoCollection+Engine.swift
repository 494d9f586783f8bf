import GeoQuery

extension QueryDatabase {
  /// Creates a database of all of a server's collections and views. One that does not exist is empty.
  public init(_ database: MongoDatabase) {
    self.init { () throws(QueryError) in
      try database.collectionNames()
    } collection: { name throws(QueryError) in
      try database.collection(named: name)
    }
  }
}

/// The server has every field under its own name. Its data raises no warnings, which would cost further queries.
extension MongoCollection {
  /// Returns the schema, for which a sample is fetched only if the request needs a type or the location.
  public func schema(for request: SchemaRequest) throws(QueryError) -> CollectionSchema {
    var schema = try CollectionSchema(of: Budgeted(collection: self, budget: request.budget), for: request)
    schema.hasLocationIndex = true
    return schema
  }

  /// Answers the engine with the command `find`.
  public func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws -> [QueryWarning] {
    try search.forEachMatch(from: Budgeted(collection: self, budget: search.budget), body)
    return []
  }

  /// Counts for the engine with the command `count`.
  public func count(of search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning]) {
    (try search.count(from: Budgeted(collection: self, budget: search.budget)), [])
  }

  /// Runs a pipeline with the command `aggregate` or `distinct`, where that gives the same results.
  public func aggregate(_ search: Search, _ body: (Match) throws -> Void) throws -> Bool {
    let (pipeline, query) = (search.pipeline, search.query)
    guard search.allowsAggregation else { return false }
    if case .distinct(let path) = pipeline.stages.first {
      guard query.skip == 0, query.limit == nil, query.written.projection == nil else { return false }
      let values = try distinct(
        path.text, filter: MongoQuery(query).filter, budget: search.budget, isRestricted: query.isRestricted,
        needing: query.requiredMongoIndex)
      let documents = values.sorted { $0.order(to: $1) < 0 }.map { ["_id": $0] as Document }
      try search.pass(documents, through: pipeline.stages.dropFirst(), to: body)
      return true
    }
    let joinsHere = try search.joinedCollections().allSatisfy { name, backend in
      (backend as? MongoCollection).map { $0.server === server && $0.database == database && $0.name == name }
        == true
    }
    guard joinsHere, let stages = try? pipeline.writtenStages() else { return false }
    // Without a key, the server's own message says which index it lacks.
    let index = pipeline.needsLocationField ? nil : query.requiredMongoIndex
    var position = 0
    try aggregate(stages, budget: search.budget, isRestricted: query.isRestricted, needing: index) {
      document in
      try body(Match(document: document, distance: nil, position: position))
      position += 1
    }
    return true
  }
}

/// A collection for one request, whose time limit and cancellation reach the server.
private struct Budgeted: QueryBackend {
  let collection: MongoCollection
  let budget: Budget?

  func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    try collection.forEach(matching: query, budget: budget, body)
  }

  func count(_ query: Query) throws(QueryError) -> Int { try collection.count(query, budget: budget) }
}
