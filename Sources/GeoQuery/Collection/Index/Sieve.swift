/// Drops points of a ``SpatialSegment`` whose documents cannot pass some conditions, by their sketches. Those that
/// it keeps must still be tested.
struct Sieve {
  private var meshes: [(column: SketchColumn, probes: [SketchColumn.Probe])] = []

  /// Fewer documents than this are quicker to read.
  static var leastRows: Int { 16 }
  private static var mostMeshes: Int { 3 }

  /// Returns `nil` if sketches say nothing about any of the conditions.
  init?(for conditions: [Matcher], in segment: SpatialSegment, of rows: Rows, indexes: IndexCache, rent: Int)
  {
    for condition in conditions.prefix(16) where meshes.count < Self.mostMeshes {
      guard let (path, test) = condition.valueTest, let key = test.keyCondition,
        let probes = SketchColumn.Probe.probes(for: key),
        let column = indexes.sketchColumn(at: path, in: segment, of: rows, rent: rent)
      else { continue }
      meshes.append((column, probes))
    }
    if meshes.isEmpty { return nil }
  }

  @inline(__always)
  func admits(_ place: UInt32) -> Bool { meshes.allSatisfy { $0.column.admits(place, to: $0.probes) } }

  func prefetch(_ runs: some Sequence<Range<Int>>) {
    for (column, _) in meshes { for run in runs { column.prefetchLeaf(at: run.lowerBound) } }
  }

  func sift(_ places: inout [UInt32]) {
    for (column, probes) in meshes { column.keep(&places, admittedTo: probes) }
  }
}
