/// A query or a pipeline as its client gave it. Only the engine reads one, within the request's policy and time.
package enum QuerySource: Sendable {
  /// One that has been read already.
  case pipeline(Pipeline)
  /// A query document, which may be `{"url": TEXT}`.
  case document(Document)
  /// The same, where a Parse query is on a class of this schema.
  indirect case classDocument(Document, ParseSchema)
  indirect case parse(ParseQuery, ParseSchema, checksKeys: Bool)
  indirect case kinvey(KinveyQuery)

  /// - Parameter storedTypes: Gives what the data shows of these fields, if there is data.
  func read(storedTypes: ([String]) throws(QueryError) -> FieldTypes?) throws(QueryError) -> Pipeline {
    switch self {
    case .pipeline(let pipeline): return pipeline
    case .kinvey(let kinvey): return Pipeline(query: try Query(kinvey))
    case .parse(let parse, let schema, let checksKeys):
      return Pipeline(query: try Query(parse, schema: schema, checksKeys: checksKeys))
    case .document(let document): return try Self.read(document, on: nil, storedTypes)
    case .classDocument(let document, let schema): return try Self.read(document, on: schema, storedTypes)
    }
  }

  private static func read(
    _ document: Document, on parseClass: ParseSchema?,
    _ storedTypes: ([String]) throws(QueryError) -> FieldTypes?
  ) throws(QueryError) -> Pipeline {
    if Pipeline.isPipeline(document) { return try Pipeline(document: document) }
    if let url = document["url"]?.stringValue, document.count == 1 {
      return try read(Query.document(url: url), on: parseClass, storedTypes)
    }
    guard let parameters = document[Dialect.parse.name]?.documentValue, document.count == 1 else {
      return Pipeline(query: try Query(document: document))
    }
    let parse = try ParseQuery(document: parameters)
    var schema = parseClass ?? ParseSchema()
    let open = schema.isComplete ? [] : parse.untypedKeys.filter { schema.type(of: $0) == nil }
    schema.stored = try storedTypes(open.filter { ParseSchema.isValidKey($0) }) ?? schema.stored
    return Pipeline(query: try Query(parse, schema: schema))
  }
}
