extension SpatialSegment {
  /// Offers `nearest` every row that could be among its best.
  @inline(__always)
  func offerRows(to nearest: inout NearestRows, judgedBy judge: (Int) -> NearestRows.Verdict) {
    let near = nearest.test
    let (center, clearance) = (near.center, near.clearanceSquared)
    leaves.visitNearestFirst(from: center, beyond: clearance, within: nearest.reachSquared) { leaf in
      let entries = entries(ofLeaves: leaf, to: leaf &+ 1)
      // A first pass with no branches lets all of the leaf's cache lines load at once.
      var inReach = LaneSet(bits: 0)
      keepComputed(UInt8(truncatingIfNeeded: pointRows[entries.lowerBound]))
      for entry in entries {
        let gap = (points[entry] - center).lengthSquared
        let isInReach: Int = (gap <= nearest.reachSquared ? 1 : 0) & (gap >= clearance ? 1 : 0)
        inReach.bits |= isInReach &<< (entry &- entries.lowerBound)
      }
      for offset in inReach {
        let entry = entries.lowerBound &+ offset
        guard (points[entry] - center).lengthSquared <= nearest.reachSquared else { continue }
        nearest.offer(
          Hit(distance: near.distance(to: .point(points[entry])), row: Int(pointRows[entry])), judgedBy: judge
        )
      }
      return nearest.reachSquared
    }
    sites.tree.visitNearestFirst(from: center, beyond: clearance, within: nearest.reachSquared) { index in
      let distance = sites.items[index].locations.reduce(.infinity) { min($0, near.distance(to: $1)) }
      // The rows are in order, so once one is out of the running all the later ones are.
      for row in siteRows[sites.items[index].rows] {
        guard nearest.offer(Hit(distance: distance, row: Int(row)), judgedBy: judge) else { break }
      }
      return nearest.reachSquared
    }
  }
}
