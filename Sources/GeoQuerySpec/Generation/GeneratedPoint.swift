import GeoQuery
import LibC

/// A point of the unit sphere. The generator has its own geometry, so that a fault in the evaluator's cannot
/// steer it away from the cases that would show the fault.
struct GeneratedPoint {
  typealias Axis = SIMD3<Double>

  static var degree: Double { .pi / 180 }

  let longitude: Double
  let latitude: Double
  private let axis: Axis

  init(_ longitude: Double, _ latitude: Double) {
    self.longitude = longitude
    self.latitude = latitude
    let (lng, lat) = (longitude * Self.degree, latitude * Self.degree)
    axis = Axis(cos(lat) * cos(lng), cos(lat) * sin(lng), sin(lat))
  }

  var pair: Value { [.double(longitude), .double(latitude)] }

  /// Whether it lies on a seam of MongoDB's cells, where a boundary through it has no single answer.
  var isOnSeam: Bool { longitude.remainder(dividingBy: 45) == 0 || latitude.remainder(dividingBy: 90) == 0 }

  func angle(to other: GeneratedPoint) -> Double {
    atan2(length(cross(axis, other.axis)), (axis * other.axis).sum())
  }

  func flatDistance(to other: GeneratedPoint) -> Double {
    hypot(longitude - other.longitude, latitude - other.latitude)
  }

  /// The angle to the nearest point of the shorter arc between `a` and `b`.
  func angle(toArc a: GeneratedPoint, _ b: GeneratedPoint) -> Double {
    let normal = cross(a.axis + b.axis, b.axis - a.axis)
    guard (cross(a.axis, axis) * normal).sum() > 0, (cross(axis, b.axis) * normal).sum() > 0 else {
      return min(angle(to: a), angle(to: b))
    }
    return asin(min(1, abs((axis * normal).sum()) / length(normal)))
  }

  /// Counter-clockwise from east, in radians.
  func heading(to other: GeneratedPoint) -> Double {
    atan2((other.axis * north).sum(), (other.axis * east).sum())
  }

  /// The spot so many degrees away, rounded to seven decimals.
  func moved(_ degrees: Double, heading: Double) -> GeneratedPoint {
    let direction = east * cos(heading) + north * sin(heading)
    let end = axis * cos(degrees * Self.degree) + direction * sin(degrees * Self.degree)
    return GeneratedPoint(
      Self.tidy(atan2(end.y, end.x) / Self.degree), Self.tidy(atan2(end.z, hypot(end.x, end.y)) / Self.degree)
    )
  }

  static func tidy(_ degrees: Double) -> Double { (degrees * 1e7).rounded() / 1e7 }

  private var east: Axis { Axis(-sin(longitude * Self.degree), cos(longitude * Self.degree), 0) }
  private var north: Axis { cross(axis, east) }

  private func cross(_ a: Axis, _ b: Axis) -> Axis {
    Axis(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
  }

  private func length(_ a: Axis) -> Double { (a * a).sum().squareRoot() }
}
