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
  public func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws
    -> [QueryWarning]
  {
    let data = try checked(for: search)
    let (hits, fetcher, oneUnit) = try data.hits(for: search.wholeQuery, budget: search.budget)
    let (isShaped, budget) = (search.shaper != nil, search.budget)
    var count = 0
    try fetcher.forEach(of: hits, loading: isShaped || !search.pipeline.stages.isEmpty ? 128 : 16) {
      hit, document in
      if count & 31 == 0 { try budget?.check() }
      count &+= 1
      let match = Match(
        document: document, distance: oneUnit?.scaled(by: hit.distance), position: hit.row)
      if isShaped { try body(search.shaped(match)) } else { try body(match) }
      return true
    }
    if count == 0 { try data.refuseRESTPoints(near: search.query) }
    return search.raisesWarnings ? data.warnings(for: search.query, resultCount: count) : []
  }

  /// Gives the engine the same results as a list, which spares each of them several calls and retains.
  public func documents(of search: Search) throws(QueryError) -> [Document] {
    guard search.shaper == nil, search.pipeline.stages.isEmpty else { return try search.results(\.document) }
    let data = try checked(for: search)
    let found = try data.hits(for: search.query, budget: search.budget)
    if found.hits.isEmpty { try data.refuseRESTPoints(near: search.query) }
    return found.fetcher.documents(of: found.hits)
  }

  /// Counts for the engine from the indexes.
  public func count(of search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning]) {
    let data = try checked(for: search)
    let count = try data.search(search.query.forCounting, budget: search.budget).count()
    if count == 0 { try data.refuseRESTPoints(near: search.query) }
    return (count, search.raisesWarnings ? data.warnings(for: search.query, resultCount: count) : [])
  }

  /// MongoDB would refuse to index such points, and near would find none of them.
  private func refuseRESTPoints(near query: Query) throws(QueryError) {
    guard let path = query.near?.path, !query.isRestricted else { return }
    let compiled = CompiledPath(path)
    let holdsOne = rows.presentRows.prefix(16).contains { row in
      rows.documents[row].withPacked {
        compiled.values(in: $0).contains { $0["__type"]?.equals(literal: "GeoPoint") == true }
      }
    }
    guard holdsOne else { return }
    throw QueryError(
      .invalidData, "\(path.text.quoted) holds points in Parse's REST form, which is no stored location",
      hint: "store the point itself, as in object[\"location\"] = point, or read the objects with DataFile")
  }

  /// The documents as `search` sees them, once they bear out what it assumes.
  private func checked(for search: Search) throws(QueryError) -> LocalCollection {
    let records = search.schema.recordsPath.flatMap { source?.records[$0] }
    if let stated = records == nil ? source : records?.source, !stated.schema.assumptions.isEmpty {
      _ = try search.check(against: stated.schema.assumptions)
    }
    let data = read(as: search.schema)
    guard let audit = search.schema.audit, !search.schema.skipsInvalidRecords,
      let fault = data.findings.audits.value(for: audit, orElse: { data.firstFault(by: audit) })
    else { return data }
    throw fault.concealed(by: audit.policy)
  }
}
