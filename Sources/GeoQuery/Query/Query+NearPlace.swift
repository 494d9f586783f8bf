extension Query {
  /// The filter with a ``FilterNode/nearPlace`` for near: where it was written, or else at the front.
  package var rootWithNearPlaced: FilterNode {
    guard near != nil, !root.holdsNearPlace else { return root }
    return .and([.nearPlace] + root.conjuncts)
  }

  /// The filter with near as a circle of the same bounds, which selects the same points in no order.
  package var rootWithNearAsShape: FilterNode {
    guard let near else { return root }
    return rootWithNearPlaced.replacingNearPlace(with: near.asShape)
  }

  /// The query to count. Parse's `count` treats near as a circle, which must contain all of a line or polygon.
  public var forCounting: Query {
    guard wantsCount, near != nil else { return self }
    var query = self
    (query.root, query.near) = (rootWithNearAsShape, nil)
    return query
  }
}

extension FilterNode {
  var holdsNearPlace: Bool { self == .nearPlace || operands?.contains(where: \.holdsNearPlace) == true }

  func replacingNearPlace(with node: FilterNode) -> FilterNode {
    switch self {
    case .nearPlace: node
    case .and(let nodes, let spelling): .and(nodes.map { $0.replacingNearPlace(with: node) }, spelling)
    case .or(let nodes): .or(nodes.map { $0.replacingNearPlace(with: node) })
    case .nor(let nodes): .nor(nodes.map { $0.replacingNearPlace(with: node) })
    case .field, .itself, .expression: self
    }
  }
}

extension Near {
  fileprivate var asShape: FilterNode {
    let (outer, inner): (GeoShape, GeoShape?)
    switch measure {
    case .planar(let center, let min, let max):
      outer = .disc(center: center, radius: max ?? .infinity)
      inner = min.flatMap { $0 > 0 ? .disc(center: center, radius: $0.nextDown) : nil }
    case .spherical(let center, let min, let max):
      outer = .circle(Circle(center: center, checkedRadius: max ?? .radians(.pi)))
      inner = min.flatMap { $0.value > 0 ? .circle(Circle(center: center, checkedRadius: $0)) : nil }
    }
    return .field(path, [.within(outer)] + (inner.map { [.not([.within($0)])] } ?? []))
  }
}
