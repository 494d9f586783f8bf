import LibC

/// Where locations are compared: MongoDB's flat plane, or the unit sphere.
enum Space: Hashable {
  case plane, sphere
}

/// A stored location as one ``Space`` sees it.
enum PreparedLocation {
  case point(Vector)
  case figure(SphericalShape)
  case flawedFigure(SphericalShape)

  /// The plane sees only points, and the sphere only what is in range.
  @inline(__always)
  init?(_ location: StoredLocation, in space: Space) {
    switch (location, space) {
    case (.point(let point), .plane): self = .point(Vector(flat: point))
    case (.point(let point), .sphere) where point.isOnEarth: self = .point(Vector(point))
    case (.shape(let geometry), .sphere): self = .figure(geometry.figure)
    case (.flawedShape(let geometry), .sphere): self = .flawedFigure(geometry.figure)
    default: return nil
    }
  }

  var bounds: Box {
    switch self {
    case .point(let point): Box(point, point)
    case .figure(let figure), .flawedFigure(let figure): figure.bounds
    }
  }
}

/// A compiled `$geoWithin` or `$geoIntersects`. The scan and the index both decide by ``accepts(_:)``.
final class GeoTest: Sendable {
  enum Form: ~Copyable {
    case box(Box)
    case ring(PlanarRing)
    case disc(center: PlanarPoint, radius: Double)
    case cap(Cap)
    case within(SphericalShape)
    case intersects(SphericalShape)
  }

  let form: Form
  let space: Space
  /// Overlaps every location that passes.
  let bounds: Box
  /// Bounds every matching point, so that a scan can reject most others without trigonometry.
  private let latitudes: (south: Double, north: Double)

  convenience init(within shape: GeoShape) {
    switch shape {
    case .box(let a, let b):
      let box = Box(Vector(flat: a), Vector(flat: b))
      self.init(.box(box), .plane, box)
    case .polygon(let points):
      let ring = PlanarRing(points)
      self.init(.ring(ring), .plane, ring.bounds)
    case .disc(let center, let radius):
      let reach = radius * (1 + 1e-14) + max(abs(center.x), abs(center.y)) * 1e-15 + 1e-150
      self.init(
        .disc(center: center, radius: radius), .plane,
        Box(Vector(flat: center), Vector(flat: center)).padded(by: reach))
    case .circle(let circle):
      let cap = Cap(circle)
      self.init(
        .cap(cap), .sphere, Box(cap.center, cap.center).padded(by: min(cap.reach, 2) + Vector.tolerance))
    case .geometry(let geometry): self.init(.within(geometry.figure), .sphere, geometry.figure.bounds)
    }
  }

  convenience init(intersecting geometry: Geometry) {
    self.init(.intersects(geometry.figure), .sphere, geometry.figure.bounds)
  }

  private init(_ form: consuming Form, _ space: Space, _ bounds: Box) {
    self.form = form
    (self.space, self.bounds) = (space, bounds)
    func latitude(_ z: Double) -> Double { asin(min(max(z, -1), 1)) * (180 / .pi) }
    latitudes =
      space == .plane
      ? (bounds.low.y, bounds.high.y) : (latitude(bounds.low.z) - 1e-5, latitude(bounds.high.z) + 1e-5)
  }

  func holds(at path: CompiledPath?, in subject: PackedValue, context: inout MatchContext) throws(QueryError)
    -> Bool
  {
    guard let path else { return try holds(for: subject, context: &context) }
    return try path.hasPossibleLocation(in: subject) { value throws(QueryError) in
      try holds(for: value, context: &context)
    }
  }

  @inline(__always)
  private func holds(for value: PackedValue, context: inout MatchContext) throws(QueryError) -> Bool {
    switch try context.location(value) {
    case nil: return false
    case .point(let point):
      guard latitudes.south <= point.y, point.y <= latitudes.north else { return false }
      if space == .plane { return accepts(point: Vector(flat: point)) }
      return point.isOnEarth && accepts(point: Vector(point))
    case .shape(let geometry):
      return try Budget.limiting(to: context.budget) { accepts(figure: geometry.figure) }
    case .flawedShape(let geometry):
      if try Budget.limiting(to: context.budget, { accepts(figure: geometry.figure) }) {
        context.hasPassedOverShape = true
      }
      return false
    }
  }

  func accepts(_ location: PreparedLocation) -> Bool {
    switch location {
    case .point(let point): accepts(point: point)
    case .figure(let figure): accepts(figure: figure)
    case .flawedFigure: false
    }
  }

  @inline(__always)
  func accepts(point: Vector) -> Bool {
    switch form {
    case .box(let box): box.overlaps(Box(low: point, high: point))
    case .ring(let ring): ring.contains(PlanarPoint(x: point.x, y: point.y))
    case .disc(let center, let radius): Self.isWithin(radius, of: center, PlanarPoint(x: point.x, y: point.y))
    case .cap(let cap): cap.contains(point)
    case .within(let figure): figure.contains(point)
    case .intersects(let figure): figure.intersects(point)
    }
  }

  private func accepts(figure stored: SphericalShape) -> Bool {
    switch form {
    case .box: false
    case .ring: false
    case .disc: false
    case .cap(let cap): cap.contains(stored)
    case .within(let figure): figure.contains(stored)
    case .intersects(let figure): figure.intersects(stored)
    }
  }

  /// A faster polygon test, if it is worth building for `count` points.
  func strips(forTesting count: Int) -> PolygonStrips? {
    switch form {
    case .ring(let ring): ring.strips(forTesting: count)
    case .within(let figure): figure.strips(forTesting: count)
    case .intersects(let figure): figure.strips(forTesting: count)
    default: nil
    }
  }

  /// The circle, if the test is for one.
  var cap: Cap? {
    switch form {
    case .cap(let cap): cap
    default: nil
    }
  }

  /// Along an axis MongoDB adds the radius to the smaller coordinate, which rounds differently.
  @inline(__always)
  private static func isWithin(_ radius: Double, of center: PlanarPoint, _ point: PlanarPoint) -> Bool {
    if point.x == center.x { return max(point.y, center.y) <= min(point.y, center.y) + radius }
    if point.y == center.y { return max(point.x, center.x) <= min(point.x, center.x) + radius }
    return point.distance(to: center) <= radius
  }
}
