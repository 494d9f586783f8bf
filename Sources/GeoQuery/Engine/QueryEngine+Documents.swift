extension QueryEngine {
  /// Reads a query document, which may be `{"url": TEXT}`. A Parse query is read with the request's schema, and
  /// with what the data shows of the fields that it names.
  func read(_ document: Document, of request: QueryRequest, for backend: (any SearchBackend)?)
    throws(QueryError)
    -> (query: Query, isParse: Bool)
  {
    guard document.withPacked({ $0["parse"] != nil || $0["url"] != nil }), document.count == 1 else {
      return (try Query(document: document), false)
    }
    if let url = document["url"]?.stringValue {
      return try read(Query.document(url: url), of: request, for: backend)
    }
    guard let parameters = document[Dialect.parse.name]?.documentValue else {
      return (try Query(document: document), false)
    }
    let parse = try ParseQuery(document: parameters)
    var schema = request.parseSchema ?? ParseSchema()
    if let backend {
      let budget = request.budget ?? Budget()
      try ParseFieldSampler(backend, policy: policy(for: request), budget: budget)?.teach(
        &schema, about: parse)
    }
    return (try Query(parse, schema: schema), true)
  }
}
