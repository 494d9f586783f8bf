/// A place on the Earth, always in range.
///
/// It encodes as `[longitude, latitude]`, the order in which MongoDB, Kinvey and GeoJSON store a point.
public struct Coordinate: Hashable, Sendable {
  /// Degrees north, from -90 to 90.
  public let latitude: Double
  /// Degrees east, from -180 to 180.
  public let longitude: Double

  /// Creates a coordinate. The ends of both ranges are allowed.
  ///
  /// - Throws: `invalid-geometry` if either number is out of range or not finite.
  public init(latitude: Double, longitude: Double) throws(QueryError) {
    guard PlanarPoint(x: longitude, y: latitude).isOnEarth else {
      throw Self.rangeError(latitude: latitude, longitude: longitude)
    }
    self.latitude = latitude
    self.longitude = longitude
  }

  package init(_ point: PlanarPoint) throws(QueryError) {
    try self.init(latitude: point.y, longitude: point.x)
  }

  /// Longitude as x and latitude as y.
  package var planar: PlanarPoint { PlanarPoint(x: longitude, y: latitude) }

  /// The distance to `other` along a great circle.
  public func distance(to other: Coordinate) -> Distance {
    .radians(Vector(planar).angle(to: Vector(other.planar)))
  }

  private static func rangeError(latitude: Double, longitude: Double) -> QueryError {
    guard abs(latitude) <= 90 else {
      let fitsSwapped = PlanarPoint(x: latitude, y: longitude).isOnEarth
      return QueryError(
        .invalidGeometry, "latitude \(latitude.shortText) is not between -90 and 90",
        hint: fitsSwapped
          ? "latitude and longitude may be exchanged; a stored pair is [longitude, latitude]" : nil)
    }
    let wrapped = (longitude.remainder(dividingBy: 360) * 1e9).rounded() / 1e9
    return QueryError(
      .invalidGeometry, "longitude \(longitude.shortText) is not between -180 and 180",
      hint: longitude.isFinite
        ? "write \(wrapped.shortText), which is the same meridian; a polygon that crosses 180° must be GeoJSON or WKT"
        : nil)
  }
}
