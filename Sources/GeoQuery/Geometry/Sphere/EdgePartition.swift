/// Finds the edges that may meet, where bounding boxes overlap too much: long diagonal edges close together, as in a
/// star, a comb or a spiral.
///
/// It cuts the sphere in two along one of the edges, or across it, and each half again, until a cell has few pieces
/// of edge. Edges that do not cross take about n log n steps, however they lie.
struct EdgePartition {
  /// Part of the straight line between an edge's ends. Seen from the centre, it is part of the edge.
  private struct Piece {
    var start: Vector
    var end: Vector
    let edge: Int
  }

  private let margin: Double
  private var edges: [(arc: Arc, group: Int)] = []

  /// Edges that come within `margin` radians of each other may meet.
  init(margin: Double) { self.margin = margin }

  /// Edges are numbered in the order in which they are added. Those of one group are never paired.
  mutating func add(_ line: Polyline, group: (_ index: Int) -> Int) {
    edges += line.edgeIndices.lazy.map { (line.edge($0), group($0)) }
  }

  subscript(edge: Int) -> (arc: Arc, group: Int) { edges[edge] }

  /// Whether `test` holds for two edges that may meet, the lower number first. A pair may be tried again.
  func hasPair(where test: (Int, Int) -> Bool) -> Bool {
    var cells = [edges.indices.map { Piece(start: edges[$0].arc.start, end: edges[$0].arc.end, edge: $0) }]
    var (poller, draws) = (DeadlinePoller(), 0 as UInt64)
    while let cell = cells.popLast(), !poller.isOverBudget(after: cell.count) {
      guard cell.contains(where: { edges[$0.edge].group != edges[cell[0].edge].group }) else { continue }
      if cell.count > 12, let normal = cut(for: cell, draws: &draws) {
        cells += [normal, -normal].map { side in cell.compactMap { clip($0, to: side) } }
        continue
      }
      for (index, first) in cell.enumerated() where !poller.isOverBudget(after: cell.count) {
        for second in cell[(index + 1)...] where edges[first.edge].group != edges[second.edge].group {
          if test(first.edge, second.edge) { return true }
        }
      }
    }
    return false
  }

  /// The normal of the best of a few great circles, or `nil` if none leaves fewer pairs to try.
  private func cut(for cell: [Piece], draws: inout UInt64) -> Vector? {
    var best: (normal: Vector?, pairs: Double) = (nil, 0.98)
    for attempt in 0..<12 where best.pairs > (attempt < 4 ? 0.6 : 0.9) {
      draws += 1
      let piece = cell[Int(draws.mixed % UInt64(cell.count))]
      let along = edges[piece.edge].arc.normal
      let normal = (attempt.isMultiple(of: 2) ? along : along.cross(piece.start + piece.end)).normalized
      guard abs(normal.lengthSquared - 1) < 1e-6 else { continue }
      var (left, right) = (0.0, 0.0)
      for piece in cell {
        let (from, to) = (normal.dot(piece.start), normal.dot(piece.end))
        left += max(from, to) >= -margin ? 1 : 0
        right += min(from, to) <= margin ? 1 : 0
      }
      let pairs = (left * left + right * right) / (Double(cell.count) * Double(cell.count))
      if pairs < best.pairs { best = (normal, pairs) }
    }
    return best.normal
  }

  /// The part of `piece` on the side that `normal` points to, or within the margin of it.
  @inline(__always)
  private func clip(_ piece: Piece, to normal: Vector) -> Piece? {
    let (from, to) = (normal.dot(piece.start) + margin, normal.dot(piece.end) + margin)
    guard min(from, to) < 0 else { return piece }
    guard max(from, to) >= 0 else { return nil }
    var part = piece
    let crossing = piece.start + (piece.end - piece.start) * (from / (from - to))
    if from < 0 { part.start = crossing } else { part.end = crossing }
    return part
  }
}
