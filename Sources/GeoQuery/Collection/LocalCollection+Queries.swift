// These run a query unchanged. The engine has bound and restricted it.
extension LocalCollection {
  /// Calls `body` with each result in order, and returns how many there were. A match's position is its row.
  @inline(__always)
  func forEachMatch(_ query: Query, budget: Budget?, _ body: (Match) throws -> Void) throws -> Int {
    if let entries = query.asLookUp(entries(for:)) {
      try budget?.check()
      for entry in entries {
        try body(Match(document: rows.documents[entry.row], distance: nil, position: entry.row))
      }
      return entries.count
    }
    let search = try search(query, budget: budget)
    let hits = try search.results()
    for batch in hits.batches {
      try budget?.check()
      if hits.count > 1 { rows.prefetch(batch.lazy.map(\.row)) }
      for hit in batch {
        try body(search.prepared.match(rows.documents[hit.row], position: hit.row, distance: hit.distance))
      }
    }
    return hits.count
  }

  /// False only if no document has a value at `path`. One pass over the documents serves every path.
  func mayHave(_ path: FieldPath) -> Bool {
    rows.tooDeepCount > 0 || indexes?.mayHave(CompiledPath(path), in: rows) != false
  }

  @inline(__always)
  func search(_ query: Query, budget: Budget?) throws(QueryError) -> RowSearch {
    guard rows.tooDeepCount == 0 else { throw Limits.tooDeep("a document") }
    return RowSearch(try PreparedQuery(query, budget: budget), in: rows, indexes: indexes)
  }
}
