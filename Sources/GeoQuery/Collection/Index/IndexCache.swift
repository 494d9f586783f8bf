/// The indexes of one state of a collection, and the rules for when each kind is worth making.
///
/// `rent` is how many documents a query will read if it gets no index. An index is made once the rents for want of
/// it add up to about what it costs, so that a query never costs much more than it would without indexes.
final class IndexCache: Sendable {
  private let spherical: IndexShelf<SpatialIndex>
  private let flat: IndexShelf<SpatialIndex>
  /// Flat indexes of only the rows with a point that is off the Earth. Most are empty.
  private let offEarth: IndexShelf<SpatialIndex>
  private let hashed: IndexShelf<SegmentedIndex<HashSegment>>
  private let ordered: IndexShelf<SegmentedIndex<OrderedSegment>>
  private let summary: IndexShelf<PathSummary>

  init(copying other: IndexCache? = nil) {
    spherical = IndexShelf(copying: other?.spherical)
    flat = IndexShelf(copying: other?.flat)
    offEarth = IndexShelf(copying: other?.offEarth)
    hashed = IndexShelf(copying: other?.hashed)
    ordered = IndexShelf(copying: other?.ordered)
    summary = IndexShelf(copying: other?.summary)
  }

  /// It is made on first use.
  func spatialIndex(at path: CompiledPath, in space: Space, of rows: Rows) -> SpatialIndex? {
    (space == .sphere ? spherical : flat).index(
      at: path.field, of: rows, rent: rows.documents.count, price: 0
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
    return offEarth.index(at: path.field, of: rows, rent: rows.documents.count, price: 0) {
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
  func hashIndex(at path: CompiledPath, of rows: Rows, rent: Int, if isSelective: () -> Bool)
    -> SegmentedIndex<HashSegment>?
  {
    hashed.index(at: path.field, of: rows, rent: rent, price: rows.documents.count / 2) {
      guard isSelective() else { return nil }
      return SegmentedIndex(of: rows, isKnownEmpty: !mayHave(path, in: rows)) {
        HashSegment($0, of: $1, at: path)
      }
    }
  }

  /// It makes no index, and counts no rent.
  func existingHashIndex(at path: FieldPath, of rows: Rows) -> SegmentedIndex<HashSegment>? {
    hashed.index(at: path, of: rows, rent: 0, price: .max) { nil }
  }

  /// `isSelective` is asked before the index is made.
  func orderedIndex(at path: CompiledPath, of rows: Rows, rent: Int, if isSelective: () -> Bool)
    -> SegmentedIndex<OrderedSegment>?
  {
    let count = rows.documents.count
    let sortCost = count / 8 * (Int.bitWidth - count.leadingZeroBitCount)
    return ordered.index(at: path.field, of: rows, rent: rent, price: sortCost) {
      guard isSelective() else { return nil }
      return SegmentedIndex(of: rows, isKnownEmpty: !mayHave(path, in: rows)) {
        OrderedSegment($0, of: $1, at: path)
      }
    }
  }

  /// Columns cost a fraction of the index whose rows they serve, so they are made on first use.
  func sketchColumn(at path: CompiledPath, in segment: SpatialSegment, of rows: Rows, rent: Int)
    -> SketchColumn?
  {
    segment.sketches.index(at: path.field, of: rows, rent: rent, price: 0) {
      mayHave(path, in: rows) ? SketchColumn(of: segment, in: rows, at: path) : nil
    }
  }

  /// False only if no document has a value at `path`.
  func mayHave(_ path: CompiledPath, in rows: Rows) -> Bool {
    if rows.countInSample(of: 8, where: { path.hasEnd(in: $0) { value, _ in value != nil } }) > 0 {
      return true
    }
    return summary.index(at: .id, of: rows, rent: 0, price: 0) { PathSummary(of: rows) }?.mayHave(path.field)
      != false
  }

  /// The paths that have an index, once for each.
  var paths: [FieldPath] { spherical.paths + flat.paths + hashed.paths + ordered.paths }
}
