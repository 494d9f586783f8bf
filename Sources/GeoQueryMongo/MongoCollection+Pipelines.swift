import GeoQuery

extension MongoCollection: AggregatingBackend {
  package func forEach(aggregating stages: [Document], from source: Search, _ body: (Document) throws -> Void)
    throws
  {
    // Without a key, the server's own message says which index it lacks.
    let index = source.pipeline?.needsLocationField == true ? nil : source.query.requiredMongoIndex
    try aggregate(
      stages, budget: source.budget, isRestricted: source.query.isRestricted, needing: index, body)
  }

  package func distinctValues(of path: FieldPath, in source: Search) throws(QueryError) -> [Value] {
    try distinct(
      path.text, filter: MongoQuery(source.query).filter, budget: source.budget,
      isRestricted: source.query.isRestricted, needing: source.query.requiredMongoIndex)
  }
}
