/// A polygon whose edges are straight in degrees, as Kinvey's polygons and Parse's `withinPolygon` are.
///
/// It never crosses the 180th meridian. For great-circle edges and holes, use ``Geometry``.
public struct FlatPolygon: Hashable, Sendable {
  /// The corners as they were given, open or closed.
  public let vertices: [Coordinate]

  /// Creates a polygon. It may wind either way, and may cross itself.
  ///
  /// - Throws: `invalid-geometry` with fewer than three points.
  public init(_ vertices: [Coordinate]) throws(QueryError) {
    try Self.requireEnoughPoints(vertices.count)
    self.vertices = vertices
  }

  package static func requireEnoughPoints(_ count: Int) throws(QueryError) {
    guard count >= 3 else {
      throw QueryError(.invalidGeometry, "a polygon needs at least three points, not \(count)")
    }
  }

  /// Returns whether `point` is inside by the even-odd rule, exactly as a query on this polygon decides.
  ///
  /// Vertices, and horizontal and vertical edges, are inside. A point on a slanted edge is inside on an east side.
  public func contains(_ point: Coordinate) -> Bool {
    PlanarRing(vertices.map(\.planar)).contains(point.planar)
  }
}
