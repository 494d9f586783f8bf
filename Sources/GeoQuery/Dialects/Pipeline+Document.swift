extension Pipeline {
  /// Reads the stages of an aggregation.
  ///
  /// - Throws: `unsupported`, naming any other stage; `invalid-query` or `invalid-geometry` for what the server
  ///   refuses; or `limit`.
  public init(stages: [Document]) throws(QueryError) {
    self = try PipelineReader.pipeline(from: .array(stages.map(Value.document)))
  }

  /// Reads a query document: `{mongo: {pipeline: […]}}`, `{mongo: {distinct: PATH, filter: …}}`, or a query in any
  /// dialect.
  public init(document: Document) throws(QueryError) {
    guard Self.isPipeline(document), let parts = document[Dialect.mongo.name]?.documentValue else {
      try self.init(Query(document: document))
      return
    }
    self = try PipelineReader.pipeline(fromParts: parts)
  }

  /// Whether a query document holds a pipeline, and not the parts of one query.
  package static func isPipeline(_ document: Document) -> Bool {
    document.withPacked { packed in
      guard let parts = packed["mongo"], packed.childCount == 1 else { return false }
      return parts["pipeline"] != nil || parts["distinct"] != nil
    }
  }

  /// Returns the query document that means the same in `dialect`.
  ///
  /// For MongoDB it is `{mongo: {pipeline: […]}}`. Parse and Kinvey take what one query can say.
  ///
  /// - Throws: `unsupported`, naming the construct, if the dialect cannot say it exactly.
  public func document(in dialect: Dialect = .mongo) throws(QueryError) -> Document {
    guard dialect == .mongo else { return try query(for: dialect).document(in: dialect) }
    let parts: Document =
      if let distinct = try distinctParts() { distinct } else {
        ["pipeline": .array(try writtenStages().map(Value.document))]
      }
    try parts.requireReadableAsQuery()
    return [dialect.name: .document(parts)]
  }

  /// The one query that says the same to Parse or Kinvey. Kinvey's only location is `_geoloc`.
  package func query(for dialect: Dialect) throws(QueryError) -> Query {
    isQuery ? source : try Query(dialect == .kinvey ? withLocationField(.kinveyLocation) : self)
  }
}
