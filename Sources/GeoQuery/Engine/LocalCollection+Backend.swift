extension LocalCollection: QueryBackend {
  /// Calls `body` with each result in order.
  ///
  /// - Throws: `limit` if a pattern runs away, and `invalid-query` for a sort over two separate arrays.
  public func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    try search(for: query).forEachResult { try body($0.document) }
  }

  /// Returns how many documents match, ignoring skip and limit.
  public func count(_ query: Query) throws(QueryError) -> Int {
    try search(for: query, result: .count).total()
  }

  /// Returns the warnings that depend on these documents: `unknown-field`, `type-mismatch`, `unusable-locations`
  /// and `swapped-coordinates`.
  ///
  /// For a restricted query they reveal nothing that its policy hides: documents outside `require` are not looked
  /// at, and only allowed names are suggested. ``Query/warnings`` has those that need no data.
  public func warnings(for query: Query) -> [QueryWarning] {
    guard let search = try? search(for: query) else { return warnings(for: query, resultCount: nil) }
    return read(as: search.schema).warnings(for: search.query, resultCount: nil)
  }

  /// Returns the schema, which is kept until the collection changes.
  public func schema(for request: SchemaRequest) throws(QueryError)
    -> CollectionSchema
  {
    let stated = statedSchema
    if stated.origin == .database, request.location == .none, request.typedFields.isEmpty { return stated }
    return try findings.schemas.value(for: request) { () throws(QueryError) in
      try CollectionSchema(of: preview(within: request.budget), for: request)
    }
  }

  /// Answers the engine from the indexes.
  public func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws -> [QueryWarning] {
    let data = try checked(for: search)
    let count = try data.forEachMatch(search.wholeQuery, budget: search.budget) {
      try body(search.shaped($0))
    }
    return search.raisesWarnings ? data.warnings(for: search.query, resultCount: count) : []
  }

  /// Counts for the engine from the indexes.
  public func count(of search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning]) {
    let data = try checked(for: search)
    let count = try data.search(search.query.forCounting, budget: search.budget).count()
    return (count, search.raisesWarnings ? data.warnings(for: search.query, resultCount: count) : [])
  }

  /// The documents as `search` sees them, once they bear out what it assumes.
  private func checked(for search: Search) throws(QueryError) -> LocalCollection {
    let schema = search.schema
    let stated = (schema.recordsPath.flatMap { source?.records[$0] } ?? self).source
    if let stated, !stated.schema.assumptions.isEmpty {
      _ = try search.check(against: stated.schema.assumptions)
    }
    let data = read(as: schema)
    guard let audit = schema.audit, !schema.skipsInvalidRecords,
      let fault = data.findings.audits.value(for: audit, orElse: { data.firstFault(by: audit) })
    else { return data }
    throw fault.concealed(by: audit.policy)
  }
}
