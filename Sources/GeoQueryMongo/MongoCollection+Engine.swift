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

/// The server has every field under its own name, and its data raises no warnings.
extension MongoCollection: SharedSearchBackend {
  package var namesLocation: Bool { false }

  package func locationField(under policy: Policy?) -> FieldPath? { nil }

  package func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws -> [QueryWarning] {
    try search.forEachMatch(from: Budgeted(collection: self, budget: search.budget), body)
    return []
  }

  package func count(_ search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning]) {
    (try search.count(from: Budgeted(collection: self, budget: search.budget)), [])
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
