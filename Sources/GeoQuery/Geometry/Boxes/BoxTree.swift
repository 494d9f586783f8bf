/// A fixed hierarchy of boxes over items 0, 1, 2, …, eight to a node.
///
/// It groups neighbours in that order, so the items should lie along a curve: the edges of a line, or anything
/// sorted by ``HilbertOrder``. Searches may yield items that do not qualify, and never miss one that does.
struct BoxTree {
  /// The lowest level first, and the root last.
  private let groups: [BoxGroup]
  let count: Int
  let bounds: Box

  @inline(__always)
  init(count: Int, box: (Int) -> Box) {
    var groups: [BoxGroup] = []
    groups.reserveCapacity(onLargePages: count <= 8 ? 1 : count / 7 + 2)
    var bounds = Box.empty
    for first in stride(from: 0, to: count, by: 8) {
      var group = BoxGroup(firstItem: Int32(first), spanShift: 0)
      for item in first..<min(first + 8, count) {
        let box = box(item)
        bounds = bounds.union(box)
        group[item &- first] = CoarseBox(box)
      }
      groups.append(group)
    }
    Self.addUpperLevels(to: &groups)
    (self.groups, self.count, self.bounds) = (groups, count, bounds)
  }

  private static func addUpperLevels(to groups: inout [BoxGroup]) {
    var level = groups.indices
    while level.count > 1 {
      for first in stride(from: level.lowerBound, to: level.upperBound, by: 8) {
        var parent = BoxGroup(
          firstChild: Int32(first), firstItem: groups[first].firstItem, spanShift: groups[first].spanShift + 3
        )
        for child in first..<min(first + 8, level.upperBound) { parent[child - first] = groups[child].union }
        groups.append(parent)
      }
      level = level.upperBound..<groups.count
    }
  }

  /// Whether the tree outgrows the processor's nearest caches.
  private var isLarge: Bool { count > 4096 }

  /// Descends into the lanes that `select` picks, until `test` holds for an item.
  @inline(__always)
  func hasItem(selecting select: (borrowing BoxGroup) -> LaneSet, where test: (Int) -> Bool) -> Bool {
    guard !groups.isEmpty else { return false }
    // Eleven levels hold any count, and each leaves at most seven groups waiting.
    return withUnsafeTemporaryAllocation(of: Int.self, capacity: 80) { waiting in
      groups.withUnsafeBufferPointer { groups in
        var (index, depth) = (groups.count &- 1, 0)
        while true {
          let lanes = select(groups[index])
          if groups[index].holdsItems {
            for lane in lanes where test(Int(groups[index].firstItem) &+ lane) { return true }
          } else {
            for lane in lanes {
              waiting[depth] = Int(groups[index].firstChild) &+ lane
              if isLarge { self.groups.prefetch(from: waiting[depth]) }
              depth &+= 1
            }
          }
          guard depth > 0 else { return false }
          depth &-= 1
          index = waiting[depth]
        }
      }
    }
  }

  @inline(__always)
  func hasItem(overlapping box: Box, where test: (Int) -> Bool) -> Bool {
    let box = CoarseBox(box)
    return hasItem(selecting: { $0.lanes(overlapping: box) }, where: test)
  }

  /// Whether `test` holds for some two items whose boxes overlap. Each pair is tried once, the lower first.
  ///
  /// `narrowing` is given the lanes to open in each group, and may drop some.
  @inline(__always)
  func hasOverlappingPair(narrowing: (LaneSet) -> LaneSet, where test: (Int, Int) -> Bool) -> Bool {
    (0..<count).contains { item in
      let box = groups[item >> 3][item & 7]
      return hasItem { group in
        let lanesBefore = max(0, item &+ 1 &- Int(group.firstItem)) &>> Int(group.spanShift)
        return narrowing(group.lanes(overlapping: box) & LaneSet(bits: -1 &<< min(lanesBefore, 8)))
      } where: {
        test(item, $0)
      }
    }
  }

  /// Visits the items within a squared distance of `point`, nearest box first. `visit` returns the squared
  /// distance that is still of interest, or a negative number to stop.
  ///
  /// Boxes that lie wholly nearer than the squared distance `clearanceSquared` are skipped. `expect` is
  /// told of items that will likely be visited soon.
  @inline(__always)
  func visitNearestFirst<Failure>(
    from point: Vector, beyond clearanceSquared: Double = 0, within reachSquared: Double,
    expecting expect: (Int) -> Void = { _ in }, _ visit: (Int) throws(Failure) -> Double
  ) throws(Failure) {
    guard !groups.isEmpty else { return }
    let origin = CoarseBox(Box(point, point))
    let hasClearance = clearanceSquared > 0 && bounds.union(Box(point, point)).fitsCoarseBox
    let clearance = Lanes(repeating: Float(min(clearanceSquared * 0.999_999, 3e38)))
    var reach = Self.coarse(reachSquared)
    var waiting = Heap<PendingLanes>(capacity: 24)
    var next = PendingLanes(group: groups.count - 1, lanes: .all, distanceSquared: 0)
    while next.distanceSquared <= reach {
      let index = next.group
      let distances = groups[index].distancesSquared(to: origin)
      var lanes = next.lanes & distances.lanes(atMost: Lanes(repeating: reach))
      if hasClearance {
        lanes = lanes.subtracting(groups[index].furthestDistancesSquared(to: origin).lanes(atMost: clearance))
      }
      if lanes.bits != 0 {
        // The group's other lanes wait as one entry, under the nearest of them.
        let (lane, second) = distances.twoLeastLanes(among: lanes)
        lanes.bits ^= 1 &<< lane
        if lanes.bits != 0 {
          waiting.insert(PendingLanes(group: index, lanes: lanes, distanceSquared: distances[second & 7]))
        }
        if groups[index].holdsItems {
          expect(Int(groups[index].firstItem) &+ lane)
          if lanes.bits != 0 { expect(Int(groups[index].firstItem) &+ second) }
        } else if groups[index].spanShift <= 6 {
          groups.prefetch(from: Int(groups[index].firstChild) &+ lane)
          groups.prefetch(from: Int(groups[index].firstChild) &+ second)
        }
        if groups[index].holdsItems {
          reach = Self.coarse(try visit(Int(groups[index].firstItem) &+ lane))
        } else {
          next = PendingLanes(
            group: Int(groups[index].firstChild) &+ lane, lanes: .all, distanceSquared: distances[lane & 7])
          if waiting.elements.first.map({ next.distanceSquared <= $0.distanceSquared }) ?? true { continue }
          waiting.insert(next)
        }
      }
      guard let nearest = waiting.removeGreatest() else { return }
      next = nearest
    }
  }

  /// A squared distance rounded up. It stays finite, so that lanes not in use are never within it.
  @inline(__always)
  static func coarse(_ distanceSquared: Double) -> Float {
    Float(min(distanceSquared * 1.000_001 + 1e-37, 3e38))
  }
}

/// Lanes of a group that are still to be opened. The nearest is the greatest, so it comes first off a ``Heap``.
private struct PendingLanes: Comparable {
  /// The distance, whose bits order as integers, then the group in 24 bits, then the lanes.
  private let bits: UInt64

  @inline(__always)
  init(group: Int, lanes: LaneSet, distanceSquared: Float) {
    bits =
      UInt64(distanceSquared.bitPattern) << 32 | UInt64(truncatingIfNeeded: group) << 8
      | UInt64(truncatingIfNeeded: lanes.bits)
  }

  var distanceSquared: Float { Float(bitPattern: UInt32(truncatingIfNeeded: bits >> 32)) }
  var group: Int { Int(truncatingIfNeeded: bits >> 8 & 0xFF_FFFF) }
  var lanes: LaneSet { LaneSet(bits: Int(truncatingIfNeeded: bits & 0xFF)) }

  @inline(__always)
  static func < (a: PendingLanes, b: PendingLanes) -> Bool { a.bits > b.bits }
}
