import GeoQuery

/// A user's backend, which knows only the two required methods.
struct PlainBackend: QueryBackend, Sendable {
  let collection: LocalCollection
  var onDocument: @Sendable () -> Void = {}

  func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    for document in try collection.find(query) {
      onDocument()
      try body(document)
    }
  }

  func count(_ query: Query) throws(QueryError) -> Int { try collection.count(query) }
}
