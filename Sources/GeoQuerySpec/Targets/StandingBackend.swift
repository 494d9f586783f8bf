import GeoQuery

/// Answers as a scan does, and fails unless the query, as a standing one, agrees on every document.
///
/// The documents go by as changes, each from the one before. A query with a skip or a limit is only scanned.
struct StandingBackend: QueryBackend, Sendable {
  let base: LocalCollection

  func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    try search(for: query).forEachResult { try body($0.document) }
  }

  func count(_ query: Query) throws(QueryError) -> Int { try search(for: query, result: .count).total() }

  func schema(for request: SchemaRequest) throws(QueryError) -> CollectionSchema {
    try base.schema(for: request)
  }

  func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws -> [QueryWarning] {
    let warnings = try base.forEachMatch(of: search, body)
    try check(search)
    return warnings
  }

  func count(of search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning]) {
    let counted = try base.count(of: search)
    try check(search)
    return counted
  }

  private func check(_ search: Search) throws(QueryError) {
    var query = search.query.written
    guard query.skip == 0, query.limit == nil else { return }
    var standing = StandingQueries<Int>()
    standing.timeLimit = nil
    try standing.watch(query, as: 0, policy: search.query.policy)
    query.sort = []
    if let policy = search.query.policy { query = try query.restricted(by: policy.withoutPaging) }
    let data = base.read(as: search.schema)
    let (documents, found) = (data.documents, Set(try data.matches(query).map(\.position)))
    for row in 0...documents.count {
      let change = try standing.change(
        from: row > 0 ? documents[row - 1] : nil, to: row < documents.count ? documents[row] : nil)
      if let failure = change.failures[0] { throw failure }
      let (matched, matches) = (found.contains(row - 1), found.contains(row))
      guard
        [change.enter, change.update, change.leave]
          == [matches && !matched, matches && matched, matched && !matches].map({ $0 ? [0] : [] })
      else {
        throw QueryError(
          .backend, "a find disagrees with the change from document \(row) to \(row + 1): \(change)")
      }
    }
  }
}
