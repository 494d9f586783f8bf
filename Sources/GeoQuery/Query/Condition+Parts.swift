extension Condition {
  /// Whether this only holds other tests: `$not` or `$elemMatch`.
  var isGroup: Bool { !negatedConditions.isEmpty || !elementTests.isEmpty }

  var negatedConditions: [Condition] { if case .not(let conditions) = self { conditions } else { [] } }

  var elementTests: [FilterNode] {
    switch self {
    case .element(let test): [test]
    case .allElements(let tests): tests
    case .equals, .compare, .oneOf, .noneOf, .allOf, .matches, .exists, .size, .type, .modulo, .bits, .not,
      .within, .intersects:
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
}
