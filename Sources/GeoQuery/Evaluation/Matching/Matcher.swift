/// A filter compiled for testing packed values: paths are split, operands packed, shapes indexed.
///
/// One tree serves both whole documents and, under `$elemMatch`, single values.
final class Matcher: Sendable {
  /// Not copyable, so that a `switch` borrows its contents and costs no reference counting.
  enum Form: ~Copyable {
    case all([Matcher])
    case any([Matcher])
    case not(Matcher)
    /// The test holds at the end of the path; with no path, for the value itself.
    case value(CompiledPath?, ValueTest)
    /// A location at the end of the path passes; with no path, the value itself is one that does.
    case location(FieldPath?, CompiledPath?, GeoTest)
  }

  let form: Form

  init(_ form: consuming Form) { self.form = form }

  /// Whether every document passes, without a look at it.
  var isTrivial: Bool { conjuncts?.isEmpty == true }

  private var conjuncts: [Matcher]? {
    switch form {
    case .all(let parts): parts
    default: nil
    }
  }

  func matches(_ subject: PackedValue) throws(QueryError) -> Bool {
    switch form {
    case .all(let parts):
      for part in parts where try !part.matches(subject) { return false }
      return true
    case .any(let parts):
      for part in parts where try part.matches(subject) { return true }
      return false
    case .not(let part): return try !part.matches(subject)
    case .value(let path, let test): return try test.holds(at: path, in: subject)
    case .location(_, let path, let test): return test.holds(at: path, in: subject)
    }
  }

  /// Removes those that fail. One test runs over them all before the next, which keeps its branches predictable.
  func keepMatches(in candidates: inout [Rows.Fetched]) throws(QueryError) {
    if let conjuncts {
      for part in conjuncts { try part.keepMatches(in: &candidates) }
      return
    }
    var kept = 0
    for index in candidates.indices {
      let candidate = candidates[index]
      candidates[kept] = candidate
      kept &+= try matches(candidate.document) ? 1 : 0
    }
    candidates.removeLast(candidates.count - kept)
  }
}

extension Matcher {
  static func compile(_ node: FilterNode) throws(QueryError) -> Matcher {
    switch node {
    case .field(let path, let conditions): try compile(conditions, at: (path, CompiledPath(path)))
    case .and(let nodes, _): all(try nodes.map(compile))
    case .or(let nodes): any(try listingEqualities(nodes).map(compile))
    case .nor(let nodes): Matcher(.not(any(try listingEqualities(nodes).map(compile))))
    }
  }

  /// The same alternatives, with each run of equalities on one path as a list, which is searched and not walked.
  private static func listingEqualities(_ nodes: [FilterNode]) -> [FilterNode] {
    var (listed, rest) = ([FilterNode](), nodes[...])
    while let first = rest.first {
      let run = rest.prefix { $0.equality != nil && $0.equality?.path == first.equality?.path }
      if run.count > 1, let path = first.equality?.path {
        listed.append(.field(path, [.oneOf(run.compactMap(\.equality?.value).map(Member.value))]))
      } else {
        listed.append(first)
      }
      rest = rest.dropFirst(max(run.count, 1))
    }
    return listed
  }

  /// Nested conjunctions are flattened, so that the planner sees every part.
  static func all(_ parts: [Matcher]) -> Matcher {
    if parts.count == 1 { return parts[0] }
    let flat = parts.flatMap { $0.conjuncts ?? [$0] }
    return flat.count == 1 ? flat[0] : Matcher(.all(flat))
  }

  private static func any(_ parts: [Matcher]) -> Matcher {
    parts.count == 1 ? parts[0] : Matcher(.any(parts))
  }

  private typealias Place = (field: FieldPath, compiled: CompiledPath)?

  private static func compile(_ conditions: [Condition], at place: Place) throws(QueryError) -> Matcher {
    var parts: [Matcher] = []
    for condition in conditions {
      if case .not(let negated) = condition {
        parts.append(Matcher(.not(try compile(negated, at: place))))
      } else if case .element(let test) = condition {
        parts.append(try compile(test, at: place))
      } else {
        parts.append(try compile(condition, at: place))
      }
    }
    return all(parts)
  }

  private static func compile(_ test: ElementTest, at place: Place) throws(QueryError) -> Matcher {
    switch test {
    case .conditions(let conditions):
      Matcher(
        .value(place?.compiled, ValueTest(.element(try compile(conditions, at: nil), needsContainer: false))))
    case .filter(let node):
      Matcher(.value(place?.compiled, ValueTest(.element(try compile(node), needsContainer: true))))
    }
  }

  private static func compile(_ condition: Condition, at place: Place) throws(QueryError) -> Matcher {
    func holds(_ form: consuming ValueTest.Form) -> Matcher {
      Matcher(.value(place?.compiled, ValueTest(form)))
    }
    func fails(_ form: consuming ValueTest.Form) -> Matcher { Matcher(.not(holds(form))) }
    switch condition {
    case .equals(let value): return holds(.compare(.equal, OwnedValue(value)))
    case .compare(.notEqual, let value): return fails(.compare(.equal, OwnedValue(value)))
    case .compare(let comparison, let value): return holds(.compare(comparison, OwnedValue(value)))
    case .oneOf(let members): return holds(try .init(oneOf: members))
    case .noneOf(let members): return fails(try .init(oneOf: members))
    case .allOf(let members):
      guard !members.isEmpty else { return any([]) }
      return all(try members.map { member throws(QueryError) in holds(try .init(oneOf: [member])) })
    case .allElements(let tests):
      return all(try tests.map { test throws(QueryError) in try compile(test, at: place) })
    case .element, .not: return try compile([condition], at: place)
    case .matches(let pattern): return holds(try .init(oneOf: [.pattern(pattern)]))
    case .exists(let exists): return exists ? holds(.exists) : fails(.exists)
    case .size(let size): return holds(.size(size))
    case .type(let names): return holds(.kind(Set(names.flatMap(\.kinds))))
    case .modulo(let divisor, let remainder): return holds(.modulo(divisor: divisor, remainder: remainder))
    case .bits(let test, let positions): return holds(.bits(test, positions: positions))
    case .within(let shape): return Matcher(.location(place?.field, place?.compiled, GeoTest(within: shape)))
    case .intersects(let geometry):
      return Matcher(.location(place?.field, place?.compiled, GeoTest(intersecting: geometry)))
    }
  }
}

extension FilterNode {
  /// The two sides, if this is only `path == value`.
  fileprivate var equality: (path: FieldPath, value: Value)? {
    guard case .field(let path, let conditions) = self, conditions.count == 1 else { return nil }
    if case .equals(let value) = conditions[0] { return (path, value) }
    if case .compare(.equal, let value) = conditions[0] { return (path, value) }
    return nil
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
