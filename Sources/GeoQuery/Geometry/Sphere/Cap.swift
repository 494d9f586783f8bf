/// A ``Circle`` prepared for testing.
struct Cap {
  let center: Vector
  /// The radius in radians, with the tolerance added.
  let reach: Double
  let chordSquared: Double

  init(_ circle: Circle) {
    center = Vector(circle.center.planar)
    reach = circle.radius.radians + Vector.tolerance
    chordSquared = Vector.chordSquared(spanning: reach)
  }

  @inline(__always)
  func contains(_ point: Vector) -> Bool { (point - center).lengthSquared <= chordSquared }

  /// A figure is inside if it keeps clear of the rest of the sphere, which is a cap about the antipode.
  func contains(_ figure: SphericalShape) -> Bool {
    reach >= .pi || figure.distance(to: -center) >= .pi - reach
  }
}
