/// Any GeoJSON geometry, as points, lines and polygons on the sphere.
final class SphericalShape: Sendable {
  enum Part {
    case point(Vector)
    case line(Polyline)
    case polygon(SphericalPolygon)
  }

  let parts: BoxedItems<Part>
  let bounds: Box
  /// The figure, if it is one polygon or one point: the usual cases, which skip the search for a part.
  private let onlyPolygon: SphericalPolygon?
  private let onlyPoint: Vector?

  /// There is at least one part.
  init(_ parts: [Part]) {
    self.parts = BoxedItems(parts, bounds: \.bounds)
    bounds = parts.reduce(.empty) { $0.union($1.bounds) }
    onlyPolygon = parts.count == 1 ? parts[0].polygon : nil
    onlyPoint = if parts.count == 1, case .point(let point) = parts[0] { point } else { nil }
  }

  /// Whether one of the polygons holds `point`.
  @inline(__always)
  func contains(_ point: Vector) -> Bool {
    if let placement = onlyPolygon?.placement(of: point) { return placement != .outside }
    return parts.hasItem(overlapping: Box(point, point)) { $0.polygon != nil && $0.touches(point) }
  }

  /// A quicker test of points, if this is one polygon with no holes and it is worth building for `count` points.
  func strips(forTesting count: Int) -> PolygonStrips? {
    guard let onlyPolygon, onlyPolygon.holes.items.isEmpty else { return nil }
    return onlyPolygon.shell.strips(forTesting: count)
  }

  /// Whether each part of `other` fits inside one polygon of this figure.
  func contains(_ other: SphericalShape) -> Bool {
    var poller = DeadlinePoller()
    return other.parts.items.allSatisfy { part in
      parts.hasItem(overlapping: part.bounds) { mine in
        guard !poller.isOverBudget(after: 16), let area = mine.polygon else { return false }
        return switch part {
        case .point(let point): mine.touches(point)
        case .line(let line): area.contains(line)
        case .polygon(let polygon): area.contains(polygon)
        }
      }
    }
  }

  func intersects(_ point: Vector) -> Bool {
    if let placement = onlyPolygon?.placement(of: point) { return placement != .outside }
    return parts.hasItem(overlapping: Box(point, point)) { $0.touches(point) }
  }

  func intersects(_ other: SphericalShape) -> Bool {
    if let onlyPoint { return other.intersects(onlyPoint) }
    var poller = DeadlinePoller()
    return other.parts.hasItem(overlapping: bounds) { part in
      parts.hasItem(overlapping: part.bounds) { poller.isOverBudget(after: 16) || $0.intersects(part) }
    }
  }

  /// The angle from `point` to the nearest part.
  func distance(to point: Vector) -> Double {
    parts.items.reduce(.infinity) { min($0, $1.distance(to: point)) }
  }
}

extension SphericalShape.Part {
  var polygon: SphericalPolygon? { if case .polygon(let polygon) = self { polygon } else { nil } }

  var bounds: Box {
    switch self {
    case .point(let point): Box(point, point).padded(by: 2 * Vector.tolerance)
    case .line(let line): line.bounds
    case .polygon(let polygon): polygon.bounds
    }
  }

  fileprivate func touches(_ point: Vector) -> Bool {
    switch self {
    case .point(let mine): mine.touches(point)
    case .line(let line): line.touches(point)
    case .polygon(let polygon): polygon.placement(of: point) != .outside
    }
  }

  fileprivate func distance(to point: Vector) -> Double {
    switch self {
    case .point(let mine): point.angle(to: mine)
    case .line(let line): line.distance(to: point)
    case .polygon(let polygon): polygon.distance(to: point)
    }
  }

  fileprivate func intersects(_ other: SphericalShape.Part) -> Bool {
    switch (self, other) {
    case (.point(let point), let part), (let part, .point(let point)): part.touches(point)
    case (.line(let a), .line(let b)): a.meets(b)
    case (.line(let line), .polygon(let polygon)), (.polygon(let polygon), .line(let line)):
      polygon.meets(line)
    case (.polygon(let a), .polygon(let b)): a.overlaps(b)
    }
  }
}
