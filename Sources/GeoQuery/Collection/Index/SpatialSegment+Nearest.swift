extension SpatialSegment {
  /// Offers `nearest` every point that could be among its best. With `givesPointIndexes`, hits say which point they are.
  @inline(__always)
  func offerPoints(
    to nearest: inout NearestRows, givesPointIndexes: Bool, judgedBy judge: (Hit) -> NearestRows.Verdict
  ) {
    let (space, center, clearance) = (nearest.test.space, nearest.test.center, nearest.test.clearanceSquared)
    points.withUnsafeBufferPointer { points in
      leaves.visitNearestFirst(from: center, beyond: clearance, within: nearest.reachSquared) { leaf in
        prefetchLeaf(at: leaf &* Self.leafSize)
      } _: { leaf in
        let places = places(ofLeaves: leaf, to: leaf &+ 1)
        // The first two passes have no branch that depends on a point, so their steps overlap.
        var inReach = LaneSet(bits: 0)
        for place in places {
          let gap = (points[place] - center).lengthSquared
          let isInReach = (gap <= nearest.reachSquared).bit & (gap >= clearance).bit
          inReach.bits |= isInReach &<< (place &- places.lowerBound)
        }
        withUnsafeTemporaryAllocation(of: Double.self, capacity: Self.leafSize) { distances in
          for offset in inReach {
            distances[offset] = space.distance(from: center, to: points[places.lowerBound &+ offset])
          }
          for offset in inReach {
            let place = places.lowerBound &+ offset
            let hit = Hit(
              distance: distances[offset], row: Int(pointRows[place]),
              place: givesPointIndexes ? UInt32(truncatingIfNeeded: place) : Hit.nowhere)
            nearest.offer(hit, judgedBy: judge)
          }
        }
        return nearest.reachSquared
      }
    }
  }

  /// The same for the rows that belong to sites.
  @inline(__always)
  func offerSites(to nearest: inout NearestRows, judgedBy judge: (Hit) -> NearestRows.Verdict) {
    let (center, clearance) = (nearest.test.center, nearest.test.clearanceSquared)
    sites.tree.visitNearestFirst(from: center, beyond: clearance, within: nearest.reachSquared) { index in
      let distance = sites.items[index].locations.reduce(.infinity) { min($0, nearest.test.distance(to: $1)) }
      // The rows are in order, so once one is rejected, all the later ones are.
      for row in siteRows[sites.items[index].rows] {
        guard nearest.offer(Hit(distance: distance, row: Int(row)), judgedBy: judge) else { break }
      }
      return nearest.reachSquared
    }
  }
}
