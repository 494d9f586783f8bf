// From a node that a user built to the tree, with the checks that a reader would make.

extension Filter {
  /// With no path, it tests an array's element itself.
  init(_ condition: Condition, at path: FieldPath?) {
    do throws(QueryError) {
      self.init(root: try FilterNode(condition, at: path))
    } catch {
      self.init(builderError: error)
    }
  }
}

extension FilterNode {
  fileprivate init(_ condition: Filter.Condition, at path: FieldPath?) throws(QueryError) {
    let checked: Condition
    switch condition {
    case .compare(let comparison, let value):
      try value.requireShallow()
      if case .regularExpression = value, comparison != .equal {
        throw QueryError(
          .invalidQuery, "only == can compare with a regular expression", hint: "use matches(pattern:)")
      }
      checked = comparison == .equal ? .equals(value) : .compare(comparison, value)
    case .oneOf(let values):
      try Value.array(values).requireShallow()
      self.init(path, listing: values, as: Condition.oneOf, orEqualitiesJoinedBy: FilterNode.or)
      return
    case .text(let match): checked = .matches(try TextPattern(match))
    case .pattern(let source, let options): checked = .matches(try TextPattern(source, options: options))
    case .exists: checked = .exists(true)
    case .size(let count): checked = count < 0 ? .oneOf([]) : .size(count)
    case .type(let names): checked = names.isEmpty ? .oneOf([]) : .type(names)
    case .modulo(let divisor, let remainder):
      guard divisor != 0 else { throw QueryError(.invalidQuery, "a divisor cannot be 0") }
      checked = .modulo(divisor: divisor, remainder: remainder)
    case .bits(let test, let positions):
      guard positions.allSatisfy({ (0...Int(Int32.max)).contains($0) }) else {
        throw QueryError(.invalidQuery, "a bit position must be zero or more, and fit 32 bits")
      }
      checked = .bits(test, positions: positions)
    case .element(let element): checked = .element(try element.root().asElementTest())
    case .within(let shape):
      try shape.check()
      checked = .within(shape)
    case .intersects(let geometry): checked = .intersects(geometry)
    }
    self = .test([checked], at: path)
  }

  static func test(_ conditions: [Condition], at path: FieldPath?) -> FilterNode {
    path.map { .field($0, conditions) } ?? .itself(conditions)
  }

  /// A list of values, or their equalities where MongoDB would not read one of them as data in a list.
  init(
    _ path: FieldPath?, listing values: [Value], as list: ([Member]) -> Condition,
    orEqualitiesJoinedBy junction: ([FilterNode]) -> FilterNode
  ) {
    self =
      values.contains(where: \.needsExplicitEquality)
      ? junction(values.map { .test([.equals($0)], at: path) })
      : .test([list(values.map(Member.value))], at: path)
  }

  init(_ path: FieldPath, isOneOf values: [Value]) {
    self.init(path, listing: values, as: Condition.oneOf, orEqualitiesJoinedBy: FilterNode.or)
  }

  var testsElementItself: Bool {
    if case .itself = self { true } else { operands?.contains(where: \.testsElementItself) == true }
  }

  private func asElementTest() throws(QueryError) -> FilterNode {
    guard expressions.isEmpty else { throw .expressionInElement }
    return testsElementItself ? .itself(try elementConditions()) : replacingNearPlace(with: .always)
  }

  /// The conditions that together mean the same as this test of an element itself.
  private func elementConditions() throws(QueryError) -> [Condition] {
    switch self {
    case .itself(let conditions): return conditions
    case .field(let path, _):
      throw QueryError(
        .unsupported, "one test cannot read both an element itself and its field \(path.text.quoted)")
    case .expression: throw .expressionInElement
    case .nearPlace: return [.noneOf([])]
    case .and(let nodes, _):
      return nodes.isEmpty ? [.noneOf([])] : Array(try Self.elementConditions(of: nodes).joined())
    case .or(let nodes):
      let branches = try Self.elementConditions(of: nodes)
      let lists = branches.compactMap { $0.count == 1 ? $0[0].members : nil }
      if lists.count == branches.count { return [.oneOf(Array(lists.joined()))] }
      return branches.count == 1 ? branches[0] : [.not(branches.map(Condition.not))]
    case .nor(let nodes): return [.not(try FilterNode.or(nodes).elementConditions())]
    }
  }

  private static func elementConditions(of nodes: [FilterNode]) throws(QueryError) -> [[Condition]] {
    try nodes.map { node throws(QueryError) in try node.elementConditions() }
  }
}

extension Condition {
  /// The list under `$in` that means the same, if there is one.
  fileprivate var members: [Member]? {
    if case .oneOf(let members) = self { return members }
    if case .matches(let pattern) = self { return [.pattern(pattern)] }
    if case .equals(let value) = self, !value.needsExplicitEquality { return [.value(value)] }
    return nil
  }
}

extension GeoShape {
  fileprivate func check() throws(QueryError) {
    switch self {
    case .box(let a, let b): for corner in [a, b] { try corner.requireFinite() }
    case .polygon(let points):
      try Self.requirePolygon(pointCount: points.count)
      for point in points { try point.requireFinite() }
    case .disc(let center, let radius):
      try center.requireFinite()
      try Distance.radians(radius).requireNonNegative("a radius")
    case .circle: break
    case .geometry(let geometry):
      guard geometry.canContain else {
        throw QueryError(.invalidGeometry, "nothing is within a point or a line", hint: "use intersects(_:)")
      }
    }
  }
}

extension PlanarPoint {
  func requireFinite() throws(QueryError) {
    guard x.isFinite, y.isFinite else {
      throw QueryError(.invalidGeometry, "a point needs two finite numbers")
    }
  }
}

extension QueryError {
  static var expressionInElement: QueryError {
    QueryError(
      .invalidQuery, "$expr cannot stand inside $elemMatch",
      hint: "put it at the top, and test the array with $filter")
  }
}
