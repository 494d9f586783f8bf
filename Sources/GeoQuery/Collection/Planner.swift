/// A way to find the rows that may pass a filter without reading them all, and what is left to test on them.
struct Plan {
  enum Source {
    /// The rows with a location in a shape.
    case shape(SpatialSearch)
    /// The rows that a field's index lists. Some may be listed twice, or have changed since.
    case listed([ArraySlice<IndexEntry>])
    /// The rows of any of the plans.
    case union([Plan])
  }

  let source: Source
  /// No fewer than the rows of the source.
  let estimate: Int
  /// The conditions that the source does not guarantee. Those that can throw come last.
  var remaining: [Matcher] = []
}

/// Chooses, among the indexes that could answer a filter, the one that selects the fewest rows.
struct Planner {
  let rows: Rows
  let indexes: IndexCache
  let budget: Budget?
  /// Whether a policy hides rows. An index may find those, but no condition may read them before its `require` has.
  let hidesRows: Bool
  /// How many more levels of AND and OR are looked into. Planning takes far more stack than testing does.
  var levels = 12

  init(for prepared: PreparedQuery, rows: Rows, indexes: IndexCache) {
    (self.rows, self.indexes, budget) = (rows, indexes, prepared.budget)
    hidesRows = prepared.query.policy?.requirements.isEmpty == false
  }

  /// With so few rows, looking for a better plan costs more than reading them.
  private static var fewRows: Int { 4 }
  /// How many conditions on plain fields are considered in one AND.
  private static var mostConditions: Int { 32 }

  /// Returns `nil` if no index will do.
  ///
  /// - Parameter scanCost: How many documents the caller will read without a plan.
  func plan(for matcher: Matcher, scanCost: Int) throws(QueryError) -> Plan? {
    switch matcher.form {
    case .location(let path, let test):
      guard let path, let index = indexes.spatialIndex(at: path, for: test, of: rows) else { return nil }
      try budget?.check()
      let search = SpatialSearch(for: test, in: index)
      return Plan(source: .shape(search), estimate: search.estimate)
    case .value:
      var plan = try lookUp(matcher, beside: [], scanCost: scanCost)
      plan?.remaining = [matcher]
      return plan
    case .all(let parts): return try inner?.plan(forAll: parts, scanCost: scanCost)
    case .any(let branches): return try inner?.plan(forAny: branches, of: matcher, scanCost: scanCost)
    case .anyShape(let shapes):
      return try inner?.plan(forAny: shapes.branches, of: matcher, scanCost: scanCost)
    case .not: return nil
    case .failingClosed: return nil
    case .expression: return nil
    }
  }

  private var inner: Planner? {
    var inner = self
    inner.levels -= 1
    return levels > 0 ? inner : nil
  }

  /// Shapes are tried before plain fields, whose indexes are made only if they promise to do better.
  private func plan(forAll parts: [Matcher], scanCost: Int) throws(QueryError) -> Plan? {
    var (best, settled) = (Plan?.none, Int?.none)
    for index in parts.indexableIndices where parts[index].valueTest == nil {
      guard let plan = try plan(for: parts[index], scanCost: min(scanCost, best?.estimate ?? scanCost)) else {
        continue
      }
      if plan.estimate < best?.estimate ?? .max { (best, settled) = (plan, index) }
      if plan.estimate <= Self.fewRows { break }
    }
    var tried = 0
    for part in parts where part.valueTest != nil && best?.estimate ?? .max > Self.fewRows {
      if let plan = try lookUp(part, beside: parts, scanCost: min(scanCost, best?.estimate ?? scanCost)) {
        (best, settled) = (plan, nil)
      }
      tried += 1
      if tried == Self.mostConditions { break }
    }
    guard var plan = best else { return nil }
    var remaining = parts
    if let settled { remaining.replaceSubrange(settled...settled, with: plan.remaining) }
    plan.remaining = remaining
    return plan
  }

  private func plan(forAny branches: [Matcher], of whole: Matcher, scanCost: Int) throws(QueryError) -> Plan?
  {
    guard whole.isIndexable else { return nil }
    var (plans, estimate) = ([Plan](), 0)
    for branch in branches {
      guard var plan = try plan(for: branch, scanCost: scanCost) else { return nil }
      // A branch's rows are unordered, so tests that can throw wait for the whole OR.
      plan.remaining.removeAll { hidesRows || $0.canFail }
      plans.append(plan)
      estimate += plan.estimate
      guard estimate / 32 <= rows.documents.count else { return nil }
    }
    return Plan(
      source: .union(plans), estimate: estimate, remaining: hidesRows || whole.canFail ? [whole] : [])
  }

  /// The plan for a condition on a plain field, if it selects fewer rows than `scanCost`. A bound is narrowed by any
  /// of `siblings` that bound the same field.
  private func lookUp(_ matcher: Matcher, beside siblings: [Matcher], scanCost: Int) throws(QueryError)
    -> Plan?
  {
    guard let (path, test) = matcher.valueTest, let condition = test.keyCondition else { return nil }
    var conditions: [Matcher] = []
    func isSelective() -> Bool {
      let all = Matcher.all([matcher] + conditions)
      let passing = rows.countInSample(of: 64) { (try? all.matches($0, budget: nil)) == true }
      return Double(passing) / 64 * Double(rows.documents.count) <= Double(scanCost) / 2
    }
    let lists: [ArraySlice<IndexEntry>]?
    switch condition {
    case .equal(let key):
      let digest = key.digest
      lists = indexes.hashIndex(at: path, of: rows, scanCost: scanCost, if: isSelective)?.parts.map {
        $0.segment.entries(withDigest: digest)
      }
    case .oneOf(let keys):
      guard keys.members.count <= scanCost else { return nil }
      lists = indexes.hashIndex(at: path, of: rows, scanCost: scanCost, if: isSelective)?.parts.flatMap {
        part in
        part.segment.prefetch(keys.members.lazy.map(\.digest))
        return keys.members.map { part.segment.entries(withDigest: $0.digest) }
      }
    case .bound(let comparison, let operand):
      var bounds = [(comparison: comparison, operand: operand)]
      for sibling in siblings.prefix(Self.mostConditions) where sibling !== matcher {
        guard let other = sibling.valueTest, other.path.field == path.field,
          case .bound(let comparison, let operand) = other.test.keyCondition
        else { continue }
        bounds.append((comparison, operand))
        conditions.append(sibling)
      }
      lists = indexes.orderedIndex(at: path, of: rows, scanCost: scanCost, if: isSelective)?.parts.map {
        $0.segment.entries(within: bounds)
      }
    }
    try budget?.check()
    guard let lists else { return nil }
    let estimate = lists.reduce(0) { $0 + $1.count }
    return estimate < scanCost ? Plan(source: .listed(lists), estimate: estimate) : nil
  }
}

extension Matcher {
  /// Whether indexes could find the rows that pass.
  var isIndexable: Bool {
    switch form {
    case .location(let path, _): path != nil
    case .value(let path, let test): path != nil && test.keyCondition != nil
    case .all(let parts): parts[parts.indexableIndices].contains(where: \.isIndexable)
    case .any(let branches): branches.allSatisfy(\.isIndexable)
    case .anyShape(let shapes): shapes.branches.allSatisfy(\.isIndexable)
    case .not: false
    case .failingClosed: false
    case .expression: false
    }
  }
}

extension [Matcher] {
  /// The parts of an AND that an index may answer. Parts after one that can throw are excluded: an index would skip
  /// documents for that part, so errors would depend on the plan.
  var indexableIndices: Range<Int> { 0..<(firstIndex(where: \.canFail).map { $0 + 1 } ?? count) }
}
