/// Drops rows that cannot pass some conditions, by their sketches. The rows that it keeps must still be tested.
struct Sieve {
  private var meshes: [(column: SketchColumn, probes: [SketchColumn.Probe])] = []

  /// Fewer rows than this are quicker to read.
  static var leastRows: Int { 16 }
  private static var mostMeshes: Int { 3 }

  init(for conditions: [Matcher], on rows: Rows, indexes: IndexCache, rent: Int) {
    for condition in conditions.prefix(16) where meshes.count < Self.mostMeshes {
      guard let (path, test) = condition.valueTest, let key = test.keyCondition,
        let probes = SketchColumn.Probe.probes(for: key),
        let column = indexes.sketchColumn(at: path, of: rows, rent: rent)
      else { continue }
      meshes.append((column, probes))
    }
  }

  @inline(__always)
  func admits(_ row: Int) -> Bool { meshes.allSatisfy { $0.column.admits(row, to: $0.probes) } }

  func sift(_ rows: inout [UInt32]) {
    for (column, probes) in meshes { column.keep(&rows, admittedTo: probes) }
  }
}
