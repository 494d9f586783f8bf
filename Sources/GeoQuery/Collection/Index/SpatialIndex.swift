/// Finds rows by their locations at one path.
///
/// Only its first and largest segment has columns, so only the rows found there come with a place.
typealias SpatialIndex = SegmentedIndex<SpatialSegment>

/// The parts of a spatial index that a shape reaches.
struct SpatialSearch {
  private let test: GeoTest
  private var parts: [SpatialSegment.Reach]
  /// Rows from this one on are left out.
  private var end = Int.max

  init(for test: GeoTest, in index: SpatialIndex) {
    self.test = test
    parts = index.parts.map { SpatialSegment.Reach(of: test, in: $0.segment) }
  }

  /// No fewer than the rows that pass.
  var estimate: Int { parts.reduce(0) { $0 + $1.count } }

  /// A search for only the earliest of the rows, which reads about `leafCount` leaves. `nil` if that saves little.
  func earliest(_ leafCount: Int) -> SpatialSearch? {
    guard let (reach, end) = parts.first?.earliest(leafCount) else { return nil }
    var search = self
    (search.parts[0], search.end) = (reach, end)
    return search
  }

  /// The segment whose places tag the entries.
  var mainSegment: SpatialSegment? { parts.first?.segment }

  /// The rows that pass, in no order. `sketchFilter` is one for the main segment.
  func entries(of rows: Rows, through sketchFilter: SketchFilter?, budget: Budget?) throws(QueryError)
    -> [IndexEntry]
  {
    var found: [IndexEntry] = []
    for (number, reach) in parts.enumerated() {
      let (start, version) = (found.count, reach.segment.version)
      try reach.appendEntries(
        passing: test, through: number == 0 ? sketchFilter : nil, to: &found, budget: budget)
      if number > 0 { for index in start..<found.count { found[index].dropTag() } }
      if version < rows.version { found.keep(from: start) { rows.isUnchanged($0.row, since: version) } }
    }
    if end < .max { found.keep { $0.row < end } }
    return found
  }
}
