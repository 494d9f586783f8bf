extension Policy {
  /// Fails if what the client wrote breaks a rule. The projection's fields are checked as it is confined.
  func check(_ query: Query) throws(QueryError) {
    var query = query
    if let tests = query.projection?.entries.compactMap(\.elementFilter), !tests.isEmpty {
      query.root = .and([query.root] + tests)
    }
    if let maxConditions { try checkConditionCount(of: query, atMost: maxConditions) }
    var vertexCount = 0
    try query.root.forEachCondition { place, condition throws(QueryError) in
      try checkAccess(to: place, by: condition)
      try checkPatterns(in: condition, at: place)
      if let meters = condition.radiusMetersAsWritten { try checkDistance(meters, of: "a circle") }
      if maxVertices != nil { vertexCount += condition.vertexCount }
    }
    if let maxVertices, vertexCount > maxVertices { throw .tooManyVertices(vertexCount, atMost: maxVertices) }
    if let near = query.near {
      try checkAccess(to: near.path, for: "search near")
      if !near.isMaximumImplied, let meters = near.maxMetersAsWritten {
        try checkDistance(meters, of: "near")
      }
    }
    for key in query.sort { try checkAccess(to: key.path, for: "sort by") }
    if let maxLimit, let limit = query.limit, limit > maxLimit {
      throw .breach(
        of: "maxLimit", "the limit is \(limit), and at most \(maxLimit) is allowed",
        hint: "fetch the results in pages, with skip")
    }
  }

  private func checkConditionCount(of query: Query, atMost bound: Int) throws(QueryError) {
    let count = query.root.conditionCount + (query.near == nil ? 0 : 1)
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
