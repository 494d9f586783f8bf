extension RowSearch {
  /// The nearest rows that match, in no order.
  ///
  /// It walks the spatial index, testing the filter on the way. If few documents pass, the walk grows long; once
  /// another index offers fewer rows than the walk has tested, those are measured instead.
  func nearest(to near: NearTest, atMost limit: Int) throws(QueryError) -> [Hit] {
    guard let planner, let index = planner.indexes.spatialIndex(at: near.path, in: near.space, of: rows)
    else {
      return try nearest(to: near, among: rows.presentRows, atMost: limit)
    }
    var nearest = NearestRows(near, capacity: limit)
    var walk = Walk(planner: planner, matcher: prepared.matcher)
    for part in index.parts {
      part.segment.offerRows(to: &nearest) { row in
        rows.isUnchanged(row, since: part.version) ? walk.verdict(on: row) : .skip
      }
    }
    try prepared.budget?.check()
    guard let shortcut = walk.shortcut else { return try nearest.hits() }
    let found = try candidates(of: shortcut).lazy.map { Int($0) }
    return try self.nearest(to: near, among: found, atMost: limit)
  }

  private func nearest(to near: NearTest, among candidates: some Sequence<Int>, atMost limit: Int)
    throws(QueryError) -> [Hit]
  {
    var nearest = NearestRows(near, capacity: limit)
    for (count, row) in candidates.enumerated() {
      if count & 127 == 0 { try prepared.budget?.check() }
      var context = MatchContext(budget: prepared.budget)
      let document = rows.documents[row].packed
      guard let distance = try near.distance(to: document, in: &context) else { continue }
      nearest.offer(Hit(distance: distance, row: row)) { _ in
        prepared.matcher.verdict(on: document, in: &context)
      }
    }
    try prepared.budget?.check()
    return try nearest.hits()
  }
}

/// Judges the rows that a walk of the spatial index meets, and reviews the walk each time that it has doubled.
private struct Walk {
  private let planner: Planner
  private let matcher: Matcher
  private let acceptsAll: Bool
  private var (judged, kept, nextReview) = (0, 0, Sieve.leastRows)
  private var sieve: Sieve?
  /// The plan for which the walk was abandoned.
  private(set) var shortcut: Plan?

  init(planner: Planner, matcher: Matcher) {
    (self.planner, self.matcher, acceptsAll) = (planner, matcher, matcher.isTrivial)
  }

  @inline(__always)
  mutating func verdict(on row: Int) -> NearestRows.Verdict {
    judged &+= 1
    if judged & 127 == 0, planner.budget?.isSpent == true { return .abandon }
    return acceptsAll ? .keep : test(row)
  }

  private mutating func test(_ row: Int) -> NearestRows.Verdict {
    if judged == nextReview {
      review()
      if shortcut != nil { return .abandon }
    }
    guard sieve?.admits(row) != false else { return .skip }
    var context = MatchContext(budget: planner.budget)
    let verdict = matcher.verdict(on: planner.rows.documents[row].packed, in: &context)
    if case .keep = verdict { kept += 1 }
    return verdict
  }

  private mutating func review() {
    nextReview *= 2
    guard kept < judged / 2 else { return }
    // The rest of the walk may well be as long again.
    if kept < judged / 8, let plan = try? planner.plan(for: matcher, rent: 2 * judged),
      plan.estimate <= 2 * judged
    {
      shortcut = plan
    } else if sieve == nil {
      sieve = Sieve(
        for: matcher.conjuncts ?? [matcher], on: planner.rows, indexes: planner.indexes, rent: judged)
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
