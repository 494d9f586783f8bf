/// Turns the tree of a filter into a ``Matcher``.
struct MatcherCompiler {
  let budget: Budget?

  /// The client's filter and the policy's `require`.
  ///
  /// Errors and timing must not reveal the contents of a document that `require` hides. So `require` is tested first,
  /// and a document on which one of its patterns hits a limit is hidden.
  func compile(_ query: Query) throws(QueryError) -> Matcher {
    guard let requirements = query.policy?.requirements, !requirements.isEmpty else {
      return try compile(query.root)
    }
    let required = try compile(.and(requirements))
    let parts = (required.conjuncts ?? [required]).map { $0.canFail ? Matcher(.failingClosed($0)) : $0 }
    return .all(parts + [try compile(query.clientFilter)])
  }

  func compile(_ node: FilterNode) throws(QueryError) -> Matcher {
    switch node {
    case .field(let path, let conditions): try compile(conditions, at: CompiledPath(path))
    case .itself(let conditions): try compile(conditions, at: nil)
    case .nearPlace: .all([])
    case .expression(let test): try compile(test.folded())
    case .and(let nodes, _) where nodes.isEmpty: .all([])
    case .and(let nodes, _): nodes.count == 1 ? try compile(nodes[0]) : .all(try nodes.map(compile))
    case .or(let nodes): .any(try Self.listing(nodes).map(compile))
    case .nor(let nodes): Matcher(.not(.any(try Self.listing(nodes).map(compile))))
    }
  }

  /// Each equality with a constant is first tested as a plain condition, which an index can answer.
  private func compile(_ test: QueryExpression) throws(QueryError) -> Matcher {
    var parts: [Matcher] = []
    for equality in test.equalities {
      guard let values = equality.operand.constantValue.flatMap(equality.members) else { continue }
      parts.append(try compile(FilterNode(equality.path, isOneOf: values)))
    }
    return .all(parts + [Matcher(.expression(test))])
  }

  /// The same alternatives, with each run of equalities and patterns on one path merged into one `$in`.
  private static func listing(_ nodes: [FilterNode]) -> [FilterNode] {
    var (listed, rest) = ([FilterNode](), nodes[...])
    while let first = rest.first {
      let path = first.list?.path
      let run = rest.prefix { path != nil && $0.list?.path == path }
      if run.count > 1, let path {
        listed.append(.field(path, [.oneOf(run.flatMap { $0.list?.members ?? [] })]))
      } else {
        listed.append(first)
      }
      rest = rest.dropFirst(max(run.count, 1))
    }
    return listed
  }

  private func compile(_ conditions: [Condition], at path: CompiledPath?) throws(QueryError) -> Matcher {
    if conditions.count == 1 { return try compile(conditions[0], at: path) }
    return .all(try conditions.map { condition throws(QueryError) in try compile(condition, at: path) })
  }

  private func compile(_ test: FilterNode, at path: CompiledPath?) throws(QueryError) -> Matcher {
    let needsContainer = if case .itself = test { false } else { true }
    return Matcher(.value(path, ValueTest(.element(try compile(test), needsContainer: needsContainer))))
  }

  private func compile(_ condition: Condition, at path: CompiledPath?) throws(QueryError) -> Matcher {
    func holds(_ form: consuming ValueTest.Form) -> Matcher { Matcher(.value(path, ValueTest(form))) }
    func fails(_ form: consuming ValueTest.Form) -> Matcher { Matcher(.not(holds(form))) }
    switch condition {
    case .equals(let value): return holds(.compare(.equal, OwnedValue(value)))
    case .compare(.notEqual, let value, _): return fails(.compare(.equal, OwnedValue(value)))
    case .compare(let comparison, let value, _): return holds(.compare(comparison, OwnedValue(value)))
    case .oneOf(let members): return holds(try list(members))
    case .noneOf(let members): return fails(try list(members))
    case .allOf(let members):
      guard !members.isEmpty else { return .any([]) }
      return .all(try members.withoutRepeats.map { member throws(QueryError) in holds(try list([member])) })
    case .allElements(let tests):
      return .all(try tests.withoutRepeats.map { test throws(QueryError) in try compile(test, at: path) })
    case .element(let test): return try compile(test, at: path)
    case .not(let conditions): return Matcher(.not(try compile(conditions, at: path)))
    case .matches(let pattern): return holds(try list([.pattern(pattern)]))
    case .exists(let exists): return exists ? holds(.exists) : fails(.exists)
    case .size(let size): return holds(.size(size))
    case .type(let names): return holds(.kind(Set(names.flatMap(\.kinds))))
    case .modulo(let divisor, let remainder): return holds(.modulo(divisor: divisor, remainder: remainder))
    case .bits(let test, let positions): return holds(.bits(BitMask(test, positions: positions)))
    case .within(let shape): return Matcher(.location(path, GeoTest(within: shape)))
    case .intersects(let geometry): return Matcher(.location(path, GeoTest(intersecting: geometry)))
    }
  }

  /// A pattern also matches a stored pattern that is identical, so each is among the values too.
  private func list(_ members: [Member]) throws(QueryError) -> ValueTest.Form {
    var (values, patterns) = ([Value](), [TextPattern]())
    for member in members {
      switch member {
      case .value(let value): values.append(value)
      case .pattern(let pattern):
        values.append(.regularExpression(pattern: pattern.source, options: pattern.options))
        patterns.append(pattern)
      }
    }
    return .oneOf(ValueSet(values), try PatternSet(patterns, budget: budget))
  }
}

extension FilterNode {
  /// The path and the members, if this is equivalent to `path IN members`.
  fileprivate var list: (path: FieldPath, members: [Member])? {
    if case .and(let nodes, _) = self, nodes.count == 1 { return nodes[0].list }
    guard case .field(let path, let conditions) = self, conditions.count == 1 else { return nil }
    return switch conditions[0] {
    case .equals(let value), .compare(.equal, let value, _): (path, [.value(value)])
    case .matches(let pattern): (path, [.pattern(pattern)])
    case .oneOf(let members): (path, members)
    default: nil
    }
  }
}

extension TypeName {
  /// The deprecated types have none, since they are never read.
  fileprivate var kinds: [PackedValue.Kind] {
    switch self {
    case .double: [.double]
    case .string: [.string]
    case .object: [.document]
    case .array: [.array]
    case .binData: [.binary]
    case .objectId: [.objectID]
    case .bool: [.bool]
    case .date: [.date]
    case .null: [.null]
    case .regex: [.pattern]
    case .int: [.int32]
    case .timestamp: [.timestamp]
    case .long: [.int64]
    case .decimal: [.decimal]
    case .minKey: [.minKey]
    case .maxKey: [.maxKey]
    case .number: [.int32, .int64, .double, .decimal]
    case .undefined, .dbPointer, .javascript, .symbol, .javascriptWithScope: []
    }
  }
}
