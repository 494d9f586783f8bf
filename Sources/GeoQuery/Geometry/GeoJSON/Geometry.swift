/// A GeoJSON geometry that MongoDB accepts: points, lines, or polygons with great-circle edges and holes.
///
///     let zone = try Geometry(geoJSON: ["type": "Polygon", "coordinates": [[[0, 0], [2, 0], [1, 2], [0, 0]]]])
///
/// A ring means the smaller of its two sides, whichever way it winds, and may cross the 180th meridian.
public struct Geometry: Sendable {
  /// The geometry as it was given.
  public let geoJSON: Document
  let figure: SphericalShape
  /// Whether MongoDB's strict-winding CRS makes its one polygon the left side of its ring, however large.
  public let hasStrictWinding: Bool
  /// The number of positions as written.
  package let vertexCount: Int

  /// The most vertices that a new geometry may have, with the error for one that has more.
  struct VertexLimit: Sendable {
    let count: Int
    let refusal: @Sendable (Int) -> QueryError
  }

  /// Enforced before the costly ring validation.
  @TaskLocal static var vertexLimit: VertexLimit?

  /// Checks and indexes a geometry. A Feature is not one: pass its `geometry`.
  ///
  /// - Throws: `invalid-geometry`, naming the position, vertex or edges at fault.
  public init(geoJSON: Document) throws(QueryError) {
    let source = try geoJSON.withPacked(GeoJSONReader.init(_:))
    if let limit = Self.vertexLimit {
      let corners = source.polygons.joined().reduce(0) { $0 + $1.count - 1 }
      let count = source.points.count + source.lines.joined().count + corners
      guard count <= limit.count else { throw limit.refusal(count) }
    }
    self.geoJSON = geoJSON
    figure = try SphericalShapeBuilder.figure(from: source)
    hasStrictWinding = source.hasStrictWinding
    vertexCount =
      source.lines.reduce(source.points.count) { $0 + $1.count }
      + source.polygons.joined().reduce(0) { $0 + $1.count }
  }

  /// What can be measured to of a shape that is not valid. `nil` unless its positions are degrees.
  init?(flawed value: PackedValue) {
    let source = GeoJSONReader(drawing: value)
    let positions = source.points + source.lines.joined() + source.polygons.joined().joined()
    guard value["crs"] == nil, !positions.isEmpty, positions.allSatisfy(\.isNearlyOnEarth),
      let figure = SphericalShapeBuilder.uncheckedFigure(from: source)
    else { return nil }
    (geoJSON, self.figure) = (Document(copying: value), figure)
    (hasStrictWinding, vertexCount) = (false, positions.count)
  }

  package init(point: Coordinate) {
    geoJSON = ["type": "Point", "coordinates": point.planar.value]
    figure = SphericalShape([.point(Vector(point.planar))])
    hasStrictWinding = false
    vertexCount = 1
  }

  /// Returns whether one of the polygons contains `point`. Boundaries count as inside, those of holes too.
  public func contains(_ point: Coordinate) -> Bool { figure.contains(Vector(point.planar)) }

  /// Whether there is a polygon, without which nothing can be within the geometry.
  package var canContain: Bool { figure.parts.items.contains { $0.polygon != nil } }

  /// The position, if the type is Point.
  package var singlePoint: Coordinate? {
    geoJSON.withPacked {
      $0["type"]?.equals(literal: "Point") == true ? try? Coordinate(GeoJSONReader.point(of: $0)) : nil
    }
  }

  /// Its points, with the longitude as `x`. This and the next two read the GeoJSON again.
  public var points: [PlanarPoint] { source.points }
  /// The vertices of each line.
  public var lines: [[PlanarPoint]] { source.lines }
  /// Each polygon's closed rings as they were written, the outer one first and then its holes.
  public var polygons: [[[PlanarPoint]]] { source.polygons }

  private var source: GeoJSONReader { geoJSON.withPacked(GeoJSONReader.init(drawing:)) }

  /// Whether an outer ring, drawn on a flat map, winds anticlockwise round an area over 180° wide, and yet
  /// selects its other side.
  package var seemsInverted: Bool {
    let shells = figure.parts.items.compactMap { $0.polygon?.shell }
    guard !hasStrictWinding, shells.contains(where: { !$0.isOnLeft && $0.bounds.isWide }) else {
      return false
    }
    return polygons.contains { rings in
      let (ring, longitudes) = (rings[0], rings[0].map(\.x))
      let flatArea = zip(ring, ring.dropFirst()).reduce(0) { $0 + $1.0.x * $1.1.y - $1.1.x * $1.0.y }
      let isContinuous = zip(longitudes, longitudes.dropFirst()).allSatisfy { abs($0 - $1) <= 180 }
      return isContinuous && flatArea > 0 && (longitudes.max() ?? 0) - (longitudes.min() ?? 0) > 180
        && shells.contains { !$0.isOnLeft && $0.outline.vertices[0] == Vector(ring[0]) }
    }
  }
}

extension Geometry: Hashable {
  /// Whether the two were given as the same GeoJSON.
  public static func == (a: Geometry, b: Geometry) -> Bool { a.geoJSON == b.geoJSON }

  /// Hashes the GeoJSON.
  public func hash(into hasher: inout Hasher) { hasher.combine(geoJSON) }
}

extension Box {
  /// Whether a box on the unit sphere spans more than a few degrees.
  fileprivate var isWide: Bool { (high - low).lengthSquared > 0.01 }
}

extension PlanarPoint {
  /// Outlines are often drawn on past the 180th meridian, or rounded to just past a pole.
  var isNearlyOnEarth: Bool { abs(x) <= 360 && abs(y) <= 90.001 }
}
