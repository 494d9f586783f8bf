/// Two or more points joined by arcs, with an index of the arcs. No point equals the one before it.
struct Polyline {
  let vertices: [Vector]
  let bands: Bands?
  private let edgeTree: BoxTree

  init(_ vertices: [Vector]) {
    self.vertices = vertices
    bands = Bands(of: vertices)
    edgeTree = BoxTree(count: vertices.count - 1) { Arc(start: vertices[$0], end: vertices[$0 + 1]).bounds }
  }

  var bounds: Box { edgeTree.bounds }

  var edgeIndices: Range<Int> { 0..<vertices.count - 1 }

  @inline(__always)
  func edge(_ index: Int) -> Arc { Arc(start: vertices[index], end: vertices[index &+ 1]) }

  /// Whether `test` holds for the index of some edge that may reach `box`.
  @inline(__always)
  func hasEdge(near box: Box, where test: (Int) -> Bool) -> Bool {
    edgeTree.hasItem(overlapping: box, where: test)
  }

  /// The same for the edges that may meet `arc`.
  @inline(__always)
  func hasEdge(near arc: Arc, where test: (Int) -> Bool) -> Bool {
    let box = CoarseBox(arc.bounds)
    return edgeTree.hasItem(
      selecting: { group in
        let lanes = group.lanes(overlapping: box)
        guard let bands, !group.holdsItems else { return lanes }
        return lanes.keeping { !bands.band(under: $0, of: group).excludes(arc) }
      }, where: test)
  }

  /// How many steps for each edge a search of the boxes may take, before an ``EdgePartition`` takes over.
  private static var stepsPerEdge: Int { 40 }

  /// Whether `test` holds for two edges that may cross or share a vertex, the lower index first. A pair may be
  /// tried again.
  @inline(__always)
  func hasEdgePair(where test: (Int, Int) -> Bool) -> Bool {
    var allowance = Self.stepsPerEdge * vertices.count
    let isFound = edgeTree.hasOverlappingPair(
      narrowing: { lanes in
        allowance &-= 1 &+ lanes.bits.nonzeroBitCount / 2
        return allowance > 0 ? lanes : LaneSet(bits: 0)
      }, where: test)
    guard !isFound, allowance <= 0 else { return isFound }
    var partition = EdgePartition(margin: 1e-13)
    partition.add(self) { $0 }
    return partition.hasPair(where: test)
  }

  /// Whether `test` holds for an edge of this line and an edge of `other` that may touch it. A pair may be tried
  /// again.
  func hasEdgePair(with other: Polyline, where test: (Int, Int) -> Bool) -> Bool {
    var (allowance, poller) = (Self.stepsPerEdge * (vertices.count + other.vertices.count), DeadlinePoller())
    let isFound = hasEdge(near: other.bounds) { mine in
      let box = CoarseBox(edge(mine).bounds)
      return other.edgeTree.hasItem { group in
        guard allowance > 0, !poller.isOverBudget() else { return LaneSet(bits: 0) }
        let lanes = group.lanes(overlapping: box)
        allowance &-= 1 &+ lanes.bits.nonzeroBitCount / 2
        return lanes
      } where: {
        test(mine, $0)
      }
    }
    guard !isFound, allowance <= 0 else { return isFound }
    var partition = EdgePartition(margin: 2 * Vector.tolerance)
    partition.add(self) { _ in 0 }
    partition.add(other) { _ in 1 }
    return partition.hasPair { test($0, $1 - edgeIndices.count) }
  }

  func touches(_ point: Vector) -> Bool { hasEdge(near: Box(point, point)) { edge($0).touches(point) } }

  func meets(_ other: Polyline) -> Bool {
    hasEdgePair(with: other) { edge($0).sharesEnd(with: other.edge($1)) || edge($0).crosses(other.edge($1)) }
  }

  /// The angle from `point` to the nearest point of the line.
  func distance(to point: Vector) -> Double {
    var nearest = Double.infinity
    edgeTree.visitNearestFirst(from: point, within: .infinity) { index in
      nearest = min(nearest, edge(index).distance(to: point))
      return Vector.chordSquared(spanning: nearest + Vector.tolerance)
    }
    return nearest
  }
}
