extension ParseWriter {
  typealias Key = ParseNames.Key

  /// What one condition becomes.
  private enum Form {
    /// Operators that may share the key's object with others.
    case operators([Clause])
    case clauses([Clause])
  }

  mutating func clauses(for conditions: [Condition], on key: Key) throws(QueryError) -> [Clause] {
    var (shared, apart) = ([Clause](), [Clause]())
    for condition in conditions {
      if case .not(let inner) = condition {
        apart += try negation(of: inner, on: key)
      } else {
        try add(condition, on: key, shared: &shared, apart: &apart)
      }
    }
    return shared.isEmpty ? apart : [Self.clause(key, operators: shared)] + apart
  }

  mutating func negation(of conditions: [Condition], on key: Key) throws(QueryError) -> [Clause] {
    if conditions.count == 1, case .element(let test) = conditions[0],
      let allowed = allowedElements(test, on: key)
    {
      return [(key.name, ["$containedBy": allowed])]
    }
    return Self.group("$nor", [try clauses(for: conditions, on: key)])
  }

  private mutating func add(
    _ condition: Condition, on key: Key, shared: inout [Clause], apart: inout [Clause]
  ) throws(QueryError) {
    switch try form(of: condition, on: key) {
    case .clauses(let clauses): apart += clauses
    case .operators(let operators) where shared.contains { $0.key == operators[0].key }:
      apart.append(Self.clause(key, operators: operators))
    case .operators(let operators): shared += operators
    }
  }

  private static func clause(_ key: Key, operators: [Clause]) -> Clause {
    (key.name, .document(object(operators)))
  }

  private mutating func form(of condition: Condition, on key: Key) throws(QueryError) -> Form {
    switch condition {
    case .equals(let value):
      guard let operand = names.operand(value, on: key, marks: true) else { return try containing([value]) }
      // Plain equality on a dotted key leaves a GeoPoint or a Polygon in its REST form.
      return key.isDotted && operand.documentValue != nil
        ? .operators([("$eq", operand)]) : .clauses([(key.name, operand)])
    case .compare(let comparison, let value, _): return try form(of: comparison, value, on: key)
    case .oneOf(let members):
      let (listed, others) = try split(members, on: key)
      let list: [Clause] = [("$in", .array(listed))]
      if others.isEmpty { return .operators(list) }
      return .clauses(Self.any(listed.isEmpty ? others : [[Self.clause(key, operators: list)]] + others))
    case .noneOf(let members):
      let (listed, others) = try split(members, on: key)
      let list: [Clause] = [("$nin", .array(listed))]
      if others.isEmpty { return .operators(list) }
      return .clauses(
        (listed.isEmpty ? [] : [Self.clause(key, operators: list)]) + Self.group("$nor", others))
    case .allOf(let members): return try form(requiring: members, on: key)
    case .allElements(let tests): return .clauses(try clauses(for: tests.map(Condition.element), on: key))
    case .element(let test): return .clauses(try someElement(test, on: key))
    case .matches(let pattern):
      // MongoDB's u changes nothing, and Parse refuses it.
      let options = pattern.options.filter { $0 != "u" }
      return .operators(
        [("$regex", .string(pattern.source))] + (options.isEmpty ? [] : [("$options", .string(options))]))
    case .exists(let exists): return .operators([("$exists", .bool(exists))])
    case .not(let inner): return .clauses(try negation(of: inner, on: key))
    case .within, .intersects: return .clauses([(key.name, try Self.geoOperator(condition))])
    case .size, .type, .modulo, .bits: throw .inexpressible(condition.constructName, in: "Parse")
    }
  }

  private mutating func form(of comparison: Comparison, _ value: Value, on key: Key) throws(QueryError)
    -> Form
  {
    guard let operand = names.operand(value, on: key, marks: !comparison.isOrdering) else {
      if comparison == .equal { return try containing([value]) }
      if comparison == .notEqual { return .clauses(try negation(of: [.equals(value)], on: key)) }
      _ = try ParseNames.interiorOperand(value)
      throw .inexpressible("an ordering of \(key.name.quoted) against \(value.typeDescription)", in: "Parse")
    }
    let name =
      switch comparison {
      case .equal: "$eq"
      case .notEqual: "$ne"
      case .less: "$lt"
      case .lessOrEqual: "$lte"
      case .greater: "$gt"
      case .greaterOrEqual: "$gte"
      }
    return .operators([(name, operand)])
  }

  /// `$all` is an AND of equalities, and takes the lists and objects that Parse's equality refuses.
  private func containing(_ values: [Value]) throws(QueryError) -> Form {
    .operators([("$all", .array(try values.map(ParseNames.interiorOperand)))])
  }

  private mutating func form(requiring members: [Member], on key: Key) throws(QueryError) -> Form {
    var (values, prefixes) = ([Value](), [Value]())
    for member in members {
      switch member {
      case .value(let value): values.append(value)
      case .pattern(let pattern) where pattern.options.isEmpty && pattern.source.hasPrefix(#"^\Q"#):
        prefixes.append(["$regex": .string(pattern.source)])
      case .pattern: break
      }
    }
    if values.count == members.count { return try containing(values) }
    if prefixes.count == members.count { return .operators([("$all", .array(prefixes))]) }
    return .clauses(try clauses(for: members.map(\.condition), on: key))
  }

  /// The members that `$in` can list, and a test for each of the others.
  private mutating func split(_ members: [Member], on key: Key) throws(QueryError) -> ([Value], [[Clause]]) {
    var (listed, others) = ([Value](), [[Clause]]())
    for member in members {
      if case .value(let value) = member, let operand = names.operand(value, on: key, marks: true) {
        listed.append(operand)
      } else {
        others.append(try clauses(for: [member.condition], on: key))
      }
    }
    return (listed, others)
  }

  // MARK: Elements

  /// The list for `$containedBy`, if `test` is passed by just the elements outside one.
  private mutating func allowedElements(_ test: FilterNode, on key: Key) -> Value? {
    guard case .itself(let conditions) = test else { return nil }
    let opposite = conditions.negated
    guard opposite.count == 1 else { return nil }
    var members: [Member]
    switch opposite[0] {
    case .oneOf(let list): members = list
    case .equals(let value), .compare(.equal, let value, _): members = [.value(value)]
    default: return nil
    }
    var allowed: [Value] = []
    for member in members {
      guard case .value(let value) = member, let operand = names.operand(value, on: key, marks: false) else {
        return nil
      }
      allowed.append(operand)
    }
    return .array(allowed)
  }

  private mutating func someElement(_ test: FilterNode, on key: Key) throws(QueryError) -> [Clause] {
    func outside(_ allowed: Value) -> [Clause] {
      Self.group("$nor", [[(key.name, ["$containedBy": allowed])]])
    }
    if let allowed = allowedElements(test, on: key) { return outside(allowed) }
    // One test of a scalar already tries each element. All that $elemMatch adds is that there be an element.
    guard !key.isDotted, case .itself(let conditions) = test, conditions.count == 1,
      Self.testsScalar(conditions[0])
    else { throw .inexpressible("$elemMatch, other than with one test of a plain value", in: "Parse") }
    return try clauses(for: conditions, on: key) + outside([])
  }

  private static func testsScalar(_ condition: Condition) -> Bool {
    switch condition {
    case .compare(.notEqual, _, _): false
    case .equals(let value), .compare(_, let value, _): value.arrayValue == nil
    case .matches: true
    case .oneOf(let members): members.allSatisfy { testsScalar($0.condition) }
    default: false
    }
  }

  // MARK: Shapes

  private static func geoOperator(_ condition: Condition) throws(QueryError) -> Value {
    func geoPoints(_ points: [PlanarPoint]) throws(QueryError) -> Value {
      guard let coordinates = try? points.map(Coordinate.init) else {
        throw .inexpressible("a \(condition.constructName) that reaches past ±180 or ±90", in: "Parse")
      }
      return .array(coordinates.map(\.parseValue))
    }
    switch condition {
    case .within(.box(let a, let b)): return ["$within": ["$box": try geoPoints([a, b])]]
    case .within(.polygon(let points)): return ["$geoWithin": ["$polygon": try geoPoints(points)]]
    case .within(.circle(let circle)):
      let radius = circle.radius.radians.isFinite ? circle.radius.radians : .pi
      return ["$geoWithin": ["$centerSphere": [circle.center.parseValue, .double(radius)]]]
    case .intersects(let geometry):
      if let point = geometry.singlePoint { return ["$geoIntersects": ["$point": point.parseValue]] }
    default: break
    }
    throw .inexpressible(
      condition.constructName, in: "Parse",
      hint: "its shapes are $box, the flat $polygon, $centerSphere and a point")
  }
}
