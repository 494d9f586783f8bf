extension QueryEngine {
  /// Reads a query document. A Parse query is read with the request's schema.
  func read(_ document: Document, of request: QueryRequest, for backend: (any SearchBackend)?) throws(QueryError)
    -> (query: Query, isParse: Bool)
  {
    guard document.count == 1, let parameters = document[Dialect.parse.name]?.documentValue else {
      return (try Query(document: document), false)
    }
    return (try Query(ParseQuery(document: parameters), schema: request.parseSchema ?? ParseSchema()), true)
  }
}
