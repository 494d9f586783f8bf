/// Something that answers queries: documents in memory, a MongoDB collection, or another implementation.
public protocol QueryBackend {
  /// Calls `body` with each result in order, as it becomes known. An error from `body` ends the query.
  func forEach(matching query: Query, _ body: (Document) throws -> Void) throws

  /// Returns the results in order, after skip, limit and projection.
  func find(_ query: Query) throws(QueryError) -> [Document]

  /// Returns how many documents match, ignoring skip and limit.
  func count(_ query: Query) throws(QueryError) -> Int
}

extension QueryBackend {
  /// Collects the results of ``forEach(matching:_:)``.
  public func find(_ query: Query) throws(QueryError) -> [Document] {
    var documents: [Document] = []
    try QueryError.wrapping { try forEach(matching: query) { documents.append($0) } }
    return documents
  }
}

extension QueryError {
  /// `error` itself if it is one of these, and otherwise a `backend` error that describes it.
  package init(anyError error: any Error) { self = error as? QueryError ?? QueryError(.backend, "\(error)") }

  /// Runs `body`, and turns any other error into `backend`.
  package static func wrapping<Output>(_ body: () throws -> Output) throws(QueryError) -> Output {
    do {
      return try body()
    } catch {
      throw QueryError(anyError: error)
    }
  }
}
