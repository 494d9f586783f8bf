/// Finds rows by their locations at one path.
typealias SpatialIndex = SegmentedIndex<SpatialSegment>

/// The parts of a spatial index that a shape reaches.
struct SpatialSearch {
  private let test: GeoTest
  private let parts: [(reach: SpatialSegment.Reach, version: Int)]
  /// No fewer than the rows that pass.
  let estimate: Int

  init(for test: GeoTest, in index: SpatialIndex) {
    self.test = test
    parts = index.parts.map { (SpatialSegment.Reach(of: test, in: $0.segment), $0.version) }
    estimate = parts.reduce(0) { $0 + $1.reach.count }
  }

  /// Appends the rows that pass, in no order.
  func appendRows(of rows: Rows, to found: inout [UInt32], budget: Budget?) throws(QueryError) {
    for (reach, version) in parts {
      let start = found.count
      try reach.appendRows(passing: test, to: &found, budget: budget)
      if version < rows.version { found.keepRows(from: start) { rows.isUnchanged($0, since: version) } }
    }
  }
}
