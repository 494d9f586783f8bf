// The sizes that a policy bounds.

extension Distance {
  /// The length of a flat query's degree, taken at its longest.
  static var metersPerDegree: Double { Distance.radians(.pi / 180).meters }
}

extension Double {
  /// Whether this is above `bound` by more than a change of unit can round.
  func exceeds(_ bound: Double) -> Bool { self > bound * (1 + 1e-12) }
}

extension Near {
  var maxMetersAsWritten: Double? {
    switch measure {
    case .planar(_, _, let max): max.map { $0 * Distance.metersPerDegree }
    case .spherical(_, _, let max): max?.meters
    }
  }
}

extension FilterNode {
  /// The tests at any depth. An empty branch counts as one, since it takes as long to run.
  var conditionCount: Int {
    var count = 0
    switch self {
    case .nearPlace: break
    case .expression(let test): count = max(1, test.operatorCount)
    case .field(_, let conditions), .itself(let conditions):
      for condition in conditions { count += condition.conditionCount }
    case .and(let nodes, _), .or(let nodes), .nor(let nodes):
      for node in nodes { count += node.operands?.isEmpty == true ? 1 : node.conditionCount }
    }
    return count
  }
}

extension Condition {
  /// A list counts as one, or as the patterns in it that must each be run by themselves.
  fileprivate var conditionCount: Int {
    guard isGroup else {
      return max(
        1,
        patterns.count {
          !$0.isGenerated || $0.meaning?.position != .whole || $0.meaning?.ignoresAccents == true
        })
    }
    var count = 0
    for condition in negatedConditions { count += condition.conditionCount }
    for test in elementTests { count += max(1, test.conditionCount) }
    return count
  }

  var radiusMetersAsWritten: Double? {
    guard case .within(let shape) = self else { return nil }
    switch shape {
    case .circle(let circle): return circle.radius.meters
    case .disc(_, let degrees): return degrees * Distance.metersPerDegree
    case .box, .polygon, .geometry: return nil
    }
  }

  /// The point that closes a ring is no new vertex, so an outline counts the same in every dialect.
  var vertexCount: Int {
    func corners(_ ring: [PlanarPoint]) -> Int { ring.count - (ring.first == ring.last ? 1 : 0) }
    if case .within(.polygon(let ring)) = self { return corners(ring) }
    guard let geometry else { return 0 }
    return geometry.points.count + geometry.lines.reduce(0) { $0 + $1.count }
      + geometry.polygons.joined().reduce(0) { $0 + corners($1) }
  }
}
