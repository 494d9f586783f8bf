/// Finds the rows of a collection that a query returns.
final class RowSearch {
  let rows: Rows
  /// `nil` makes every search a plain scan.
  let indexes: IndexCache?
  let prepared: PreparedQuery
  /// The hits that have a place are all of one segment.
  @exclusivity(unchecked) var fetcher: DocumentFetcher
  @exclusivity(unchecked) private var heldBytes = 0

  init(_ prepared: PreparedQuery, in rows: Rows, indexes: IndexCache?) {
    (self.prepared, self.rows, self.indexes) = (prepared, rows, indexes)
    fetcher = DocumentFetcher(rows)
  }

  deinit { if heldBytes > 0 { prepared.budget?.memory?.shrink(by: heldBytes) } }

  var planner: Planner? { indexes.map { Planner(for: prepared, rows: rows, indexes: $0) } }

  /// Counts a list of so many rows against the request's memory, with room to grow it or to sort it.
  private func reserveMemory(forRows count: Int) throws(QueryError) {
    let bytes = 3 * MemoryLayout<Hit>.stride * count
    guard count >= 4096, bytes > heldBytes, let memory = prepared.budget?.memory else { return }
    try memory.grow(by: bytes - heldBytes)
    heldBytes = bytes
  }

  /// The results, after skip and limit.
  func results() throws(QueryError) -> ArraySlice<Hit> {
    let needed = prepared.resultsNeeded
    guard needed > 0 else { return [] }
    guard prepared.sorter != nil else {
      var hits = try matches(atMost: needed)
      if prepared.near != nil, !zip(hits, hits.dropFirst()).allSatisfy(<) {
        hits = try hits.roughlyByDistance().sorted(within: prepared.budget) { $0 < $1 }
      }
      return hits.dropFirst(prepared.query.skip)
    }
    var hits = try matches(atMost: .max)
    // Which error a sort meets first must not depend on the plan.
    if prepared.near != nil { hits = try hits.sorted(within: prepared.budget) { $0.row < $1.row } }
    var collector = ResultCollector(prepared)
    var count = 0
    try fetcher.forEach(of: hits[...]) { hit, document throws(QueryError) in
      if count & 31 == 0 { try prepared.budget?.check() }
      count &+= 1
      try collector.add(document, at: hit)
      return true
    }
    return try collector.hits()[...]
  }

  func count() throws(QueryError) -> Int {
    guard prepared.near == nil else { return try matches(atMost: .max).count }
    if prepared.matcher.isTrivial { return rows.documents.count - rows.removedCount }
    guard let plan = try plan() else { return try scan(rows.documents.indices, atMost: .max).count }
    return try plan.remaining.isEmpty ? candidates(of: plan).count : passingRows(of: plan, atMost: .max).count
  }

  /// The earliest rows that match, in order; or the nearest, in no order.
  private func matches(atMost limit: Int) throws(QueryError) -> [Hit] {
    if let near = prepared.near {
      let hits = try nearest(to: near, atMost: limit)
      try reserveMemory(forRows: hits.count)
      return hits
    }
    guard let plan = try plan() else { return try scan(rows.documents.indices, atMost: limit) }
    // Where matches are common, the first few documents hold enough of them. If they do not, the plan runs.
    let trial = 4 * Double(limit) * Double(rows.documents.count) / Double(plan.estimate)
    if trial < Double(min(plan.estimate / 8, rows.documents.count)) {
      let hits = try scan(0..<Int(trial), atMost: limit)
      if hits.count == limit { return hits }
    }
    guard case .shape(let search) = plan.source else { return try passingRows(of: plan, atMost: limit) }
    return try earliestRows(of: plan, in: search, atMost: limit)
  }

  /// For a limit on a wide shape, it reads the leaves with the earliest rows first.
  private func earliestRows(of plan: Plan, in search: SpatialSearch, atMost limit: Int) throws(QueryError)
    -> [Hit]
  {
    var leafCount = 4 * min(limit, plan.estimate)
    while leafCount > 0, let part = search.earliest(leafCount) {
      let found = try passingRows(
        of: Plan(source: .shape(part), estimate: part.estimate, remaining: plan.remaining), atMost: limit)
      if found.count == limit { return found }
      leafCount *= 8
    }
    return try passingRows(of: plan, atMost: limit)
  }

  private func plan() throws(QueryError) -> Plan? {
    try planner?.plan(for: prepared.matcher, scanCost: rows.documents.count)
  }

  private func scan(_ range: Range<Int>, atMost limit: Int) throws(QueryError) -> [Hit] {
    var hits: [Hit] = []
    let (matcher, budget) = (prepared.matcher, prepared.budget)
    for row in range where rows.isPresent(row) {
      if row & 127 == 0, let budget {
        try budget.check()
        try reserveMemory(forRows: hits.count)
      }
      guard try matcher.matches(rows.documents[row].packed, budget: budget) else { continue }
      hits.append(Hit(distance: 0, row: row))
      if hits.count == limit { break }
    }
    return hits
  }

  /// The rows of the plan's source that sketches do not rule out, each once. Only a shape's are in no order.
  func candidates(of plan: Plan) throws(QueryError) -> [IndexEntry] {
    try reserveMemory(forRows: min(plan.estimate, rows.documents.count))
    var found: [IndexEntry] = []
    switch plan.source {
    case .shape(let search):
      var sketchFilter: SketchFilter?
      if plan.estimate >= SketchFilter.leastRows, let indexes, let segment = search.mainSegment {
        sketchFilter = SketchFilter(
          for: plan.remaining, in: segment, of: rows, indexes: indexes, scanCost: plan.estimate)
      }
      return try search.entries(of: rows, through: sketchFilter, budget: prepared.budget)
    case .listed(let lists): for list in lists { found += list }
    case .union(let plans):
      for plan in plans {
        found +=
          try plan.remaining.isEmpty
          ? candidates(of: plan) : passingRows(of: plan, atMost: .max).map { IndexEntry(row: UInt32($0.row)) }
        if found.count / 2 > rows.documents.count {
          found.sortByRowWithoutRepeats(below: rows.documents.count)
        }
        try prepared.budget?.check()
      }
    }
    found.sortByRowWithoutRepeats(below: rows.documents.count)
    return found
  }

  /// The first rows of the plan that pass its remaining conditions, in order.
  private func passingRows(of plan: Plan, atMost limit: Int) throws(QueryError) -> [Hit] {
    var found = try candidates(of: plan)
    var hasPlaces = false
    if case .shape(let search) = plan.source, let segment = search.mainSegment {
      found.sortByRow(below: rows.documents.count)
      (hasPlaces, fetcher.byPlace) = (true, segment.documents)
    }
    let hits = found.prefix(plan.remaining.isEmpty ? limit : .max).map {
      Hit(distance: 0, row: $0.row, place: hasPlaces ? $0.tag : Hit.nowhere)
    }
    guard !plan.remaining.isEmpty else { return hits }
    var (kept, count) = ([Hit](), 0)
    kept.reserveCapacity(min(hits.count, limit))
    try fetcher.forEach(of: hits[...]) { hit, document throws(QueryError) in
      if count & 31 == 0 { try prepared.budget?.check() }
      count &+= 1
      var context = MatchContext(budget: prepared.budget)
      if try Matcher.allMatch(plan.remaining, document.packed, in: &context) { kept.append(hit) }
      return kept.count < limit
    }
    return kept
  }
}
