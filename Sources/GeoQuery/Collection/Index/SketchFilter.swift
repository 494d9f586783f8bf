/// Drops points of a ``SpatialSegment`` whose documents cannot pass some conditions, by their sketches. Those that
/// it keeps must still be tested.
struct SketchFilter {
  private var columnFilters: [(column: SketchColumn, probes: [SketchColumn.Probe])] = []

  /// Fewer documents than this are quicker to read.
  static var leastRows: Int { 16 }
  private static var mostColumns: Int { 3 }

  /// Returns `nil` if sketches say nothing about any of the conditions.
  init?(
    for conditions: [Matcher], in segment: SpatialSegment, of rows: Rows, indexes: IndexCache, scanCost: Int
  ) {
    for condition in conditions.prefix(16) where columnFilters.count < Self.mostColumns {
      guard let (path, test) = condition.valueTest, let key = test.keyCondition,
        let probes = SketchColumn.Probe.probes(for: key),
        let column = indexes.sketchColumn(at: path, in: segment, of: rows, scanCost: scanCost)
      else { continue }
      columnFilters.append((column, probes))
    }
    if columnFilters.isEmpty { return nil }
  }

  @inline(__always)
  func admits(_ place: UInt32) -> Bool { columnFilters.allSatisfy { $0.column.admits(place, to: $0.probes) } }

  func prefetch(_ runs: some Sequence<Range<Int>>) {
    for (column, _) in columnFilters { for run in runs { column.prefetchLeaf(at: run.lowerBound) } }
  }

  func sift(_ places: inout [UInt32]) {
    for (column, probes) in columnFilters { column.keep(&places, admittedTo: probes) }
  }
}
