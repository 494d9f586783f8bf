import GeoQuery
import LibC

/// A place in the picture, in pixels from its top left.
typealias Pixel = SIMD2<Double>

/// The part of the Earth that a map shows, and how it is flattened. Both projections keep areas.
struct MapView: Sendable {
  enum Projection {
    /// Lambert's azimuthal projection, which has no seam, so the antimeridian and the poles are like any place.
    case azimuthal(LocalFrame)
    /// The Equal Earth projection of Šavrič, Patterson and Jenny, about this longitude.
    case wholeEarth(middle: Double)
  }

  let projection: Projection
  let size: Pixel
  /// Pixels to the Earth's radius.
  let scale: Double

  /// The squarer picture holds a larger region, since its corners lie less far out.
  private static var regionalSizes: [Pixel] { [[900, 580], [720, 680]] }

  /// The view that shows all of `places`, and at least `leastRadians` around their middle.
  init(fitting places: [PlanarPoint], leastRadians: Double, isWholeEarth: Bool) {
    let directions = isWholeEarth ? [] : places.map(Vector.init)
    if let (frame, reach) = Self.center(of: directions) {
      for size in Self.regionalSizes {
        let scale = (size / 2 / pointwiseMax(reach * 1.16, Pixel(repeating: leastRadians))).min()
        // Further out the corners would pass the antipode.
        guard (size / 2 / scale).length < 1.85 else { continue }
        (projection, self.size, self.scale) = (.azimuthal(frame), size, scale)
        return
      }
    }
    projection = .wholeEarth(middle: Self.middleLongitude(of: places))
    self.size = [900, 456]
    self.scale = 410 / Self.equalEarth(longitude: 180, latitude: 0).x
  }

  /// The frame in which the directions' bounding box is centred, and half of that box.
  private static func center(of directions: [Vector]) -> (LocalFrame, reach: Pixel)? {
    let sum = directions.reduce(Vector(x: 0, y: 0, z: 0), +)
    guard sum.dot(sum) > 1e-6 else { return nil }
    var frame = LocalFrame(at: sum.lngLat)
    for round in 1...6 {
      var (low, high) = (Pixel(repeating: .infinity), Pixel(repeating: -.infinity))
      for direction in directions {
        let flat = frame.flatten(direction)
        (low, high) = (pointwiseMin(low, flat), pointwiseMax(high, flat))
      }
      let reach = pointwiseMax(-low, high)
      // Close to a pole, north would point anywhere; with the pole in the middle, Greenwich is up or down.
      let pole = PlanarPoint(x: 0, y: frame.up.z > 0 ? 90 : -90)
      let isPolar = frame.flatten(Vector(pole)).length < reach.min() * 0.3
      if round == 6 || abs(frame.up.z) == 1 && round > 2 { return (frame, reach) }
      frame = LocalFrame(at: isPolar && round > 1 ? pole : frame.place(at: (low + high) / 2))
    }
    return nil
  }

  /// Greenwich, unless the seam would then cut through places that leave a wide gap elsewhere.
  private static func middleLongitude(of places: [PlanarPoint]) -> Double {
    var isUsed = [Bool](repeating: false, count: 36)
    for place in places { isUsed[Int((place.x + 540) / 10) % 36] = true }
    let gaps = (0..<36).map { start in (0..<36).prefix { !isUsed[(start + $0) % 36] }.count }
    guard isUsed[0] || isUsed[35], let widest = gaps.max(), widest >= 6,
      let start = gaps.firstIndex(of: widest)
    else { return 0 }
    return (Double(start * 10 + widest * 5) / 30).rounded() * 30
  }

  var middleOfWholeEarth: Double? { if case .wholeEarth(let middle) = projection { middle } else { nil } }

  /// Where `place` is drawn. On the whole Earth, its longitude is first brought within 180° of the middle.
  func pixel(of place: PlanarPoint) -> Pixel {
    guard let middle = middleOfWholeEarth else { return pixel(ofUnwrapped: place) }
    return pixel(
      ofUnwrapped: PlanarPoint(x: middle + (place.x - middle).remainder(dividingBy: 360), y: place.y))
  }

  /// On the whole Earth, a longitude past the seam lies past the map's rim.
  func pixel(ofUnwrapped place: PlanarPoint) -> Pixel {
    let flat =
      switch projection {
      case .azimuthal(let frame): frame.flatten(Vector(place))
      case .wholeEarth(let middle): Self.equalEarth(longitude: place.x - middle, latitude: place.y)
      }
    return size / 2 + flat * [scale, -scale]
  }

  func shows(_ pixel: Pixel, inset: Double = 0) -> Bool {
    pixel.x >= inset && pixel.y >= inset && pixel.x < size.x - inset && pixel.y < size.y - inset
  }

  /// True in the middle of the map, from west to east.
  var metersPerPixel: Double {
    let stretch = middleOfWholeEarth == nil ? 1 : Self.equalEarth(longitude: 180, latitude: 0).x / .pi
    return Distance.radians(1 / (scale * stretch)).meters
  }

  private static func equalEarth(longitude: Double, latitude: Double) -> Pixel {
    let (a1, a2, a3, a4) = (1.340264, -0.081106, 0.000893, 0.003796)
    let half = 3.0.squareRoot() / 2
    let angle = asin(half * sin(latitude * .pi / 180))
    let (square, sixth) = (angle * angle, pow(angle, 6))
    let slope: Double = a1 + 3 * a2 * square + sixth * (7 * a3 + 9 * a4 * square)
    let x: Double = longitude * .pi / 180 * cos(angle) / (half * slope)
    return Pixel(x, angle * (a1 + a2 * square + sixth * (a3 + a4 * square)))
  }
}

/// Up, east and north at one place.
struct LocalFrame: Sendable {
  let up: Vector
  let east: Vector
  let north: Vector

  init(at place: PlanarPoint) {
    up = Vector(place)
    east = Vector(PlanarPoint(x: place.x + 90, y: 0))
    north = up.cross(east)
  }

  /// The azimuthal equal-area projection about this place, on a sphere of radius 1.
  func flatten(_ direction: Vector) -> SIMD2<Double> {
    let level = SIMD2(direction.dot(east), direction.dot(north))
    let chord = (direction - up).dot(direction - up).squareRoot()
    return level.length > 0 ? level * (chord / level.length) : [chord, 0]
  }

  /// The inverse of ``flatten(_:)``.
  func place(at flat: SIMD2<Double>) -> PlanarPoint {
    let square = min(4, (flat * flat).sum())
    let level = east * flat.x + north * flat.y
    return (up * (1 - square / 2) + level * (1 - square / 4).squareRoot()).lngLat
  }
}
