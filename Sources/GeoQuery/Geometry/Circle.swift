/// Every place within a distance of a centre, along great circles.
public struct Circle: Hashable, Sendable {
  /// The middle of the circle.
  public let center: Coordinate
  /// The radius. Half the Earth's circumference or more covers every point.
  public let radius: Distance

  /// Creates a circle.
  ///
  /// - Throws: `invalid-geometry` if the radius is negative or NaN.
  public init(center: Coordinate, radius: Distance) throws(QueryError) {
    try radius.requireNonNegative("a radius")
    self.init(center: center, checkedRadius: radius)
  }

  init(center: Coordinate, checkedRadius radius: Distance) {
    self.center = center
    self.radius = radius
  }

  /// Returns whether `point` is at most ``radius`` from ``center``.
  ///
  /// The rim counts as inside, to within a few millimetres, as in a query. A circle may cover a pole or
  /// cross the 180th meridian.
  public func contains(_ point: Coordinate) -> Bool { Cap(self).contains(Vector(point.planar)) }
}
