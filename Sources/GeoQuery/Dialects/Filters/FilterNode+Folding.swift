// The server folds away what is always true or false before it checks near's position.
extension FilterNode {
  /// The same test, as ``always``, as ``never``, or else with neither of them under its AND, OR and NOR.
  var folded: FilterNode {
    switch self {
    case .nearPlace, .expression: return self
    case .field(_, let conditions), .itself(let conditions):
      return conditions.constant.map { $0 ? .always : .never } ?? self
    case .and(let nodes, _):
      let rest = nodes.map(\.folded).filter { $0 != .always }
      return rest.contains(.never) ? .never : .conjunction(of: rest)
    case .or(let nodes):
      let rest = nodes.map(\.folded).filter { $0 != .never }
      return rest.contains(.always) ? .always : .disjunction(of: rest)
    case .nor(let nodes):
      let either = FilterNode.or(nodes).folded
      return either == .always ? .never : either == .never ? .always : .nor([either])
    }
  }

  /// Whether near stands under OR or NOR.
  var holdsMisplacedNear: Bool {
    guard case .and(let nodes, _) = self else { return self != .nearPlace && holdsNearPlace }
    return nodes.contains(where: \.holdsMisplacedNear)
  }
}

extension [Condition] {
  /// Their result, if it is the same for every document.
  fileprivate var constant: Bool? {
    let results: [Bool?] = map { condition in
      if case .not(let inner) = condition { return inner.constant.map(!) }
      if case .element(let inner) = condition, inner.folded == .never { return false }
      return condition == .noneOf([]) ? true : [.oneOf([]), .allOf([])].contains(condition) ? false : nil
    }
    return results.contains(false) ? false : results.contains(nil) ? nil : true
  }
}
