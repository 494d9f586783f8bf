extension SpatialSegment {
  /// The most points that ``offerShortlist(to:givesPointIndexes:)`` picks.
  static var longestShortlist: Int { 40 }

  /// Offers `nearest` only the points that it will keep, for a search in which every point counts.
  ///
  /// They are picked by their chords, which takes no trigonometry, no look at a row and no branch that depends on a
  /// point. It returns false, and offers nothing, if the last one to keep is nearly tied with the next.
  func offerShortlist(to nearest: inout NearestRows, givesPointIndexes: Bool) -> Bool {
    let (center, count) = (nearest.test.center, nearest.capacity)
    guard count <= Self.longestShortlist, nearest.test.space == .sphere, nearest.test.minimum == 0 else {
      return false
    }
    return withUnsafeTemporaryAllocation(of: ChordKey.self, capacity: Self.longestShortlist + 1) { storage in
      // In rising order, with one more than is wanted.
      let best = UnsafeMutableBufferPointer(rebasing: storage[...count])
      best.initialize(repeating: .none)
      var reach = nearest.reachSquared
      points.withUnsafeBufferPointer { points in
        leaves.visitNearestFirst(from: center, within: reach) { leaf in
          prefetchLeaf(at: leaf &* Self.leafSize)
        } _: { leaf in
          withUnsafeTemporaryAllocation(of: ChordKey.self, capacity: Self.leafSize) { inReach in
            var found = 0
            for place in places(ofLeaves: leaf, to: leaf &+ 1) {
              let gap = (points[place] - center).lengthSquared
              inReach[found] = ChordKey(gap, place: place)
              found &+= (gap <= reach).bit
            }
            for index in 0..<found {
              var key = inReach[index]
              for rank in 0..<best.count { ChordKey.order(&best[rank], &key) }
            }
          }
          reach = min(reach, best[count &- 1].bound)
          return reach
        }
      }
      guard best[count] == .none || best[count].value > best[count &- 1].bound else { return false }
      // The furthest goes first, so that each lands at the end of the list.
      for rank in (0..<count).reversed() where best[rank] != .none {
        let place = best[rank].place
        let hit = Hit(
          distance: center.angle(to: points[place]), row: Int(pointRows[place]),
          place: givesPointIndexes ? UInt32(truncatingIfNeeded: place) : Hit.nowhere)
        nearest.offer(hit) { _ in .keep }
      }
      return true
    }
  }
}

/// A point's squared chord, with its place in the low 32 bits, so that one instruction orders two points.
private struct ChordKey: Equatable {
  var value: Double

  static var none: ChordKey { ChordKey(value: .infinity) }

  init(value: Double) { self.value = value }

  @inline(__always)
  init(_ chordSquared: Double, place: Int) {
    // The addend keeps the key of a chord of 0 a normal number.
    let top = (chordSquared + 1e-200).bitPattern & 0xFFFF_FFFF_0000_0000
    value = Double(bitPattern: top | UInt64(truncatingIfNeeded: place))
  }

  var place: Int { Int(truncatingIfNeeded: value.bitPattern & 0xFFFF_FFFF) }

  /// A point whose key or squared chord is past this is surely further. A key is accurate to 2⁻²⁰.
  var bound: Double { value * 1.000_004 }

  @inline(__always)
  static func order(_ low: inout ChordKey, _ high: inout ChordKey) {
    let (a, b) = (low.value, high.value)
    (low.value, high.value) = (a < b ? a : b, a > b ? a : b)
  }
}
