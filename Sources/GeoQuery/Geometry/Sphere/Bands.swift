/// For each run of edges that a ``BoxTree`` groups, a band about a great circle that contains the run.
///
/// Long diagonal edges close together, as in a comb or a star, have axis-aligned boxes that nearly all overlap. Their
/// bands are still thin.
struct Bands {
  /// It contains the whole convex hull of its run's vertices, and all that touches that.
  struct Band {
    private var normal = Vector(x: 0, y: 0, z: 0)
    private var (low, high) = (-Double.infinity, Double.infinity)
    /// No vertex is further from the first than this, as a squared chord.
    private(set) var reachSquared = 0.0

    fileprivate init(_ run: ArraySlice<Vector>) {
      let first = run[run.startIndex]
      var furthest = first
      for vertex in run where (vertex - first).lengthSquared > reachSquared {
        (furthest, reachSquared) = (vertex, (vertex - first).lengthSquared)
      }
      guard reachSquared > 1e-24, reachSquared <= 1 else { return }
      normal = Arc(start: first, end: furthest).normal.normalized
      (low, high) = (0, 0)
      for vertex in run { (low, high) = (min(low, normal.dot(vertex)), max(high, normal.dot(vertex))) }
      // Within 60° of one point, the hull on the sphere is at most twice as far out as the flat one.
      (low, high) = (2 * low - 4 * Vector.tolerance, 2 * high + 4 * Vector.tolerance)
    }

    /// Whether all of `arc` lies to one side.
    @inline(__always)
    func excludes(_ arc: Arc) -> Bool {
      let (a, b) = (normal.dot(arc.start), normal.dot(arc.end))
      return min(a, b) > high || max(a, b) < low
    }
  }

  /// Runs of 8 edges, then of 64, and so on.
  private var levels: [[Band]] = []

  /// Returns `nil` for a line so short that its boxes are enough.
  init?(of vertices: [Vector]) {
    let edgeCount = vertices.count - 1
    guard edgeCount > 512 else { return nil }
    for length in sequence(first: 8, next: { $0 * 8 }).prefix(while: { $0 < edgeCount }) {
      levels.append(
        stride(from: 0, to: edgeCount, by: length).map { Band(vertices[$0...min($0 + length, edgeCount)]) })
    }
  }

  /// The band of the edges under one lane of a group that is not at the lowest level.
  @inline(__always)
  func band(under lane: Int, of group: borrowing BoxGroup) -> Band {
    levels[Int(group.spanShift) / 3 &- 1][group.firstItem(under: lane) &>> Int(group.spanShift)]
  }
}
