extension SpatialSegment {
  /// The points and sites of a segment whose boxes a shape reaches.
  struct Reach {
    private let segment: SpatialSegment
    /// Runs of points. Those that are known to pass need no test.
    private var runs: [(entries: Range<Int>, passes: Bool)] = []
    private var sites: [Int] = []
    private var pointCount = 0
    /// The number of their rows.
    private(set) var count = 0

    /// Boxes that lie wholly inside the shape's are not opened, so the cost follows the outline and not the area.
    init(of test: GeoTest, in segment: SpatialSegment) {
      self.segment = segment
      let filter = BoxFilter(test)
      if !segment.points.isEmpty { runs.reserveCapacity(48) }
      _ = segment.leaves.hasItem { group in
        let reached = filter.lanes(of: group)
        let enclosed = reached & filter.enclosedLanes(of: group)
        for lane in group.holdsItems ? reached : enclosed {
          let entries = segment.entries(
            ofLeaves: group.firstItem(under: lane), to: group.firstItem(under: lane &+ 1))
          runs.append((entries, filter.isCircle && enclosed.bits &>> lane & 1 == 1))
          pointCount &+= entries.count
        }
        return group.holdsItems ? LaneSet(bits: 0) : reached.subtracting(enclosed)
      } where: { _ in
        false
      }
      count = pointCount
      _ = segment.sites.tree.hasItem(selecting: filter.lanes) { index in
        sites.append(index)
        count += segment.sites.items[index].rows.count
        return false
      }
    }

    /// Appends the rows that had a location that passes `test`, in no order.
    func appendRows(passing test: GeoTest, to found: inout [UInt32], budget: Budget?) throws(QueryError) {
      // Each test has a loop of its own, since choosing it for each point would cost as much again.
      if let cap = test.cap {
        try appendPoints(to: &found, budget: nil) { cap.contains($0) }
      } else if let strips = test.strips(forTesting: pointCount) {
        try appendPoints(to: &found, budget: budget) { strips.contains($0) ?? test.accepts(.point($0)) }
      } else {
        try appendPoints(to: &found, budget: budget) { test.accepts(point: $0) }
      }
      for index in sites {
        let passes = try Budget.limiting(to: budget) {
          segment.sites.items[index].locations.contains(where: test.accepts)
        }
        if passes { found += segment.siteRows[segment.sites.items[index].rows] }
      }
    }

    @inline(__always)
    private func appendPoints(to found: inout [UInt32], budget: Budget?, if accepts: (Vector) -> Bool)
      throws(QueryError)
    {
      guard pointCount > 0 else { return }
      var count = found.count
      var isSpent = false
      found += repeatElement(0, count: pointCount)
      prefetch()
      found.withUnsafeMutableBufferPointer { found in
        segment.points.withUnsafeBufferPointer { points in
          segment.pointRows.withUnsafeBufferPointer { rows in
            for (entries, passes) in runs {
              // Each row is written, and kept by moving on: there is no branch to mispredict.
              for entry in entries {
                if let budget, entry & 255 == 0 { isSpent = budget.isSpent }
                if isSpent { return }
                found[count] = rows[entry]
                count &+= passes || accepts(points[entry]) ? 1 : 0
              }
            }
          }
        }
      }
      if isSpent { try budget?.check() }
      found.removeLast(found.count - count)
    }

    /// Loads the first runs' points and rows in one short loop, so that the waits for memory overlap.
    private func prefetch() {
      var sum: UInt64 = 0
      for (entries, passes) in runs.prefix(128) {
        sum &+= UInt64(segment.pointRows[entries.lowerBound])
        guard !passes else { continue }
        for entry in stride(
          from: entries.lowerBound, to: min(entries.upperBound, entries.lowerBound + 16), by: 3)
        {
          sum &+= segment.points[entry].y.bitPattern
        }
      }
      keepComputed(UInt8(truncatingIfNeeded: sum))
    }
  }
}

/// Picks the boxes that could hold something that passes a test.
private struct BoxFilter {
  let isCircle: Bool
  /// The circle's centre, or the shape's bounds.
  private let box: CoarseBox
  /// The circle's squared chord, rounded up and down.
  private let outer: Lanes
  private let inner: Lanes

  init(_ test: GeoTest) {
    if let cap = test.cap {
      (isCircle, box) = (true, CoarseBox(Box(cap.center, cap.center)))
      outer = Lanes(repeating: BoxTree.coarse(cap.chordSquared))
      inner = Lanes(repeating: Float(min(cap.chordSquared * 0.999_999, 100)))
    } else {
      (isCircle, box, outer, inner) = (false, CoarseBox(test.bounds), .zero, .zero)
    }
  }

  @inline(__always)
  func lanes(of group: borrowing BoxGroup) -> LaneSet { group.distancesSquared(to: box).lanes(atMost: outer) }

  /// The boxes that lie wholly inside the circle, or inside any other shape's bounds.
  @inline(__always)
  func enclosedLanes(of group: borrowing BoxGroup) -> LaneSet {
    isCircle ? group.furthestDistancesSquared(to: box).lanes(atMost: inner) : group.lanes(inside: box)
  }
}
