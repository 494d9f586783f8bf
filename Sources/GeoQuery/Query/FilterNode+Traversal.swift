extension FilterNode {
  /// What an AND, an OR or a NOT joins.
  var operands: [FilterNode]? {
    switch self {
    case .and(let nodes, _), .or(let nodes), .nor(let nodes): nodes
    case .field: nil
    }
  }

  /// The operands of an `and`, or else this node alone.
  var conjuncts: [FilterNode] { if case .and(let nodes, .keys) = self { nodes } else { [self] } }

  /// Calls `visit` for every condition at any depth, a group before what it holds.
  func forEachCondition<Failure>(
    inside outer: [FieldPath] = [], _ visit: (FieldPlace, Condition) throws(Failure) -> Void
  ) throws(Failure) {
    switch self {
    case .field(let path, let conditions):
      try Condition.forEach(in: conditions, at: FieldPlace(path, inside: outer), visit)
    case .and(let nodes, _), .or(let nodes), .nor(let nodes):
      for node in nodes { try node.forEachCondition(inside: outer, visit) }
    }
  }
}

extension Condition {
  /// Whether this only holds other tests: `$not` or `$elemMatch`.
  var isGroup: Bool {
    switch self {
    case .not, .element, .allElements: true
    case .equals, .compare, .oneOf, .noneOf, .allOf, .matches, .exists, .size, .type, .modulo, .bits, .within,
      .intersects:
      false
    }
  }

  var negatedConditions: [Condition] { if case .not(let conditions) = self { conditions } else { [] } }

  var elementTests: [ElementTest] {
    if case .element(let test) = self {
      [test]
    } else if case .allElements(let tests) = self {
      tests
    } else {
      []
    }
  }

  /// The patterns that this condition runs itself, outside any group.
  var patterns: [TextPattern] {
    switch self {
    case .matches(let pattern): [pattern]
    case .oneOf(let members), .noneOf(let members), .allOf(let members):
      members.compactMap { if case .pattern(let pattern) = $0 { pattern } else { nil } }
    case .equals, .compare, .allElements, .element, .exists, .size, .type, .modulo, .bits, .not, .within,
      .intersects:
      []
    }
  }

  /// The GeoJSON of `$geoWithin` or `$geoIntersects`.
  var geometry: Geometry? {
    if case .within(.geometry(let geometry)) = self { return geometry }
    if case .intersects(let geometry) = self { return geometry }
    return nil
  }

  fileprivate static func forEach<Failure>(
    in conditions: [Condition], at place: FieldPlace, _ visit: (FieldPlace, Condition) throws(Failure) -> Void
  ) throws(Failure) {
    for condition in conditions {
      try visit(place, condition)
      guard condition.isGroup else { continue }
      try forEach(in: condition.negatedConditions, at: place, visit)
      for test in condition.elementTests {
        switch test {
        case .conditions(let inner): try forEach(in: inner, at: place, visit)
        case .filter(let filter): try filter.forEachCondition(inside: place.segments, visit)
        }
      }
    }
  }
}
