/// An area that `$geoWithin` tests. The first three are flat, and see only stored points.
@nonexhaustive public enum GeoShape: Hashable, Sendable {
  /// `$box`: any two opposite corners, as written.
  case box(PlanarPoint, PlanarPoint)
  /// `$polygon`: three or more points, open or closed, as written.
  case polygon([PlanarPoint])
  /// `$center`: the radius is in degrees, and not negative.
  case disc(center: PlanarPoint, radius: Double)
  /// `$centerSphere`.
  case circle(Circle)
  /// `$geometry`, with at least one polygon.
  case geometry(Geometry)

  package static func requirePolygon(pointCount: Int) throws(QueryError) {
    try FlatPolygon.requireEnoughPoints(pointCount)
  }
}
