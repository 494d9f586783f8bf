import GeoQuery
import LibC

/// A polygon as seen from the Earth's centre, on a plane that touches the sphere at its middle.
///
/// Great circles are straight there, so plane geometry decides exactly what is inside. PostGIS's own test for
/// geography has no tolerance, and guesses which side of a large ring is meant.
struct ProjectedPolygon {
  typealias Vector = SIMD3<Double>

  let rings: [[PlanarPoint]]
  let center: PlanarPoint
  /// Of a circle about the centre that holds the rings, in metres.
  let radius: Double
  let (axis, east, north): (Vector, Vector, Vector)
  /// Whether it means all that lies outside its ring.
  private(set) var isOutside = false

  static func all(of geometry: Geometry) throws -> [ProjectedPolygon] {
    try geometry.polygons.map { rings in
      var polygon = try ProjectedPolygon(rings)
      let antipode = PlanarPoint(-polygon.axis)
      polygon.isOutside =
        try geometry.hasStrictWinding
        && geometry.contains(Coordinate(latitude: antipode.y, longitude: antipode.x))
      return polygon
    }
  }

  private init(_ rings: [[PlanarPoint]]) throws {
    let vertices = rings[0].map(Vector.init)
    var middle = (vertices.reduce(vertices[0], pointwiseMin) + vertices.reduce(vertices[0], pointwiseMax)) / 2
    // For a wide ring, each step towards the furthest vertex comes closer to the smallest circle.
    for step in 2..<500 {
      let furthest = vertices.min { $0.dot(middle) < $1.dot(middle) } ?? middle
      guard furthest.dot(middle) <= 0.2 * middle.dot(middle).squareRoot() else { break }
      middle += (furthest - middle) / Double(step)
    }
    (self.rings, center) = (rings, PlanarPoint(middle))
    (axis, east) = (Vector(center), Vector(PlanarPoint(x: center.x + 90, y: 0)))
    north = Vector(PlanarPoint(x: center.x, y: center.y + 90))
    let chord = vertices.map { [axis] in ($0 - axis).dot($0 - axis) }.max()?.squareRoot() ?? 2
    guard chord < 1.4 else {
      throw QueryError.notInPostgres(
        "a polygon whose ring fits in no hemisphere", hint: "cut it into smaller ones")
    }
    radius = 2 * asin(chord / 2) * Location.earthRadius + 1
  }

  var inverted: ProjectedPolygon {
    var other = self
    other.isOutside.toggle()
    return other
  }

  /// The area inside the rings, grown by so many metres.
  func area(padding: Double) -> SQL {
    let text = "POLYGON(" + rings.map { $0.map(image).wellKnownText }.joined(separator: ",") + ")"
    return "ST_Buffer(\(text, as: "geometry"), \(padding / Location.earthRadius), 'join=bevel')"
  }

  /// One point well inside each hole.
  var pointsInHoles: [PlanarPoint] {
    rings.dropFirst().compactMap { hole in
      let ring = hole.map(image)
      let y = ((ring.map(\.y).min() ?? 0) + (ring.map(\.y).max() ?? 0)) / 2
      let crossings = zip(ring, ring.dropFirst()).filter { ($0.y < y) != ($1.y < y) }
        .map { $0.x + (y - $0.y) * ($1.x - $0.x) / ($1.y - $0.y) }.sorted()
      let widest = stride(from: 1, to: crossings.count, by: 2).map { crossings[$0 - 1]...crossings[$0] }
        .max { $0.upperBound - $0.lowerBound < $1.upperBound - $1.lowerBound }
      return widest.map { PlanarPoint(axis + east * ($0.lowerBound + $0.upperBound) / 2 + north * y) }
    }
  }

  private func image(of point: PlanarPoint) -> PlanarPoint {
    let vector = Vector(point)
    return PlanarPoint(x: vector.dot(east) / vector.dot(axis), y: vector.dot(north) / vector.dot(axis))
  }
}

extension SIMD3<Double> {
  fileprivate init(_ point: PlanarPoint) {
    let (longitude, latitude) = (point.x * .pi / 180, point.y * .pi / 180)
    self.init(cos(longitude) * cos(latitude), sin(longitude) * cos(latitude), sin(latitude))
  }

  fileprivate func dot(_ other: Self) -> Double { (self * other).sum() }
}

extension PlanarPoint {
  fileprivate init(_ vector: SIMD3<Double>) {
    self.init(
      x: atan2(vector.y, vector.x) / .pi * 180, y: atan2(vector.z, hypot(vector.x, vector.y)) / .pi * 180)
  }
}
