extension Query {
  /// Returns the query as `policy` lets it run.
  ///
  /// The client's query must obey every rule. The result has the policy's limit and near bound where it gave none,
  /// returns only allowed fields, and meets the policy's `require`. The policy stays with the query: every later change
  /// is checked against it, and restricting again stacks the policies, as ``Policy/combined(with:)`` does. Rename
  /// fields before this step, since a policy uses stored names.
  ///
  /// - Throws: `forbidden`, naming the rule.
  public func restricted(by policy: Policy) throws(QueryError) -> Query {
    try validate()
    let policy = restriction?.policy.combined(with: policy) ?? policy
    var query = written
    if let meters = policy.maxMeters { try query.boundImpliedCircles(toMeters: meters) }
    try policy.check(query)

    query.restriction = Restriction(policy, of: written)
    query.limit = try policy.limit(asked: query.limit)
    if let fields = policy.fields { query.projection = try fields.confining(query.projection) }
    if let meters = policy.maxMeters { query.boundNear(toMeters: meters) }
    if !policy.requirements.isEmpty { query.root = .and(query.root.conjuncts + policy.requirements) }
    return query
  }

  /// Returns the query with `change` made to what its client wrote, and then under its policy again.
  ///
  /// Every public way to change a query comes through here, so none can get past a policy.
  package func revised(_ change: (inout Query) throws(QueryError) -> Void) throws(QueryError) -> Query {
    var query = written
    try change(&query)
    return try policy.map(query.restricted(by:)) ?? query
  }

  private mutating func boundImpliedCircles(toMeters meters: Double) throws(QueryError) {
    var bounded: [Circle: Circle] = [:]
    for circle in impliedCircles where circle.radius.meters.exceeds(meters) {
      bounded[circle] = try Circle(center: circle.center, radius: .meters(meters))
    }
    guard !bounded.isEmpty else { return }
    impliedCircles.formUnion(bounded.values)
    root = try FilterRewriter(leaf: { condition in
      guard case .within(.circle(let circle)) = condition else { return condition }
      return .within(.circle(bounded[circle] ?? circle))
    }).rewrite(root)
    noteNearBound(meters: meters)
  }

  private mutating func boundNear(toMeters meters: Double) {
    guard var near, near.maxMetersAsWritten?.exceeds(meters) ?? true else { return }
    switch near.measure {
    case .planar(let center, let min, _):
      near.measure = .planar(center, min: min, max: meters / Distance.metersPerDegree)
    case .spherical(let center, let min, _):
      let bound = Distance(meters, near.spelling == .pair ? .meters : .mongoMeters)
      near.measure = .spherical(center, min: min, max: bound)
    }
    near.isMaximumImplied = true
    self.near = near
    noteNearBound(meters: meters)
  }

  /// Updates the warning about Parse's near bound.
  private mutating func noteNearBound(meters: Double) {
    for index in readerWarnings.indices where readerWarnings[index].code == .nearCapped {
      readerWarnings[index] = QueryWarning(
        .nearCapped,
        "near gives no distance, so it stops at the policy's \(meters.shortText) m; give a distance to choose"
      )
    }
  }
}
