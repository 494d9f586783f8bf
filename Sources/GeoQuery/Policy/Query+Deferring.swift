extension Query {
  /// How much a client's conditions may cost on one hidden document, in plain comparisons.
  private static var maxCostOnHiddenData: Int { 64 }

  /// The query in two steps, if its client's conditions are too costly to run on documents that `require` hides.
  ///
  /// A server chooses the order of its tests, so a time-out could leak hidden text. `candidates` has `require`, near,
  /// the sort, and the conditions that are cheap and that indexes answer. `rest` is to be tested on its results, and
  /// skip, limit and projection come after that.
  package var deferringCostlyConditions: (candidates: Query, rest: FilterNode)? {
    guard let policy = policy?.requirementsAlone else { return nil }
    var (cheap, rest, allowance) = ([FilterNode](), [FilterNode](), Self.maxCostOnHiddenData)
    for node in clientFilter.allConjuncts {
      if let cost = node.cost, cost <= allowance {
        cheap.append(node)
        allowance -= cost
      } else {
        rest.append(node)
      }
    }
    guard !rest.isEmpty else { return nil }
    var candidates = Query(root: .and(cheap), near: near)
    candidates.sort = sort
    candidates.restriction = Restriction(policy, of: candidates)
    candidates.root = .and(cheap + policy.requirements)
    return (candidates, .and(rest))
  }
}

extension FilterNode {
  /// Roughly how many plain comparisons a test of one document takes. A pattern that can backtrack has no bound,
  /// and an expression can fail as well.
  fileprivate var cost: Int? {
    var cost: Int? = expressions.isEmpty ? conditionCount : nil
    forEachCondition { _, condition in
      cost? += condition.vertexCount / 32
      if case .allOf(let members) = condition { cost? += members.count }
      for pattern in condition.patterns {
        if pattern.isExpression { cost = nil }
        cost? += 1 + pattern.source.utf8.count / 64
      }
    }
    return cost
  }
}
