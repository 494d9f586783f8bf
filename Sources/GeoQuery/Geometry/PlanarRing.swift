/// A flat `$polygon`, prepared for testing. It has no tolerance, and rounds exactly as MongoDB does.
final class PlanarRing: Sendable {
  /// The last repeats the first.
  private let vertices: [PlanarPoint]
  /// MongoDB's ray runs east, so the tree has the axes exchanged.
  private let chains: BoxTree

  init(_ points: [PlanarPoint]) {
    let vertices = points + points.prefix(1)
    self.vertices = vertices
    chains = BoxTree(count: points.count) { index in
      let (a, b) = (vertices[index], vertices[index + 1])
      // The crossing point of an edge may round to just beyond its ends.
      let rounding = Vector(x: 0, y: max(abs(a.x), abs(b.x)) * 1e-14, z: 0)
      return Box(Vector(x: a.y, y: a.x, z: 0), Vector(x: b.y, y: b.x, z: 0)).padded(by: rounding)
    }
  }

  var bounds: Box {
    let (low, high) = (chains.bounds.low, chains.bounds.high)
    return Box(Vector(x: low.y, y: low.x, z: 0), Vector(x: high.y, y: high.x, z: 0))
  }

  func strips(forTesting count: Int) -> PolygonStrips? {
    guard PolygonStrips.isWorthMaking(edges: vertices.count, points: count) else { return nil }
    let size = vertices.reduce(0) { max($0, abs($1.x), abs($1.y)) }
    return PolygonStrips(vertices.map { Vector(flat: $0) }, seenThrough: .plane, slack: size * 1e-13)
  }

  func contains(_ point: PlanarPoint) -> Bool {
    let (x, y) = (point.x, point.y)
    let placement = chains.castRay(fromX: y, y: x) { vertex in
      vertices[vertex].y < y
    } meeting: { index, straddles in
      let (a, b) = (vertices[index], vertices[index &+ 1])
      let isBetween = min(a.x, b.x) <= x && x <= max(a.x, b.x) && min(a.y, b.y) <= y && y <= max(a.y, b.y)
      if isBetween, a.x == b.x || a.y == b.y || point == a || point == b { return .touch }
      guard straddles, x <= max(a.x, b.x) else { return .miss }
      return a.x == b.x || x <= (y - a.y) * (b.x - a.x) / (b.y - a.y) + a.x ? .cross : .miss
    }
    return placement != .outside
  }
}
