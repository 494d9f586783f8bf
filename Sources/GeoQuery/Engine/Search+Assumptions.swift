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
      if place.outer.isEmpty, let type = assumption.type, let operand = condition?.operand(missing: type) {
        var error = type.error
        error.message +=
          ", and \(reliance == .required ? "the policy" : "the query") compares it with \(operand.phrase)"
        throw error.concealed(by: policy)
      }
      guard let doubt = assumption.doubt else { return }
      guard reliance < doubt.least else { throw doubt.error.concealed(by: policy) }
      if policy?.hidesData != true, !warnings.contains(doubt.warning) { warnings.append(doubt.warning) }
    }
    try FilterNode.and(policy?.requirements ?? []).forEachCondition { place, condition throws(QueryError) in
      try check(place, condition, .required)
    }
    try pipeline.forEachStoredField { place, use throws(QueryError) in
      switch use {
      case .condition(let condition): try check(place, condition, .tested)
      case .near: try check(place, nil, .tested)
      case .sort: try check(place, nil, .sorted)
      case .projection, .distinct: try check(place, nil, .returned)
      }
    }
    return warnings
  }
}

extension Condition {
  /// The types of its operands, if none of them can match a cell of this type. Null matches an empty cell.
  fileprivate func operand(missing type: FieldAssumption.ChosenType) -> ValueTypes? {
    let tests: [Condition]
    switch self {
    case .oneOf(let members), .noneOf(let members), .allOf(let members): tests = members.map(\.condition)
    case .compare(_, let value): tests = [.equals(value)]
    default: tests = [self]
    }
    var given = ValueTypes()
    for test in tests {
      guard let types = test.matchableTypes else { continue }
      if types.contains(ValueTypes(type.kind)) { return nil }
      if type.hasWords, case .equals(.string(let word)) = test, !word.utf8.contains(where: \.isDigit) {
        return nil
      }
      given.formUnion(types)
    }
    return given.isEmpty ? nil : given
  }
}
