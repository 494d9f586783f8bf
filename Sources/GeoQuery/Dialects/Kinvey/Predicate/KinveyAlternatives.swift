/// Spells a test of an array's element as an OR of ANDs.
struct KinveyAlternatives {
  /// Tests that one element must pass together.
  struct Branch {
    /// Those of the element itself.
    var conditions: [Condition] = []
    var fieldTests: [FilterNode] = []
  }

  /// How many more bytes of tests may be repeated.
  var allowance: Int

  mutating func branches(of node: FilterNode, isNegated: Bool) throws(QueryError) -> [Branch] {
    switch node {
    case .field(let path, let conditions):
      guard path == KinveyElements.itself else {
        return [Branch(fieldTests: [isNegated ? node.complement : node])]
      }
      return try branches(of: .itself(conditions), isNegated: isNegated)
    case .itself(let conditions): return [Branch(conditions: isNegated ? conditions.negated : conditions)]
    case .expression: throw .expressionInElement
    case .nearPlace: return try branches(of: .always, isNegated: isNegated)
    case .and(let nodes, _):
      return try branches(of: nodes, isNegated: isNegated, needsAll: !isNegated)
    case .or(let nodes): return try branches(of: nodes, isNegated: isNegated, needsAll: isNegated)
    case .nor(let nodes): return try branches(of: nodes, isNegated: !isNegated, needsAll: !isNegated)
    }
  }

  private mutating func branches(of nodes: [FilterNode], isNegated: Bool, needsAll: Bool) throws(QueryError)
    -> [Branch]
  {
    var result = needsAll ? [Branch()] : []
    for node in nodes {
      let next = try branches(of: node, isNegated: isNegated)
      if needsAll { try multiply(&result, by: next) } else { result += next }
    }
    return result
  }

  private mutating func multiply(_ branches: inout [Branch], by factors: [Branch]) throws(QueryError) {
    let count = branches.count
    guard count * factors.count <= 256 else {
      throw .noFilter(for: "a test of an element with more than 256 alternatives", hint: "use IN for lists")
    }
    if count > 1 { allowance -= (count - 1) * Self.size(of: factors) }
    if factors.count > 1 { allowance -= (factors.count - 1) * Self.size(of: branches) }
    guard allowance >= 0 else {
      throw QueryError(
        .limit, "the predicate's subqueries grow too large as their alternatives are spelt out",
        hint: "use IN for lists, or move an OR outside the SUBQUERY")
    }
    if factors.count != 1 { branches = factors.flatMap { _ in branches } }
    for index in branches.indices {
      branches[index].conditions += factors[index / count].conditions
      branches[index].fieldTests += factors[index / count].fieldTests
    }
  }

  /// Roughly the bytes that the tests take when they are written.
  private static func size(of branches: [Branch]) -> Int {
    let tests = FilterNode.and(branches.flatMap { $0.fieldTests + [.field(.id, $0.conditions)] })
    var size = 32 * tests.conditionCount
    tests.forEachCondition { place, condition in size += place.path.text.utf8.count + condition.operandSize }
    return size
  }
}

extension Condition {
  fileprivate var operandSize: Int {
    switch self {
    case .equals(let value), .compare(_, let value, _): value.withPacked(\.size)
    case .oneOf(let members), .noneOf(let members), .allOf(let members):
      members.reduce(0) { $0 + $1.condition.operandSize }
    case .matches(let pattern): 8 + pattern.source.utf8.count
    case .within, .intersects: 32 * vertexCount
    case .not, .element, .allElements, .exists, .size, .type, .modulo, .bits: 0
    }
  }
}
