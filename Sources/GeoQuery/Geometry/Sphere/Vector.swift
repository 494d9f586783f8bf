import LibC

/// A point in space. Places on the Earth are unit vectors, with z towards the north pole.
package struct Vector: Hashable, Sendable {
  package var x: Double
  package var y: Double
  package var z: Double

  /// How far outside a spherical shape a point still counts as on its boundary: about 3 mm, in radians.
  ///
  /// MongoDB treats a stored point as a speck about a centimetre wide.
  static var tolerance: Double { 5e-10 }

  package init(x: Double, y: Double, z: Double) {
    self.x = x
    self.y = y
    self.z = z
  }

  /// The unit vector of a longitude and latitude, rounded as MongoDB rounds it: ring validity depends on that.
  @inline(__always)
  package init(_ point: PlanarPoint) {
    let (longitude, latitude) = (point.x * (.pi / 180), point.y * (.pi / 180))
    let across = cos(latitude)
    self.init(x: cos(longitude) * across, y: sin(longitude) * across, z: sin(latitude))
  }

  /// A point of the plane, at height zero.
  @inline(__always)
  init(flat point: PlanarPoint) { self.init(x: point.x, y: point.y, z: 0) }

  /// The longitude and latitude of this direction.
  package var lngLat: PlanarPoint {
    PlanarPoint(x: atan2(y, x) * (180 / .pi), y: atan2(z, (x * x + y * y).squareRoot()) * (180 / .pi))
  }

  package static func + (a: Vector, b: Vector) -> Vector { Vector(x: a.x + b.x, y: a.y + b.y, z: a.z + b.z) }
  package static func - (a: Vector, b: Vector) -> Vector { Vector(x: a.x - b.x, y: a.y - b.y, z: a.z - b.z) }
  package static func * (a: Vector, k: Double) -> Vector { Vector(x: a.x * k, y: a.y * k, z: a.z * k) }
  package static prefix func - (a: Vector) -> Vector { a * -1 }

  package func dot(_ b: Vector) -> Double { x * b.x + y * b.y + z * b.z }

  package func cross(_ b: Vector) -> Vector {
    Vector(x: y * b.z - z * b.y, y: z * b.x - x * b.z, z: x * b.y - y * b.x)
  }

  var lengthSquared: Double { dot(self) }

  package var normalized: Vector { self * (1 / lengthSquared.squareRoot()) }

  /// The angle between two unit vectors, accurate at every size.
  @inline(__always)
  package func angle(to other: Vector) -> Double {
    let chordSquared = (self - other).lengthSquared
    if chordSquared <= 2 { return 2 * asin(chordSquared.squareRoot() / 2) }
    return .pi - 2 * asin((self + other).lengthSquared.squareRoot() / 2)
  }

  /// The squared straight-line distance between unit vectors that are `angle` apart; infinite from π on.
  static func chordSquared(spanning angle: Double) -> Double {
    guard angle < .pi else { return .infinity }
    let chord = 2 * sin(angle / 2)
    return chord * chord
  }

  @inline(__always)
  func touches(_ other: Vector) -> Bool { (self - other).lengthSquared <= Self.tolerance * Self.tolerance }
}
