extension SpatialSegment {
  /// The points and sites of a segment whose boxes a shape reaches.
  struct Reach {
    let segment: SpatialSegment
    /// Runs of points. Those that are known to pass need no test.
    private var runs: [(places: Range<Int>, passes: Bool)] = []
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
          let places = segment.places(
            ofLeaves: group.firstItem(under: lane), to: group.firstItem(under: lane &+ 1))
          runs.append((places, filter.isCircle && enclosed.bits &>> lane & 1 == 1))
          pointCount &+= places.count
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

    /// The same with only the `leafCount` leaves whose first rows are earliest. It has every row before `end`.
    ///
    /// Returns `nil` if that would save little.
    func earliest(_ leafCount: Int) -> (reach: Reach, end: Int)? {
      guard leafCount < pointCount / (4 * leafSize) else { return nil }
      var earliest = Heap<UInt64>(capacity: leafCount)
      for run in runs {
        for leaf in run.places.lowerBound / leafSize..<(run.places.upperBound + leafSize - 1) / leafSize {
          let key = UInt64(segment.firstRows[leaf]) << 32 | UInt64(truncatingIfNeeded: leaf)
          if earliest.elements.count < leafCount {
            earliest.insert(key)
          } else if key < earliest.elements[0] {
            earliest.replaceGreatest(with: key)
          }
        }
      }
      var reach = self
      reach.runs = earliest.elements.map { key in
        let leaf = Int(key & 0xFFFF_FFFF)
        return (segment.places(ofLeaves: leaf, to: leaf + 1), false)
      }
      reach.pointCount = reach.runs.reduce(0) { $0 + $1.places.count }
      reach.count -= pointCount - reach.pointCount
      return (reach, Int(earliest.elements[0] >> 32))
    }

    /// Appends the rows that had a location that passes `test`, in no order. Points are tagged with their places.
    func appendEntries(
      passing test: GeoTest, through sketchFilter: SketchFilter?, to found: inout [IndexEntry],
      budget: Budget?
    )
      throws(QueryError)
    {
      if pointCount > 0 {
        let first = runs.prefix(128)
        if let sketchFilter {
          sketchFilter.prefetch(first.lazy.map(\.places))
        } else {
          for run in first where !run.passes { segment.prefetchLeaf(at: run.places.lowerBound) }
          for run in first where run.passes {
            segment.pointRows.prefetch(from: run.places.lowerBound, count: min(run.places.count, 128))
          }
        }
        var passing = places(passing: false, through: sketchFilter)
        let sure = places(passing: true, through: sketchFilter)
        try Budget.limiting(to: test.cap == nil ? budget : nil) { keep(&passing, passing: test) }
        passing += sure
        let entries = passing.map { IndexEntry(row: segment.pointRows[Int($0)], tag: $0) }
        if found.isEmpty { found = entries } else { found += entries }
      }
      for index in sites {
        let passes = try Budget.limiting(to: budget) {
          segment.sites.items[index].locations.contains(where: test.accepts)
        }
        if passes {
          found += segment.siteRows[segment.sites.items[index].rows].lazy.map { IndexEntry(row: $0) }
        }
      }
    }

    private func places(passing: Bool, through sketchFilter: SketchFilter?) -> [UInt32] {
      guard runs.contains(where: { $0.passes == passing }) else { return [] }
      var places = [UInt32](unsafeUninitializedCapacity: pointCount) { places, count in
        var next = 0
        for run in runs where run.passes == passing {
          for place in run.places {
            places[next &+ place &- run.places.lowerBound] = UInt32(truncatingIfNeeded: place)
          }
          next &+= run.places.count
        }
        count = next
      }
      guard let sketchFilter else { return places }
      sketchFilter.sift(&places)
      for place in places.prefix(256) {
        segment.pointRows.prefetch(from: Int(place))
        if !passing { segment.points.prefetch(from: Int(place)) }
      }
      return places
    }

    /// Each test has a loop of its own, since choosing it for each point would cost as much again.
    private func keep(_ places: inout [UInt32], passing test: GeoTest) {
      var poller = DeadlinePoller()
      segment.points.withUnsafeBufferPointer { points in
        if let cap = test.cap { return places.keep { cap.contains(points[Int($0)]) } }
        guard let strips = test.strips(forTesting: places.count) else {
          return places.keep { !poller.isOverBudget() && test.accepts(point: points[Int($0)]) }
        }
        // Projecting all the points first keeps that arithmetic clear of the branches that follow.
        var (images, next) = ([SIMD2<Float>](repeating: .zero, count: places.count), 0)
        images.withUnsafeMutableBufferPointer { images in
          places.keep { place in
            let (image, isInBounds) = strips.image(of: points[Int(place)])
            images[next] = image
            next &+= isInBounds.bit
            return isInBounds
          }
          next = -1
          places.keep { place in
            next &+= 1
            let (isInside, isSure) = strips.placement(of: images[next])
            return _fastPath(isSure)
              ? isInside : !poller.isOverBudget() && test.accepts(.point(points[Int(place)]))
          }
        }
      }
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
