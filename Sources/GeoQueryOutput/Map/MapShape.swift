import GeoQuery
import LibC

/// Points, lines and polygons to draw. They are not validated, so that a broken outline can be looked at too.
struct MapShape: Sendable {
  enum Edges {
    case greatCircles
    /// Straight in degrees, as in MongoDB's flat shapes.
    case straight
  }

  var points: [PlanarPoint] = []
  var lines: [[PlanarPoint]] = []
  var polygons: [[[PlanarPoint]]] = []
  var edges = Edges.greatCircles
  /// Whether a ring means what lies to its left, however large, and not its smaller side.
  var fillsLeftSide = false
  /// Whether the figure reaches so much further than its outline that only the whole Earth shows it.
  var needsWholeEarth = false

  init() {}

  var hasOnlyPoints: Bool { lines.isEmpty && polygons.isEmpty }

  /// Adds a stored location, or an array of them.
  mutating func add(_ value: PackedValue, levels: Int = 3) {
    if let point = PlanarPoint(pair: value, allowingMore: true) {
      if point.isOnEarth { points.append(point) }
    } else if value.kind == .array, levels > 0 {
      for part in value.elements { add(part, levels: levels - 1) }
    } else if value.isGeoJSON {
      // Outlines often overshoot the antimeridian by a rounding error.
      func drawn(_ line: [PlanarPoint]) -> [PlanarPoint] {
        line.filter { abs($0.x) <= 360 && abs($0.y) <= 90.001 }.map(\.withinPoles)
      }
      let geometry = GeoJSONReader(drawing: value)
      points += drawn(geometry.points)
      lines += geometry.lines.map(drawn)
      polygons += geometry.polygons.map { $0.map(drawn) }
    }
  }
}

extension MapShape {
  /// The area that a query's shape selects.
  init(_ shape: GeoShape) {
    switch shape {
    case .circle(let circle): self.init(around: circle.center.planar, radians: circle.radius.radians)
    case .geometry(let geometry):
      self.init()
      geometry.geoJSON.withPacked { add($0) }
      fillsLeftSide = geometry.hasStrictWinding
      needsWholeEarth = fillsLeftSide && polygons.joined().contains { $0.sphericalArea < 0 }
    case .polygon(let vertices): self.init(flatRing: vertices)
    case .box(let a, let b):
      self.init(flatRing: [a, PlanarPoint(x: b.x, y: a.y), b, PlanarPoint(x: a.x, y: b.y)])
    case .disc(let center, let radius):
      let reach = min(radius, 1e6)
      self.init(
        flatRing: Self.bearings.map {
          PlanarPoint(x: center.x + reach * cos($0), y: center.y + reach * sin($0))
        })
    }
  }

  private static let bearings = (0..<240).map { Double($0) * .pi / 120 }

  private init(around center: PlanarPoint, radians: Double) {
    self.init()
    let (frame, radius) = (LocalFrame(at: center), min(radians, .pi - 1e-6))
    let chord = 2 * sin(radius / 2)
    polygons = [[Self.bearings.map { frame.place(at: SIMD2(cos($0), sin($0)) * chord) }]]
    (fillsLeftSide, needsWholeEarth) = (true, radius > 1.15)
  }

  private init(flatRing: [PlanarPoint]) {
    self.init()
    let ring = flatRing.map { SIMD2($0.x, $0.y) }.clipped(to: [-180, -90], [180, 90], isClosed: true)
    let span = (ring.map(\.x).max() ?? 0) - (ring.map(\.x).min() ?? 0)
    let counterclockwise = ring.signedArea < 0 ? ring.reversed() : ring
    polygons = [[counterclockwise.map { PlanarPoint(x: $0.x, y: $0.y) }]]
    edges = .straight
    // Only a ring of more than a hemisphere needs its winding, which one that crosses itself does not have.
    fillsLeftSide = span >= 180
    needsWholeEarth = span >= 180 && ring.contains { $0.y < 35 } && ring.contains { $0.y > -35 }
  }

  /// Calls `visit` with enough places to show how far the figure reaches.
  func forEachLandmark(_ visit: (PlanarPoint) -> Void) {
    points.forEach(visit)
    for path in lines + polygons.joined() {
      for (a, b) in zip(path, path.dropFirst() + path.suffix(1)) {
        visit(a)
        guard abs(a.x - b.x) > 2 else { continue }
        let middle = edges.midpoint(a, b)
        [edges.midpoint(a, middle), middle, edges.midpoint(middle, b)].forEach(visit)
      }
    }
  }
}

extension MapShape.Edges {
  func midpoint(_ a: PlanarPoint, _ b: PlanarPoint) -> PlanarPoint {
    self == .straight
      ? PlanarPoint(x: (a.x + b.x) / 2, y: (a.y + b.y) / 2) : (Vector(a) + Vector(b)).lngLat
  }
}

extension PlanarPoint {
  fileprivate var withinPoles: PlanarPoint { PlanarPoint(x: x, y: min(90, max(-90, y))) }
}

extension [PlanarPoint] {
  /// The area of a ring's smaller side on the unit sphere, negative if that side is to its right.
  var sphericalArea: Double {
    guard let origin = first.map(Vector.init) else { return 0 }
    let area = zip(dropFirst(), dropFirst(2)).reduce(0.0) { area, edge in
      let (a, b) = (Vector(edge.0), Vector(edge.1))
      let spread: Double = 1 + origin.dot(a) + a.dot(b) + b.dot(origin)
      return area + 2 * atan2(origin.dot(a.cross(b)), spread)
    }
    return area.remainder(dividingBy: 4 * .pi)
  }
}
