/// The indexes of one state of a collection, and the rules for when each kind is worth making.
///
/// `scanCost` is how many documents a query will read if it gets no index. An index is built once the total scan cost
/// reaches about its build cost, so that a query never costs much more than it would without indexes.
final class IndexCache: Sendable {
  private let spherical: LazyIndexes<SpatialIndex>
  private let flat: LazyIndexes<SpatialIndex>
  /// Flat indexes of only the rows with a point that is off the Earth. Most are empty.
  private let offEarth: LazyIndexes<SpatialIndex>
  private let hashed: LazyIndexes<SegmentedIndex<HashSegment>>
  private let ordered: LazyIndexes<SegmentedIndex<OrderedSegment>>
  private let summary: LazyIndexes<PathSummary>

  init(copying other: IndexCache? = nil) {
    spherical = LazyIndexes(copying: other?.spherical)
    flat = LazyIndexes(copying: other?.flat)
    offEarth = LazyIndexes(copying: other?.offEarth)
    hashed = LazyIndexes(copying: other?.hashed)
    ordered = LazyIndexes(copying: other?.ordered)
    summary = LazyIndexes(copying: other?.summary)
  }

  /// It is made on first use.
  func spatialIndex(at path: CompiledPath, in space: Space, of rows: Rows) -> SpatialIndex? {
    (space == .sphere ? spherical : flat).index(
      at: path.field, of: rows, scanCost: rows.documents.count, buildCost: 0
    ) {
      SpatialIndex(of: rows, isKnownEmpty: !mayHave(path, in: rows)) {
        SpatialSegment($0, of: $1, at: path, in: space)
      }
    }
  }

  /// The index that answers `test`.
  ///
  /// The check for exchanged coordinates asks for flat shapes beyond the poles, which must not cost a whole index.
  func spatialIndex(at path: CompiledPath, for test: GeoTest, of rows: Rows) -> SpatialIndex? {
    guard test.space == .plane, test.bounds.low.y > 90 || test.bounds.high.y < -90 else {
      return spatialIndex(at: path, in: test.space, of: rows)
    }
    return offEarth.index(at: path.field, of: rows, scanCost: rows.documents.count, buildCost: 0) {
      SpatialIndex(of: rows, isKnownEmpty: !mayHave(path, in: rows)) { selected, rows in
        var strays: [UInt32] = []
        rows.forEach(of: selected) { row, document in
          path.forEachLocation(in: document) { location in
            if case .point(let point) = location, !point.isOnEarth, strays.last != row { strays.append(row) }
          }
        }
        return SpatialSegment(strays, of: rows, at: path, in: .plane)
      }
    }
  }

  /// `isSelective` is asked before the index is made.
  @inline(__always)
  func hashIndex(at path: CompiledPath, of rows: Rows, scanCost: Int, if isSelective: () -> Bool)
    -> SegmentedIndex<HashSegment>?
  {
    hashed.index(at: path.field, of: rows, scanCost: scanCost, buildCost: rows.documents.count / 2) {
      guard isSelective() else { return nil }
      return SegmentedIndex(of: rows, isKnownEmpty: !mayHave(path, in: rows)) {
        HashSegment($0, of: $1, at: path)
      }
    }
  }

  /// It makes no index, and counts no scan towards one.
  func existingHashIndex(at path: FieldPath, of rows: Rows) -> SegmentedIndex<HashSegment>? {
    hashed.index(at: path, of: rows, scanCost: 0, buildCost: .max) { nil }
  }

  /// `isSelective` is asked before the index is made.
  func orderedIndex(at path: CompiledPath, of rows: Rows, scanCost: Int, if isSelective: () -> Bool)
    -> SegmentedIndex<OrderedSegment>?
  {
    let count = rows.documents.count
    let sortCost = count / 8 * (Int.bitWidth - count.leadingZeroBitCount)
    return ordered.index(at: path.field, of: rows, scanCost: scanCost, buildCost: sortCost) {
      guard isSelective() else { return nil }
      return SegmentedIndex(of: rows, isKnownEmpty: !mayHave(path, in: rows)) {
        OrderedSegment($0, of: $1, at: path)
      }
    }
  }

  /// Columns cost a fraction of the index whose rows they serve, so they are made on first use.
  func sketchColumn(at path: CompiledPath, in segment: SpatialSegment, of rows: Rows, scanCost: Int)
    -> SketchColumn?
  {
    segment.sketches.index(at: path.field, of: rows, scanCost: scanCost, buildCost: 0) {
      mayHave(path, in: rows) ? SketchColumn(of: segment, in: rows, at: path) : nil
    }
  }

  /// False only if no document has a value at `path`.
  func mayHave(_ path: CompiledPath, in rows: Rows) -> Bool {
    if rows.countInSample(of: 8, where: { path.hasEnd(in: $0) { value, _ in value != nil } }) > 0 {
      return true
    }
    return summary.index(at: .id, of: rows, scanCost: 0, buildCost: 0) { PathSummary(of: rows) }?.mayHave(
      path.field)
      != false
  }

  /// The paths that have an index, once for each.
  var paths: [FieldPath] { spherical.paths + flat.paths + hashed.paths + ordered.paths }
}
