extension QueryBackend {
  /// Returns the results in order, after skip, limit and projection.
  public func find(_ query: Query) throws(QueryError) -> [Document] {
    try documents(of: search(for: query))
  }

  /// Returns the results in order, each with its distance if the query has a near condition.
  public func matches(_ query: Query) throws(QueryError) -> [Match] { try search(for: query).results { $0 } }

  /// The way into the engine for every call that is made on a backend.
  package func search(
    for query: Query, result: QueryRequest.Result = .documents, within budget: Budget? = nil
  )
    throws(QueryError) -> Search
  {
    var request = QueryRequest(query)
    (request.result, request.raisesWarnings, request.budget) = (result, false, budget)
    return try QueryEngine().search(for: request, on: self)
  }
}
