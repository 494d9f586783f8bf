/// The area inside one ring and outside its holes, boundaries included.
final class SphericalPolygon: Sendable {
  let shell: Ring
  let holes: BoxedItems<Ring>

  init(shell: Ring, holes: [Ring] = []) {
    self.shell = shell
    self.holes = BoxedItems(holes, bounds: \.bounds)
  }

  var bounds: Box { shell.bounds }

  @inline(__always)
  func placement(of point: Vector) -> Placement {
    var placement = shell.placement(of: point)
    guard placement == .inside, !holes.items.isEmpty else { return placement }
    _ = holes.hasItem(overlapping: Box(point, point)) { hole in
      let inHole = hole.placement(of: point)
      if inHole != .outside { placement = inHole == .inside ? .outside : .boundary }
      return inHole != .outside
    }
    return placement
  }

  /// The angle from `point` to the nearest point of the area: 0 inside it.
  func distance(to point: Vector) -> Double {
    // Near has no tolerance, but a point on the boundary is at 0 either way.
    if placement(of: point) == .inside { return 0 }
    return holes.items.reduce(shell.outline.distance(to: point)) { min($0, $1.outline.distance(to: point)) }
  }

  func contains(_ line: Polyline) -> Bool { !hasStretch(of: line) { $0 == .outside } }

  func meets(_ line: Polyline) -> Bool {
    bounds.overlaps(line.bounds) && hasStretch(of: line) { $0 != .outside }
  }

  func contains(_ other: SphericalPolygon) -> Bool {
    !other.hasRing(near: other.bounds) { !contains($0.outline) } && !other.isEntered(byOutlineOf: self)
      && placement(of: other.shell.innerPoint) != .outside
  }

  /// Whether the two share some area. Sharing only an edge or a corner is not enough, as in MongoDB.
  func overlaps(_ other: SphericalPolygon) -> Bool {
    guard bounds.overlaps(other.bounds) else { return false }
    if isEntered(byOutlineOf: other) || other.isEntered(byOutlineOf: self) { return true }
    let probe = other.shell.innerPoint
    return placement(of: probe) == .inside && other.placement(of: probe) == .inside
  }

  private func isEntered(byOutlineOf other: SphericalPolygon) -> Bool {
    other.hasRing(near: bounds) { hasStretch(of: $0.outline) { $0 == .inside } }
  }

  private func hasRing(near box: Box, where test: (Ring) -> Bool) -> Bool {
    var poller = DeadlinePoller()
    return test(shell) || holes.hasItem(overlapping: box) { poller.isOverBudget(after: 16) || test($0) }
  }

  /// Splits `line` at the boundary, and returns whether `test` accepts the placement of some piece.
  private func hasStretch(of line: Polyline, where test: (Placement) -> Bool) -> Bool {
    var (touching, poller) = (Set<Int>(), DeadlinePoller())
    let isFound = hasRing(near: line.bounds) { ring in
      line.hasEdgePair(with: ring.outline) { index, side in
        guard line.edge(index).touches(ring.outline.edge(side)), touching.insert(index).inserted else {
          return false
        }
        return poller.isOverBudget(after: 64) || hasStretch(of: line.edge(index), where: test)
      }
    }
    // A run of edges that keeps clear of the boundary lies on one side of it, so only its first edge is tested.
    return isFound
      || ([-1] + touching).contains { before in
        guard line.edgeIndices.contains(before + 1), !touching.contains(before + 1) else { return false }
        return poller.isOverBudget(after: 64) || test(placement(of: line.edge(before + 1).midpoint))
      }
  }

  private func hasStretch(of edge: Arc, where test: (Placement) -> Bool) -> Bool {
    var from = edge.start
    for cut in cuts(along: edge) where !cut.touches(from) && !cut.touches(edge.end) {
      if test(placement(of: Arc(start: from, end: cut).midpoint)) { return true }
      from = cut
    }
    return test(placement(of: Arc(start: from, end: edge.end).midpoint))
  }

  /// The points at which the boundary meets `edge`, in order from its start.
  private func cuts(along edge: Arc) -> [Vector] {
    var cuts: [Vector] = []
    _ = hasRing(near: edge.bounds) { ring in
      ring.outline.hasEdge(near: edge) { index in
        let side = ring.outline.edge(index)
        if edge.touches(side.start) { cuts.append(side.start) }
        if edge.crosses(side) { cuts.append(edge.crossingPoint(with: side)) }
        return false
      }
    }
    return cuts.sorted { ($0 - edge.start).lengthSquared < ($1 - edge.start).lengthSquared }
  }
}
