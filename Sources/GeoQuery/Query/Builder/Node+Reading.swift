// From the tree as it was written to what it means.

extension Filter.Node {
  init(_ root: FilterNode) {
    switch root {
    case .field(let path, let conditions): self.init(conditions, at: path)
    case .itself(let conditions): self.init(conditions, at: nil)
    case .nearPlace: self = .all([])
    case .expression(let test): self = .expression(test)
    case .and(let nodes, _):
      let operands = nodes.filter { $0 != .nearPlace }
      self = operands.count == 1 ? Self(operands[0]) : .all(operands.map { Filter(root: $0) })
    case .or(let nodes): self = nodes.count == 1 ? Self(nodes[0]) : .any(nodes.map { Filter(root: $0) })
    case .nor(let nodes): self = .not(Filter(root: .disjunction(of: nodes)))
    }
  }

  private init(_ conditions: [Condition], at path: FieldPath?) {
    func test(_ condition: Filter.Condition) -> Self {
      path.map { .field($0, condition) } ?? .itself(condition)
    }
    func filter(_ conditions: [Condition]) -> Filter { Filter(root: .test(conditions, at: path)) }
    guard conditions.count == 1, let condition = conditions.first else {
      self = .all(conditions.map { filter([$0]) })
      return
    }
    switch condition {
    case .equals(let value): self = test(.compare(.equal, value))
    case .compare(let comparison, let value, _): self = test(.compare(comparison, value))
    case .oneOf(let members):
      let values = members.compactMap { if case .value(let value) = $0 { value } else { nil } }
      let patterns = condition.patterns.map { filter([.matches($0)]) }
      let list = values.isEmpty ? [] : [filter([.oneOf(values.map(Member.value))])]
      self = patterns.isEmpty ? test(.oneOf(values)) : .any(list + patterns)
    case .noneOf(let members): self = .not(filter([.oneOf(members)]))
    case .allOf(let members): self = members.isEmpty ? .any([]) : .all(members.map { filter([$0.condition]) })
    case .allElements(let tests): self = .all(tests.map { filter([.element($0)]) })
    case .element(let element): self = test(.element(Filter(root: element)))
    case .matches(let pattern):
      self = test(
        pattern.meaning.map(Filter.Condition.text) ?? .pattern(pattern.source, options: pattern.options))
    case .exists(let exists): self = exists ? test(.exists) : .not(filter([.exists(true)]))
    case .size(let count): self = test(.size(count))
    case .type(let names): self = test(.type(names))
    case .modulo(let divisor, let remainder): self = test(.modulo(divisor: divisor, remainder: remainder))
    case .bits(let bitTest, let positions): self = test(.bits(bitTest, positions: positions))
    case .not(let conditions): self = .not(filter(conditions))
    case .within(let shape): self = test(.within(shape))
    case .intersects(let geometry): self = test(.intersects(geometry))
    }
  }
}

extension Projection {
  /// What a projection does at one path. Later versions may add cases.
  @nonexhaustive public enum Rule: Sendable {
    /// The field is given.
    case include
    /// The field is left out.
    case exclude
    /// This value is given, whatever the document holds.
    case constant(Value)
    /// At most `count` elements of an array are given. A negative `start` counts from its end.
    case slice(start: Int, count: Int)
    /// Only the first element of an array that passes the filter is given, as in ``Filter/Condition/element(_:)``.
    case firstElement(Filter)
    /// The distance from the query's near point is given, in the unit that near was written in.
    case distance
  }

  /// The paths that it names, in the order written. `_id` is given unless it is excluded here.
  public var rules: [(path: FieldPath, rule: Rule)] {
    entries.compactMap { entry in
      switch entry.action {
      case .include: (entry.path, .include)
      case .exclude: (entry.path, .exclude)
      case .constant(let value): (entry.path, .constant(value))
      case .slice(let start, let count): (entry.path, .slice(start: start, count: count))
      case .firstMatch(let test): (entry.path, .firstElement(Filter(root: test)))
      case .distance: (entry.path, .distance)
      case .computed: nil  // Only a stage has one, and never a query.
      }
    }
  }
}
