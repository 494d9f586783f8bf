/// An operator and the constant on its right, such as `>= 5`, ready to be applied to a path.
struct KinveyTest {
  var relation: KinveyRelation
  var constant: KinveyConstant

  func checkFolding() throws(QueryError) {
    guard !relation.folding.isEmpty else { return }
    switch relation.kind {
    case .compare(.equal), .compare(.notEqual), .isIn, .text: break
    case .compare, .between:
      throw .noFilter(
        for: "[c] or [d] on an ordering", hint: "remove the option; text is ordered by its bytes")
    }
  }

  func filter(on path: FieldPath) throws(QueryError) -> FilterNode {
    switch relation.kind {
    case .compare(.equal): return .field(path, [try equality(with: constant)])
    case .compare(.notEqual): return .field(path, try [equality(with: constant)].negated)
    case .compare(let comparison): return .field(path, [try Self.ordering(comparison, constant)])
    case .isIn: return try membership(of: path)
    case .between:
      let (low, high) = try bounds()
      return .and(
        [
          .field(path, [try Self.ordering(.greaterOrEqual, low)]),
          .field(path, [try Self.ordering(.lessOrEqual, high)]),
        ], .list)
    case .text(let textOperator):
      let value = try constant.plainValue()
      if case .string(let text) = value {
        return .field(path, [.matches(try KinveyPatterns.pattern(textOperator, text, relation.folding))])
      }
      guard textOperator == .contains else {
        throw QueryError(.argument, "\(textOperator.rawValue) needs a string, not \(value.typeDescription)")
      }
      return .field(path, [.equals(value)])
    }
  }

  /// With `ANY`. MongoDB already tries each element, but its `$ne` means "no element", and each end of a range
  /// may be met by another one.
  func filter(onSomeElementOf path: FieldPath) throws(QueryError) -> FilterNode {
    guard relation.kind == .compare(.notEqual) || relation.kind == .between else {
      return try filter(on: path)
    }
    return try KinveyElements.some(along: path) { rest throws(QueryError) in
      let test = try filter(on: rest)
      guard relation.kind == .between, rest != KinveyElements.itself else { return test }
      return .and([test, .field(rest, [.not([.type([.array])])])])
    }
  }

  func bounds() throws(QueryError) -> (KinveyConstant, KinveyConstant) {
    guard case .list(let bounds) = constant, bounds.count == 2 else {
      throw QueryError(.argument, "BETWEEN needs a list of exactly two bounds", hint: "write BETWEEN {1, 5}")
    }
    return (bounds[0], bounds[1])
  }

  private func equality(with constant: KinveyConstant) throws(QueryError) -> Condition {
    if case .area(let shape) = constant { return .within(shape) }
    let value = try constant.data()
    guard !relation.folding.isEmpty, case .string(let text) = value else { return .equals(value) }
    return .matches(try KinveyPatterns.pattern(equalTo: text, relation.folding))
  }

  private static func ordering(_ comparison: Comparison, _ constant: KinveyConstant) throws(QueryError)
    -> Condition
  {
    let value = try constant.plainValue()
    if case .regularExpression = value { throw QueryError(.argument, "a regular expression has no order") }
    return .compare(comparison, value)
  }

  private func membership(of path: FieldPath) throws(QueryError) -> FilterNode {
    switch constant {
    case .point, .area: return .field(path, [try equality(with: constant)])
    case .value(.string):
      throw .noFilter(
        for: "a test that a key's text lies inside a string", hint: "write a list: IN {'a', 'b'}")
    case .value(let value):
      throw QueryError(.argument, "IN needs a list, not \(value.typeDescription)", hint: "write IN {1, 2}")
    case .list(let items):
      var members: [Member] = []
      var unlistable: [FilterNode] = []
      members.reserveCapacity(items.count)
      for item in items {
        switch try equality(with: item) {
        case .equals(let value) where !value.needsExplicitEquality: members.append(.value(value))
        case .matches(let pattern): members.append(.pattern(pattern))
        case let other: unlistable.append(.field(path, [other]))
        }
      }
      let listed = FilterNode.field(path, [.oneOf(members)])
      return unlistable.isEmpty
        ? listed : .disjunction(of: members.isEmpty ? unlistable : [listed] + unlistable)
    }
  }
}

extension [Condition] {
  /// The conditions that hold exactly when not all of these do.
  var negated: [Condition] {
    guard count == 1 else { return [.not(self)] }
    switch self[0] {
    case .equals(let value), .compare(.equal, let value, _):
      // MongoDB refuses a pattern under $ne.
      if case .regularExpression = value { return [.not([.compare(.equal, value)])] }
      return [.compare(.notEqual, value)]
    case .compare(.notEqual, let value, _): return [.compare(.equal, value)]
    case .oneOf(let members): return [.noneOf(members)]
    case .noneOf(let members): return [.oneOf(members)]
    case .not(let conditions): return conditions
    default: return [.not(self)]
    }
  }
}
