/// A query or a pipeline as its client gave it. Only the engine reads one, within the request's policy and time.
package enum QuerySource: Sendable {
  /// One that has been read already.
  case pipeline(Pipeline)
  /// A query document, which may be `{"url": TEXT}`. A Parse query is on a class of this schema.
  case document(Document, parseClass: ParseSchema? = nil)
  case parse(ParseQuery, ParseSchema, checksKeys: Bool)
  case kinvey(KinveyQuery)

  /// - Parameter storedTypes: Gives what the data shows of these fields, if there is data.
  func read(storedTypes: ([String]) throws(QueryError) -> FieldTypes?) throws(QueryError) -> Pipeline {
    switch self {
    case .pipeline(let pipeline): return pipeline
    case .kinvey(let kinvey): return Pipeline(query: try Query(kinvey))
    case .parse(let parse, let schema, let checksKeys):
      return Pipeline(query: try Query(parse, schema: schema, checksKeys: checksKeys))
    case .document(let document, let parseClass):
      if Pipeline.isPipeline(document) { return try Pipeline(document: document) }
      guard document.withPacked({ $0["parse"] != nil || $0["url"] != nil }), document.count == 1 else {
        return Pipeline(query: try Query(document: document))
      }
      if let url = document["url"]?.stringValue {
        return try Self.document(Query.document(url: url), parseClass: parseClass).read(
          storedTypes: storedTypes)
      }
      guard let parameters = document[Dialect.parse.name]?.documentValue else {
        return Pipeline(query: try Query(document: document))
      }
      let parse = try ParseQuery(document: parameters)
      var schema = parseClass ?? ParseSchema()
      let open = schema.isComplete ? [] : parse.untypedKeys.filter { schema.type(of: $0) == nil }
      schema.stored = try storedTypes(open.filter { ParseSchema.isValidKey($0) }) ?? schema.stored
      return Pipeline(query: try Query(parse, schema: schema))
    }
  }
}
