extension FilterNode {
  /// The AND of `nodes`, or the only one.
  static func conjunction(of nodes: [FilterNode]) -> FilterNode { nodes.count == 1 ? nodes[0] : .and(nodes) }

  /// The OR of `nodes`, or the only one.
  static func disjunction(of nodes: [FilterNode]) -> FilterNode { nodes.count == 1 ? nodes[0] : .or(nodes) }

  /// The test that passes exactly when this one fails. An ordering is negated in place, with `$not`.
  var complement: FilterNode {
    switch self {
    case .nor(let nodes): return .disjunction(of: nodes)
    case .field(let path, let conditions):
      if conditions.count == 1, case .not(let inner) = conditions[0] { return .field(path, inner) }
      if conditions.count == 1, case .compare(let comparison, _, _) = conditions[0], comparison.isOrdering {
        return .field(path, [.not(conditions)])
      }
      return .nor([self])
    case .and, .or, .itself, .nearPlace, .expression: return .nor([self])
    }
  }
}

extension Comparison {
  var isOrdering: Bool { self != .equal && self != .notEqual }

  /// The comparison that holds with its operands exchanged.
  var mirrored: Comparison {
    switch self {
    case .equal, .notEqual: self
    case .less: .greater
    case .lessOrEqual: .greaterOrEqual
    case .greater: .less
    case .greaterOrEqual: .lessOrEqual
    }
  }
}
