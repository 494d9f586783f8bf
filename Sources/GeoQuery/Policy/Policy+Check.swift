extension Policy {
  /// Fails if what the client wrote breaks a rule. The limit and the projection are checked as they are set.
  func check(_ query: Query) throws(QueryError) {
    if let maxConditions { try checkConditionCount(of: query, atMost: maxConditions) }
    if let fields, query.root.readsWholeDocument { throw fields.refusal(to: "filter on", "$$ROOT") }
    var vertexCount = 0
    try query.forEachField { place, use throws(QueryError) in
      try check(use, at: place)
      if maxVertices != nil, case .condition(let condition) = use { vertexCount += condition.vertexCount }
    }
    if let maxVertices, vertexCount > maxVertices { throw .tooManyVertices(vertexCount, atMost: maxVertices) }
  }

  /// The limit of a query that asks for `asked`, or else the policy's default, or else `fallback`.
  ///
  /// - Throws: `forbidden` if it asks for more than `maxLimit`.
  package func limit(asked: Int?, otherwise fallback: Int? = nil) throws(QueryError) -> Int? {
    guard let asked else { return [defaultLimit ?? fallback, maxLimit].compactMap { $0 }.min() }
    guard let maxLimit, asked > maxLimit else { return asked }
    throw .breach(
      of: "maxLimit", "the limit is \(asked), and at most \(maxLimit) is allowed",
      hint: "fetch the results in pages, with skip")
  }

  func check(_ use: FieldUse, at place: FieldPlace) throws(QueryError) {
    switch use {
    case .condition(let condition):
      try checkAccess(to: place, by: condition)
      try checkPatterns(in: condition, at: place)
      if let meters = condition.radiusMetersAsWritten { try checkDistance(meters, of: "a circle") }
    case .near(let near):
      try checkAccess(to: near.path, for: "search near")
      if !near.isMaximumImplied, let meters = near.maxMetersAsWritten {
        try checkDistance(meters, of: "near")
      }
    case .sort: try checkAccess(to: place.path, for: "sort by")
    case .distinct: try checkAccess(to: place.path, for: "list the values of")
    case .value: try checkAccess(to: place.path, for: "read")
    case .projection: break
    }
  }

  private func checkConditionCount(of query: Query, atMost bound: Int) throws(QueryError) {
    let tests = query.projection?.entries.compactMap(\.elementFilter) ?? []
    let count =
      tests.reduce(query.root.conditionCount) { $0 + $1.conditionCount } + (query.near == nil ? 0 : 1)
    guard count > bound else { return }
    throw .breach(
      of: "maxConditions", "the query has \(count.counted("condition")), and at most \(bound) are allowed",
      hint: "a list of values (IN, $in) counts as one")
  }

  func checkAccess(to path: FieldPath, for verb: String) throws(QueryError) {
    if let fields, !fields.allows(path) { throw fields.refusal(to: verb, path.text) }
  }

  private func checkAccess(to place: FieldPlace, by condition: Condition) throws(QueryError) {
    guard let fields else { return }
    switch fields.access(to: place) {
    case .allowed: break
    case .parent where condition.isGroup: break  // What it holds is checked in turn.
    case .parent, .hidden: throw fields.refusal(to: "filter on", place.text)
    }
  }

  private func checkPatterns(in condition: Condition, at place: FieldPlace) throws(QueryError) {
    guard !allowsPatterns, let pattern = condition.patterns.first(where: \.isExpression) else { return }
    throw .breach(
      of: "patterns", "a query may not test \(place.text.quoted) with the pattern \(pattern.source.quoted)",
      hint: "test for a literal prefix, suffix or part instead")
  }

  private func checkDistance(_ meters: Double, of subject: String) throws(QueryError) {
    guard let maxMeters, meters.exceeds(maxMeters) else { return }
    throw .breach(
      of: "maxDistance",
      "\(subject) reaches \(Distance.meters(meters)), and at most \(Distance.meters(maxMeters)) is allowed",
      hint: "give a smaller distance")
  }
}
