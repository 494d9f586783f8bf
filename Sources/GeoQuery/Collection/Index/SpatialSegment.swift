/// The locations of some rows at one path.
///
/// A row with a single point is an entry in flat arrays. Any other row belongs to one ``Site``. So no row is found
/// twice.
final class SpatialSegment: IndexSegment {
  /// One row with a line, a polygon or several locations; or many rows with one and the same point.
  struct Site {
    /// Its part of ``SpatialSegment/siteRows``, where its rows are in order.
    let rows: Range<Int>
    let locations: [PreparedLocation]
    let bounds: Box
  }

  static var leafSize: Int { 16 }

  /// The version of the rows that it was made from.
  let version: Int
  /// In the order of a Hilbert curve. A point's place is its index here.
  let points: [Vector]
  let pointRows: [UInt32]
  /// The document of each point, so that a shape's results are not fetched from all over the rows.
  let documents: [Document]
  /// Each item is ``leafSize`` neighbouring points.
  let leaves: BoxTree
  /// The earliest row in each leaf.
  let firstRows: [UInt32]
  let sites: BoxedItems<Site>
  let siteRows: [UInt32]
  let sketches = LazyIndexes<SketchColumn>()

  init(_ selected: [UInt32]?, of rows: Rows, at path: CompiledPath, in space: Space) {
    version = rows.version
    var gathered = Gathering(selected, of: rows, at: path, in: space)
    let order = gathered.curveOrderWithoutPiles()
    pointRows = Array(onLargePages: order.count) { gathered.positionRows[Int(order[$0])] }
    firstRows = stride(from: 0, to: order.count, by: Self.leafSize).map { [pointRows] in
      pointRows[$0...].prefix(Self.leafSize).reduce(.max, min)
    }
    documents = Array(onLargePages: order.count) { [pointRows] place in
      if place + 16 < pointRows.count { rows.documents.prefetch(from: Int(pointRows[place + 16])) }
      return rows.documents[Int(pointRows[place])]
    }
    gathered.positionRows = []
    // Gathering first keeps the loads independent of the trigonometry, so that their cache misses overlap.
    var points = [Vector](onLargePages: order.count) { Vector(flat: gathered.positions[Int(order[$0])]) }
    if space == .sphere {
      for index in points.indices {
        points[index] = Vector(PlanarPoint(x: points[index].x, y: points[index].y))
      }
    }
    self.points = points
    leaves = BoxTree(count: (points.count + Self.leafSize - 1) / Self.leafSize) { leaf in
      points[(leaf * Self.leafSize)...].prefix(Self.leafSize).reduce(Box.empty) {
        $0.union(Box(low: $1, high: $1))
      }
    }
    (sites, siteRows) = (BoxedItems(gathered.sites, bounds: \.bounds), gathered.siteRows)
  }

  var isEmpty: Bool { points.isEmpty && siteRows.isEmpty }

  /// The points of a run of leaves.
  @inline(__always)
  func places(ofLeaves first: Int, to end: Int) -> Range<Int> {
    first &* Self.leafSize..<min(end &* Self.leafSize, points.count)
  }

  @inline(__always)
  func prefetchLeaf(at place: Int) {
    points.prefetch(from: place, count: Self.leafSize)
    pointRows.prefetch(from: place, count: Self.leafSize)
  }

  /// Calls `body` with the place and the document of each point whose row is as it was.
  @inline(__always)
  func forEachUnchangedDocument(in rows: Rows, _ body: (Int, PackedValue) -> Void) {
    documents.withUnsafeBufferPointer { documents in
      for place in documents.indices where rows.isUnchanged(Int(pointRows[place]), since: version) {
        if place + 8 < documents.count { prefetchBytes(from: documents[place + 8].packed.start, count: 128) }
        body(place, documents[place].packed)
      }
    }
  }
}

/// Reads the rows' locations, and separates the single points from the sites.
private struct Gathering {
  /// This many rows with one point become a site, which a search tests only once.
  private static var leastPile: Int { 48 }

  private let space: Space
  var positions: [PlanarPoint] = []
  var positionRows: [UInt32] = []
  var sites: [SpatialSegment.Site] = []
  var siteRows: [UInt32] = []

  init(_ selected: [UInt32]?, of rows: Rows, at path: CompiledPath, in space: Space) {
    self.space = space
    positions.reserveCapacity(selected?.count ?? rows.documents.count)
    positionRows.reserveCapacity(positions.capacity)
    rows.forEach(of: selected) { row, document in
      var (only, locations) = (PlanarPoint?.none, [PreparedLocation]())
      path.forEachLocation(in: document) { location in
        if case .point(let point) = location, only == nil, space == .plane || point.isOnEarth {
          only = point
        } else if let prepared = PreparedLocation(location, in: space) {
          locations.append(prepared)
        }
      }
      if !locations.isEmpty {
        if let first = only.flatMap({ PreparedLocation(.point($0), in: space) }) { locations.append(first) }
        addSite(of: [row], at: locations)
      } else if let only {
        positions.append(only)
        positionRows.append(row)
      }
    }
  }

  private mutating func addSite(of rows: [UInt32], at locations: [PreparedLocation]) {
    sites.append(
      SpatialSegment.Site(
        rows: siteRows.count..<siteRows.count + rows.count, locations: locations,
        bounds: locations.reduce(.empty) { $0.union($1.bounds) }))
    siteRows += rows
  }

  /// The indices of the positions along the curve. Piles of one point are taken out, as sites.
  mutating func curveOrderWithoutPiles() -> [UInt32] {
    var (order, piles) = HilbertOrder.indicesAndPiles(of: positions)
    piles.removeAll { $0.count < Self.leastPile }
    for pile in piles {
      let point = PreparedLocation(.point(positions[Int(order[pile.lowerBound])]), in: space)
      addSite(of: order[pile].map { positionRows[Int($0)] }, at: point.map { [$0] } ?? [])
      for index in pile { order[index] = .max }
    }
    if !piles.isEmpty { order.removeAll { $0 == .max } }
    return order
  }
}
