/// The locations of some rows at one path, as they were at one version. It never changes.
///
/// A row with a single point is an entry in flat arrays. Any other row is one ``Site``. So no row is found twice.
final class IndexSegment: Sendable {
  /// A row with a line, a polygon, or several locations.
  struct Site {
    let row: Int
    let spots: [PreparedLocation]
    let bounds: Box
  }

  private static var leafSize: Int { 16 }

  /// The versions whose changes it holds. The first segment starts at 0.
  let versions: ClosedRange<Int>
  /// In the order of a Hilbert curve.
  private let points: [Vector]
  private let pointRows: [UInt32]
  /// Each item is ``leafSize`` neighbouring points.
  private let leaves: BoxTree
  private let sites: BoxedItems<Site>

  init(
    _ selected: some Sequence<Int>, of rows: Rows, versions: ClosedRange<Int>, path: CompiledPath,
    space: Space
  ) {
    var (positions, positionRows, sites) = ([PlanarPoint](), [UInt32](), [Site]())
    positions.reserveCapacity(selected.underestimatedCount)
    positionRows.reserveCapacity(selected.underestimatedCount)
    for row in selected where rows.isPresent(row) {
      let document = rows.documents[row].packed
      var only: PlanarPoint?
      let isSite = path.hasLocation(in: document) { location in
        guard case .point(let point) = location, only == nil else { return true }
        if space == .plane || point.isOnEarth { only = point }
        return false
      }
      if isSite {
        var spots: [PreparedLocation] = []
        path.forEachLocation(in: document) {
          if let spot = PreparedLocation($0, in: space) { spots.append(spot) }
        }
        if !spots.isEmpty {
          sites.append(Site(row: row, spots: spots, bounds: spots.reduce(.empty) { $0.union($1.bounds) }))
        }
      } else if let only {
        positions.append(only)
        positionRows.append(UInt32(row))
      }
    }
    let order = HilbertOrder.indices(of: positions)
    // Gathering first keeps the loads independent of the trigonometry, so that their cache misses overlap.
    var points = order.map { Vector(flat: positions[Int($0)]) }
    if space == .sphere {
      for index in points.indices {
        points[index] = Vector(PlanarPoint(x: points[index].x, y: points[index].y))
      }
    }
    self.points = points
    pointRows = order.map { positionRows[Int($0)] }
    leaves = BoxTree(count: (points.count + Self.leafSize - 1) / Self.leafSize) { leaf in
      points[Self.entries(of: leaf, among: points.count)].reduce(.empty) { $0.union(Box(low: $1, high: $1)) }
    }
    self.sites = BoxedItems(sites, bounds: \.bounds)
    self.versions = versions
  }

  @inline(__always)
  private static func entries(of leaf: Int, among count: Int) -> Range<Int> {
    leaf * leafSize..<min((leaf + 1) * leafSize, count)
  }

  /// Appends the rows that had a location that passes `test`, in no order.
  func appendRows(passing test: GeoTest, to found: inout [UInt32]) {
    var candidates: [Int] = []
    candidates.reserveCapacity(64)
    let region = BoxFilter(test)
    _ = leaves.hasItem(selecting: region.lanes) { leaf in
      candidates.append(leaf)
      return false
    }
    // A circle's test is so short that choosing it for each point would cost as much again.
    if let cap = test.cap {
      appendPoints(of: candidates, to: &found) { cap.contains($0) }
    } else {
      appendPoints(of: candidates, to: &found) { test.accepts(point: $0) }
    }
    _ = sites.tree.hasItem(selecting: region.lanes) { index in
      if sites.items[index].spots.contains(where: test.accepts) {
        found.append(UInt32(sites.items[index].row))
      }
      return false
    }
  }

  @inline(__always)
  private func appendPoints(of leaves: [Int], to found: inout [UInt32], if accepts: (Vector) -> Bool) {
    var count = found.count
    found += repeatElement(0, count: leaves.count * Self.leafSize)
    found.withUnsafeMutableBufferPointer { found in
      for leaf in leaves {
        // Each row is written, and kept by moving on: there is no branch to mispredict.
        for entry in Self.entries(of: leaf, among: points.count) {
          found[count] = pointRows[entry]
          count &+= accepts(points[entry]) ? 1 : 0
        }
      }
    }
    found.removeLast(found.count - count)
  }

  /// Offers `nearest` every row that could be among its best.
  @inline(__always)
  func offerRows(to nearest: inout NearestRows, if isWanted: (Int) throws(QueryError) -> Bool)
    throws(QueryError)
  {
    let near = nearest.test
    try leaves.visitNearestFirst(from: near.center, within: nearest.reachSquared) { leaf throws(QueryError) in
      let entries = Self.entries(of: leaf, among: points.count)
      func isInReach(_ entry: Int) -> Bool {
        (points[entry] - near.center).lengthSquared <= nearest.reachSquared
      }
      // A first pass with no branches lets all of the leaf's cache lines load at once.
      var inReach = LaneSet(bits: 0)
      for entry in entries { inReach.bits |= (isInReach(entry) ? 1 : 0) &<< (entry &- entries.lowerBound) }
      for offset in inReach where isInReach(entries.lowerBound + offset) {
        let entry = entries.lowerBound + offset
        try nearest.offer(
          Hit(distance: near.distance(to: .point(points[entry])), row: Int(pointRows[entry])), if: isWanted)
      }
      return nearest.reachSquared
    }
    try sites.tree.visitNearestFirst(from: near.center, within: nearest.reachSquared) {
      index throws(QueryError) in
      let distance = sites.items[index].spots.reduce(.infinity) { min($0, near.distance(to: $1)) }
      try nearest.offer(Hit(distance: distance, row: sites.items[index].row), if: isWanted)
      return nearest.reachSquared
    }
  }
}

/// Picks the boxes that could hold something that passes a test.
private struct BoxFilter {
  private let box: CoarseBox
  private let reachSquared: Lanes

  init(_ test: GeoTest) {
    if let cap = test.cap {
      box = CoarseBox(Box(cap.center, cap.center))
      reachSquared = Lanes(repeating: BoxTree.coarse(cap.chordSquared))
    } else {
      (box, reachSquared) = (CoarseBox(test.bounds), .zero)
    }
  }

  @inline(__always)
  func lanes(of group: borrowing BoxGroup) -> LaneSet {
    group.distancesSquared(to: box).lanes(atMost: reachSquared)
  }
}
