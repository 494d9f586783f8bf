/// Rebuilds a filter in the same form, with other paths or other conditions.
struct FilterRewriter {
  /// Gives the new form of a place's last segment.
  var path: (FieldPlace) throws(QueryError) -> FieldPath = { $0.path }
  /// Gives the new form of a condition that is no group.
  var leaf: (Condition) throws(QueryError) -> Condition = { $0 }
  var expression: (QueryExpression) throws(QueryError) -> QueryExpression = { $0 }

  func rewrite(_ node: FilterNode, inside outer: [FieldPath] = []) throws(QueryError) -> FilterNode {
    switch node {
    case .field(let field, let conditions):
      let place = FieldPlace(field, inside: outer)
      return .field(try path(place), try rewrite(conditions, at: place))
    case .itself(let conditions):
      guard let array = FieldPlace(elementsOf: outer) else { return node }
      return .itself(try rewrite(conditions, at: array))
    case .nearPlace: return node
    case .expression(let test): return .expression(try expression(test))
    case .and(let nodes, let spelling): return .and(try rewrite(nodes, inside: outer), spelling)
    case .or(let nodes): return .or(try rewrite(nodes, inside: outer))
    case .nor(let nodes): return .nor(try rewrite(nodes, inside: outer))
    }
  }

  private func rewrite(_ nodes: [FilterNode], inside outer: [FieldPath]) throws(QueryError) -> [FilterNode] {
    var rewritten: [FilterNode] = []
    for node in nodes { rewritten.append(try rewrite(node, inside: outer)) }
    return rewritten
  }

  private func rewrite(_ conditions: [Condition], at place: FieldPlace) throws(QueryError) -> [Condition] {
    var rewritten: [Condition] = []
    for condition in conditions {
      if case .not(let inner) = condition {
        rewritten.append(.not(try rewrite(inner, at: place)))
      } else if case .element(let test) = condition {
        rewritten.append(.element(try rewrite(test, inside: place.segments)))
      } else if case .allElements(let tests) = condition {
        rewritten.append(.allElements(try rewrite(tests, inside: place.segments)))
      } else {
        rewritten.append(try leaf(condition))
      }
    }
    return rewritten
  }
}
