extension Search {
  /// Fails if the search rests on a doubtful assumption, or has an operand that a column's chosen type cannot match.
  ///
  /// - Returns: The warnings about the fields that the client reads.
  package func check(against assumptions: [String: FieldAssumption]) throws(QueryError) -> [QueryWarning] {
    var warnings: [QueryWarning] = []
    let policy = query.policy
    func check(_ place: FieldPlace, _ condition: Condition?, _ reliance: FieldAssumption.Reliance)
      throws(QueryError)
    {
      let path = place.segments[0]
      guard
        let assumption = assumptions[path.text]
          ?? assumptions[path.root].map({ FieldAssumption(doubt: $0.doubt) })
      else { return }
      if place.outer.isEmpty, let type = assumption.type, !type.isGiven || reliance == .required,
        let operand = condition?.operand(missing: type)
      {
        var error = type.error
        error.message +=
          ", and \(reliance == .required ? "the policy" : "the query") compares it with \(operand.phrase)"
        throw error.concealed(by: policy)
      }
      guard var doubt = assumption.doubt else { return }
      if reliance == .required, !doubt.error.remedies.isEmpty {
        // Read any other way, the stray cells would still pass or fail the policy by accident.
        (doubt.error.hint, doubt.error.remedies) = ("correct the cells, since the policy tests them", [])
      }
      guard reliance < doubt.least else { throw doubt.error.concealed(by: policy) }
      if policy?.hidesData != true, !warnings.contains(doubt.warning) { warnings.append(doubt.warning) }
    }
    try Query(root: .and(policy?.requirements ?? [])).forEachField { place, use throws(QueryError) in
      try check(place, use.condition, .required)
    }
    try pipeline.forEachStoredField { place, use throws(QueryError) in
      switch use {
      case .condition, .value, .near: try check(place, use.condition, .tested)
      case .sort: try check(place, nil, .sorted)
      case .projection, .distinct: try check(place, nil, .returned)
      }
    }
    return warnings
  }
}

extension FieldUse {
  fileprivate var condition: Condition? {
    switch self {
    case .condition(let condition): condition
    case .value(let constant): constant.map(Condition.equals)
    case .near, .sort, .projection, .distinct: nil
    }
  }
}

extension Condition {
  /// The types of those operands that can match no cell of this type. Null matches an empty cell, and a list may
  /// give one value both as text and not.
  fileprivate func operand(missing type: FieldAssumption.ChosenType) -> ValueTypes? {
    let tests: [Condition]
    switch self {
    case .oneOf(let members), .noneOf(let members), .allOf(let members): tests = members.map(\.condition)
    case .compare(_, let value, _): tests = [.equals(value)]
    default: tests = [self]
    }
    func spelling(_ test: Condition) -> String? {
      if case .equals(let value) = test { value.stringValue ?? value.json } else { nil }
    }
    let fitting = Set(
      tests.filter { $0.matchableTypes?.contains(ValueTypes(type.kind)) == true }.compactMap(spelling))
    var given = ValueTypes()
    for test in tests where spelling(test).map(fitting.contains) != true {
      guard let types = test.matchableTypes, !types.contains(ValueTypes(type.kind)) else { continue }
      if type.hasWords, case .equals(.string(let word)) = test, !word.utf8.contains(where: \.isDigit) {
        continue
      }
      given.formUnion(types)
    }
    return given.isEmpty ? nil : given
  }
}
