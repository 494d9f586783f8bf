// These run a query unchanged. The engine has bound and restricted it.
extension LocalCollection {
  /// The results in order, where their documents are, and for near what a distance of 1 stands for.
  @inline(__always)
  func hits(for query: consuming Query, budget: Budget?) throws(QueryError)
    -> (hits: ArraySlice<Hit>, fetcher: DocumentFetcher, oneUnit: Distance?)
  {
    if let entries = query.asLookUp(entries(for:)) {
      try budget?.check()
      return (entries.map { Hit(distance: 0, row: $0.row) }[...], DocumentFetcher(rows), nil)
    }
    let search = try search(query, budget: budget)
    return (try search.results(), search.fetcher, search.prepared.oneUnit)
  }

  /// False only if no document has a value at `path`. One pass over the documents serves every path.
  func mayHave(_ path: FieldPath) -> Bool {
    rows.tooDeepCount > 0 || indexes?.mayHave(CompiledPath(path), in: rows) != false
  }

  @inline(__always)
  func search(_ query: consuming Query, budget: Budget?) throws(QueryError) -> RowSearch {
    guard rows.tooDeepCount == 0 else { throw Limits.tooDeep("a document") }
    return RowSearch(try PreparedQuery(query, budget: budget), in: rows, indexes: indexes)
  }
}
