extension RowSearch {
  /// The nearest rows that match, in no order.
  ///
  /// It walks the spatial index, testing the filter on the way. If few documents pass, the walk grows long; once
  /// another index offers fewer rows than the walk has tested, those are measured instead.
  func nearest(to near: NearTest, atMost limit: Int) throws(QueryError) -> [Hit] {
    guard let indexes, let index = indexes.spatialIndex(at: near.path, in: near.space, of: rows) else {
      return try nearest(to: near, among: rows.presentRows, atMost: limit)
    }
    let matcher = prepared.matcher
    if let segment = index.parts.first?.segment { fetcher.byPlace = segment.documents }
    // Many filters, such as a permission, pass nearly everything. The nearest documents then load all at once.
    if matcher.isTrivial || limit <= 128 && !matcher.canFail {
      var judged = 0
      let hits = try walk(index, from: near, atMost: limit, keepsAll: true) { _ in
        judged &+= 1
        return judged & 127 == 0 && prepared.budget?.isSpent == true ? .abandon : .keep
      }
      if matcher.isTrivial { return hits }
      var allPass = true
      fetcher.forEach(of: hits[...]) { _, document in
        allPass = (try? matcher.matches(document.packed, budget: prepared.budget)) == true
        return allPass
      }
      if allPass { return hits }
    }
    var judge = NearWalkFilter(
      matcher: matcher, segment: index.parts.first?.segment,
      planner: Planner(for: prepared, rows: rows, indexes: indexes))
    let hits = try walk(index, from: near, atMost: limit, keepsAll: false) { judge.verdict(on: $0) }
    guard let shortcut = judge.shortcut else { return hits }
    return try nearest(to: near, among: candidates(of: shortcut).lazy.map(\.row), atMost: limit)
  }

  /// With `keepsAll`, `judge` skips no row, and need not be asked of every one.
  @inline(__always)
  private func walk(
    _ index: SpatialIndex, from near: NearTest, atMost limit: Int, keepsAll: Bool,
    judgedBy judge: (Hit) -> NearestRows.Verdict
  ) throws(QueryError) -> [Hit] {
    var nearest = NearestRows(near, capacity: limit)
    for (number, part) in index.parts.enumerated() {
      let (segment, givesPointIndexes) = (part.segment, number == 0)
      let isCurrent = segment.version == rows.version
      func verdict(on hit: Hit) -> NearestRows.Verdict {
        isCurrent || rows.isUnchanged(hit.row, since: segment.version) ? judge(hit) : .skip
      }
      if !(keepsAll && isCurrent
        && segment.offerShortlist(to: &nearest, givesPointIndexes: givesPointIndexes))
      {
        segment.offerPoints(to: &nearest, givesPointIndexes: givesPointIndexes, judgedBy: verdict)
      }
      segment.offerSites(to: &nearest, judgedBy: verdict)
    }
    try prepared.budget?.check()
    return try nearest.takeHits()
  }

  private func nearest(to near: NearTest, among candidates: some Sequence<Int>, atMost limit: Int)
    throws(QueryError) -> [Hit]
  {
    var nearest = NearestRows(near, capacity: limit)
    var band: LatitudeBand?
    for (count, row) in candidates.enumerated() {
      if count & 1023 == 1023, limit < count { band = LatitudeBand(of: prepared, reach: nearest.reach) }
      if count & 127 == 0 { try prepared.budget?.check() }
      let document = rows.documents[row].packed
      // Documents that were loaded together lie in the order of their rows.
      prefetchBytes(from: document.start + 2048, count: 128)
      guard band?.excludes(document) != true else { continue }
      var context = MatchContext(budget: prepared.budget)
      guard let distance = try near.distance(to: document, in: &context) else { continue }
      nearest.offer(Hit(distance: distance, row: row)) { _ in
        prepared.matcher.verdict(on: document, in: &context)
      }
    }
    try prepared.budget?.check()
    return try nearest.takeHits()
  }
}

/// Filters the rows of a spatial index walk, and reconsiders the plan each time their count doubles.
private struct NearWalkFilter {
  private let matcher: Matcher
  /// The segment whose places the hits have.
  private let segment: SpatialSegment?
  private let planner: Planner
  private var (judged, kept, nextReview) = (0, 0, SketchFilter.leastRows)
  private var sketchFilter: SketchFilter?
  /// The plan for which the walk was abandoned.
  private(set) var shortcut: Plan?

  init(matcher: Matcher, segment: SpatialSegment?, planner: Planner) {
    (self.matcher, self.segment, self.planner) = (matcher, segment, planner)
  }

  mutating func verdict(on hit: Hit) -> NearestRows.Verdict {
    judged += 1
    if judged == nextReview { review() }
    if shortcut != nil || judged & 127 == 0 && planner.budget?.isSpent == true { return .abandon }
    guard hit.place == Hit.nowhere || sketchFilter?.admits(hit.place) != false else { return .skip }
    var context = MatchContext(budget: planner.budget)
    let verdict = matcher.verdict(on: planner.rows.documents[hit.row].packed, in: &context)
    if case .keep = verdict { kept += 1 }
    return verdict
  }

  private mutating func review() {
    nextReview *= 2
    guard kept < judged / 2 else { return }
    // The rest of the walk may well be as long again.
    if kept < judged / 8, let plan = try? planner.plan(for: matcher, scanCost: 2 * judged),
      plan.estimate <= 2 * judged
    {
      shortcut = plan
    } else if sketchFilter == nil, let segment {
      sketchFilter = SketchFilter(
        for: matcher.conjuncts ?? [matcher], in: segment, of: planner.rows, indexes: planner.indexes,
        scanCost: judged)
    }
  }
}

extension Matcher {
  fileprivate func verdict(on document: PackedValue, in context: inout MatchContext) -> NearestRows.Verdict {
    do {
      return try matches(document, in: &context) ? .keep : .skip
    } catch {
      return context.budget?.isSpent == true ? .abandon : .fail(error)
    }
  }
}

extension [Hit] {
  /// The hits in rings of equal area. A sort then finds them nearly in order, and mispredicts few branches.
  func roughlyByDistance() -> [Hit] {
    let scale = 1 / reduce(0) { Swift.max($0, $1.distance) }
    guard count > 16, scale.isNormal else { return self }
    func ring(_ hit: Hit) -> Int { Int(hit.distance * scale * (hit.distance * scale) * Double(count)) }
    var (starts, result) = ([Int](repeating: 0, count: count + 2), self)
    for hit in self { starts[ring(hit) + 1] += 1 }
    for index in 1..<starts.count { starts[index] += starts[index - 1] }
    for hit in self {
      result[starts[ring(hit)]] = hit
      starts[ring(hit)] += 1
    }
    return result
  }
}
