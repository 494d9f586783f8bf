extension LocalCollection: QueryBackend {
  /// Returns the results in order, after skip, limit and projection.
  ///
  /// - Throws: `limit` if a pattern runs away, and `invalid-query` for a sort over two separate arrays.
  public func find(_ query: Query) throws(QueryError) -> [Document] {
    let prepared = try PreparedQuery(query.bound(to: self))
    return try hits(prepared).map { prepared.project(rows.documents[$0.row]) }
  }

  /// Returns the same as ``find(_:)``, each with its distance if the query is a near query.
  public func matches(_ query: Query) throws(QueryError) -> [Match] {
    let prepared = try PreparedQuery(query.bound(to: self))
    return try hits(prepared).map {
      prepared.match(rows.documents[$0.row], position: $0.row, distance: $0.distance)
    }
  }

  /// Calls `body` with each result in order.
  public func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    try find(query).forEach(body)
  }

  /// Returns how many documents match, ignoring skip and limit.
  public func count(_ query: Query) throws(QueryError) -> Int {
    try matchingRows(PreparedQuery(query.bound(to: self).counted), atMost: .max, inOrder: false).count
  }

  /// Calls `body` with each result's `_id`, else its `id`, else its row's number from 1.
  package func forEachID(_ query: Query, _ body: (PackedValue) -> Void) throws(QueryError) {
    defer { withExtendedLifetime(rows) {} }
    let hidesIDField = query.hidesIDField
    for batch in try hits(PreparedQuery(query)).batches {
      for entry in rows.fetch(batch.lazy.map { UInt32(truncatingIfNeeded: $0.row) }, bytes: 0) {
        if let id = entry.document["_id"] ?? (hidesIDField ? nil : entry.document["id"]) {
          body(id)
        } else {
          Value(Int(entry.row) + 1).withPacked(body)
        }
      }
    }
  }

  /// The ids that ``forEachID(_:_:)`` gives.
  package func ids(_ query: Query) throws(QueryError) -> [Value] {
    var ids: [Value] = []
    try forEachID(query) { ids.append(Value(copying: $0)) }
    return ids
  }

  /// The results, after skip and limit.
  private func hits(_ prepared: PreparedQuery) throws(QueryError) -> ArraySlice<Hit> {
    guard prepared.resultsNeeded > 0 else { return [] }
    guard prepared.sorter != nil else {
      return try matchingRows(prepared, atMost: prepared.resultsNeeded, inOrder: true).dropFirst(
        prepared.query.skip)
    }
    var collector = ResultCollector(prepared)
    for hit in try matchingRows(prepared, atMost: .max, inOrder: false) {
      try collector.add(rows.documents[hit.row], position: hit.row, distance: hit.distance)
    }
    return collector.hits()[...]
  }

  /// The first rows that match: the nearest, or else the earliest.
  private func matchingRows(_ prepared: PreparedQuery, atMost limit: Int, inOrder: Bool) throws(QueryError)
    -> [Hit]
  {
    if let indexes, let near = prepared.near {
      var nearest = NearestRows(near, capacity: limit)
      let index = indexes.index(SpatialIndex.Key(path: near.field, space: near.space), of: rows)
      try index.offerRows(of: rows, passing: prepared.matcher, to: &nearest)
      return inOrder ? nearest.hits.sorted() : nearest.hits
    }
    if let indexes, let plan = IndexPlan(prepared.matcher) {
      var found = try plan.run(on: rows, indexes: indexes)
      if inOrder { found.sortRows(below: rows.documents.count) }
      return found.prefix(limit).map { Hit(distance: 0, row: Int($0)) }
    }
    var hits: [Hit] = []
    for row in rows.documents.indices where rows.isPresent(row) {
      guard let distance = try prepared.distance(ifMatching: rows.documents[row].packed) else { continue }
      hits.append(Hit(distance: distance, row: row))
      if hits.count == limit, prepared.near == nil { break }
    }
    return prepared.near == nil ? hits : Array(hits.sorted().prefix(limit))
  }

  /// The steps that answer `query`, for `explain`.
  package func plan(for query: Query) -> [String] {
    let matcher = try? Matcher.compile(query.root)
    var steps: [String]
    if indexes != nil, let near = query.near.map(NearTest.init) {
      steps = ["walk the \(near.space.indexName) on \(near.field.text.quoted), nearest first"]
      if matcher?.isTrivial == false { steps.append("test the other conditions on the way") }
    } else {
      steps = (indexes == nil ? nil : matcher.flatMap(IndexPlan.init))?.steps ?? ["scan every document"]
    }
    if !query.sort.isEmpty { steps.append(query.limit == nil ? "sort" : "sort, keeping only the top rows") }
    if query.skip > 0 { steps.append("skip \(query.skip)") }
    if let limit = query.limit { steps.append("stop after \(limit)") }
    return steps
  }
}
