import GeoQuery

extension QueryEngine {
  /// The request as one query on a table. A near that names no field is on the table's only geography column.
  package func query(of request: QueryRequest, on table: PostgresTable) throws(QueryError) -> Query {
    var request = request
    if let location = table.location(under: Policy.both(policy, request.policy)) {
      request.modifiers?.defaultLocation = location
      request.source = .pipeline(try read(request).withLocationField(location))
    }
    return try resolve(request)
  }

  /// `{postgres: {text, values}}`. A count beside the documents is a second statement, under `count`.
  package func translation(of request: QueryRequest, on table: PostgresTable) throws(QueryError)
    -> (document: Document, warnings: [QueryWarning])
  {
    func written(_ statement: PostgresStatement) -> Document {
      ["text": .string(statement.text), "values": .array(statement.values.map(Value.string))]
    }
    let query = try query(of: request, on: table)
    guard query.wantsCount else {
      return (["postgres": .document(written(try PostgresStatement(query, on: table)))], query.warnings)
    }
    var parts = written(try PostgresStatement(counting: query, on: table))
    if query.limit != 0 {
      let count = exchange(&parts, with: written(try PostgresStatement(query, on: table)))
      parts["count"] = .document(count)
    }
    return (["postgres": .document(parts)], query.warnings)
  }
}

extension PostgresTable {
  /// The field of the only geography column that the policy shows.
  func location(under policy: Policy?) -> FieldPath? {
    let places = fields.filter { $0.column.type.isGeography && policy?.allows($0.path) != false }
    return places.count == 1 ? places[0].path : nil
  }
}
