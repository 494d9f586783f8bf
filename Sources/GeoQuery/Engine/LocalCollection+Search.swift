extension LocalCollection: SharedSearchBackend {
  package func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws -> [QueryWarning] {
    let matches = try matches(search.wholeQuery, budget: search.budget)
    for match in matches { try body(search.shaped(match)) }
    return warnings(for: search, resultCount: matches.count)
  }

  package func forEachID(of search: Search, _ body: (PackedValue) -> Void) throws(QueryError)
    -> [QueryWarning]
  {
    var count = 0
    try forEachID(search.query, budget: search.budget) { id in
      count &+= 1
      body(id)
    }
    return warnings(for: search, resultCount: count)
  }

  package func count(_ search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning]) {
    let count = try count(search.query, budget: search.budget)
    return (count, warnings(for: search, resultCount: count))
  }

  package func locationField(under policy: Policy?) throws(QueryError) -> FieldPath? {
    if let own = origins?.locationFields.first { return try FieldPath(own) }
    var ranking = try LocationRanking(under: policy)
    for document in documents.prefix(LocationRanking.mostDocuments) where ranking.wantsMore {
      document.withPacked { ranking.observe($0) }
    }
    return try ranking.likeliest()
  }

  private func warnings(for search: Search, resultCount: Int) -> [QueryWarning] {
    guard search.raisesWarnings else { return [] }
    // A search is bound already, and must not be bound again after its policy.
    return namesLocation
      ? withoutOrigins.warnings(for: search.query, resultCount: resultCount)
      : warnings(for: search.query, resultCount: resultCount)
  }
}
