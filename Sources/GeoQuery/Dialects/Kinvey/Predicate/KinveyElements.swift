/// Turns "some element passes this test" into `$elemMatch`, for `SUBQUERY`, `ANY` and `ALL`.
enum KinveyElements {
  /// In a test of an element, the path of the element itself: the `$t` of `$t == 'tea'`. No key is empty.
  static var itself: FieldPath { FieldPath(literal: "") }

  /// Spelling out alternatives repeats tests, and nested subqueries repeat the repetitions. One predicate may
  /// grow by about this many bytes.
  static var copyAllowance: Int { 1 << 20 }

  /// Some element passes `test`, wherever along `path` the array is. `test` gets the rest of the path.
  static func some(
    along path: FieldPath, _ test: (FieldPath) throws(QueryError) -> FilterNode
  ) throws(QueryError) -> FilterNode {
    let parts = path.parts
    var (places, allowance) = ([FilterNode](), copyAllowance)
    // A position picks one element, so the array before it is not the one to run over.
    for split in 1...parts.count where split == parts.count || !parts[split].utf8.allSatisfy(\.isDigit) {
      let array = try FieldPath(parts[..<split].joined(separator: "."))
      let rest = try FieldPath(parts[split...].joined(separator: "."))
      places.append(try some(of: array, passes: test(rest), allowance: &allowance))
    }
    return .disjunction(of: places)
  }

  /// Some element of the array at `path` passes `test`, whose paths start at the element.
  static func some(of path: FieldPath, passes test: FilterNode, allowance: inout Int) throws(QueryError)
    -> FilterNode
  {
    let paths = test.paths
    if !paths.isEmpty, !paths.contains(itself) { return .field(path, [.element(test)]) }
    // Conditions on the element itself have no $or, so each alternative gets an $elemMatch of its own.
    var expansion = KinveyAlternatives(allowance: allowance)
    let branches = try expansion.branches(of: test, isNegated: false)
    allowance = expansion.allowance
    return .disjunction(
      of: try branches.map { branch throws(QueryError) in .field(path, [.element(try elementTest(branch))]) })
  }

  private static func elementTest(_ branch: KinveyAlternatives.Branch) throws(QueryError) -> FilterNode {
    if branch.fieldTests.isEmpty {
      return .itself(branch.conditions.isEmpty ? [.exists(true)] : try oneObject(branch.conditions))
    }
    guard branch.conditions.isEmpty else { throw .noFilter(for: "a test of both an element and its fields") }
    return .conjunction(of: branch.fieldTests)
  }

  /// The same conditions on a single value, arranged so that no operator is needed twice.
  private static func oneObject(_ conditions: [Condition]) throws(QueryError) -> [Condition] {
    let conditions: [Condition] = conditions.map {
      if case .equals(let value) = $0 { .compare(.equal, value) } else { $0 }
    }
    if fitInOneObject(conditions) { return conditions }
    var (required, excluded, others) = ([Member](), [Member](), [Condition]())
    for condition in conditions {
      if let member = member(condition) {
        required.append(member)
      } else if case .noneOf(let members) = condition {
        excluded += members
      } else if case let opposite = [condition].negated, opposite.count == 1, let member = member(opposite[0])
      {
        excluded.append(member)
      } else {
        others.append(condition)
      }
    }
    if !required.isEmpty { others.append(.allOf(required)) }
    if !excluded.isEmpty { others.append(.noneOf(excluded)) }
    if fitInOneObject(others) { return others }
    // A double negation makes room for one more object.
    var seen = Set<Slot>()
    var (outer, inner) = ([Condition](), [Condition]())
    for condition in others {
      let slot = Slot(condition)
      if slot != .shape, seen.insert(slot).inserted {
        outer.append(condition)
      } else {
        inner.append(condition)
      }
    }
    outer.append(.not([.not(inner)]))
    guard fitInOneObject(outer), fitInOneObject(inner) else {
      throw .noFilter(for: "this many tests of one kind on an element", hint: "keep only the tightest bound")
    }
    return outer
  }

  private static func member(_ condition: Condition) -> Member? {
    if case .matches(let pattern) = condition { return .pattern(pattern) }
    if case .compare(.equal, let value, _) = condition, !value.needsExplicitEquality { return .value(value) }
    return nil
  }

  private static func fitInOneObject(_ conditions: [Condition]) -> Bool {
    let slots = Set(conditions.map(Slot.init))
    return slots.count == conditions.count && (slots.count == 1 || !slots.contains(.shape))
  }

  /// The operator that a condition takes up in its object. A shape shares its object with no other.
  private enum Slot: Hashable {
    case compare(Comparison)
    case oneOf, noneOf, allOf, element, pattern, exists, size, type, modulo, bits, not, shape

    init(_ condition: Condition) {
      switch condition {
      case .equals: self = .compare(.equal)
      case .compare(let comparison, _, _): self = .compare(comparison)
      case .oneOf: self = .oneOf
      case .noneOf: self = .noneOf
      case .allOf, .allElements: self = .allOf
      case .element: self = .element
      case .matches: self = .pattern
      case .exists: self = .exists
      case .size: self = .size
      case .type: self = .type
      case .modulo: self = .modulo
      case .bits: self = .bits
      case .not: self = .not
      case .within, .intersects: self = .shape
      }
    }
  }
}
