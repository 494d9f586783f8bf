/// A polygon as Parse's SDKs have it. It encodes in the REST form that Parse saves, latitude first:
/// `{"__type": "Polygon", "coordinates": [[0, 0], [0, 1], [1, 1]]}`.
public struct ParsePolygon: Hashable, Sendable, QueryOperand, GeoAreaRepresentable {
  /// The corners as they were given, open or closed.
  public let points: [ParseGeoPoint]

  /// Creates a polygon from `[latitude, longitude]` pairs.
  ///
  /// - Throws: `invalid-geometry` for a pair that is no point, or fewer than three different points.
  public init(_ pairs: [[Double]]) throws(QueryError) {
    try self.init(
      pairs.map { pair throws(QueryError) in
        guard pair.count == 2 else {
          throw QueryError(.invalidGeometry, "a corner is [latitude, longitude], not \(pair.count) numbers")
        }
        return try Coordinate(latitude: pair[0], longitude: pair[1])
      })
  }

  /// Creates a polygon from points.
  ///
  /// - Throws: `invalid-geometry` for a point out of range, or fewer than three different points.
  public init(_ points: [some GeoPointRepresentable]) throws(QueryError) {
    self.points = try points.map { point throws(QueryError) in
      try ParseGeoPoint(location: point)
    }
    try GeoShape.requirePolygon(pointCount: Set(self.points).count)
  }

  /// Creates a polygon from `[latitude, longitude]` pairs, under the SDK's label.
  public init(coordinates: [[Double]]) throws(QueryError) { try self.init(coordinates) }

  /// Creates a polygon from `[latitude, longitude]` pairs of whole degrees.
  public init(coordinates: [[Int]]) throws(QueryError) {
    try self.init(coordinates.map { $0.map(Double.init) })
  }

  /// Creates a polygon from points, under the SDK's label.
  public init(coordinates: [some GeoPointRepresentable]) throws(QueryError) { try self.init(coordinates) }

  /// Returns whether `point` is inside or on the outline, with edges that are straight in degrees.
  ///
  /// This is the flat test of `withinPolygon`, not the spherical one of `polygonContains`. It differs from a
  /// query only for a point exactly on a slanted edge, which MongoDB keeps on an east side alone.
  public func contains(_ point: some GeoPointRepresentable) -> Bool {
    let corners = points.map(\.coordinate.planar)
    let (x, y) = (point.longitude, point.latitude)
    let isOnOutline = zip(corners, corners.dropFirst() + [corners[0]]).contains { a, b in
      (b.x - a.x) * (y - a.y) == (b.y - a.y) * (x - a.x)
        && (min(a.x, b.x)...max(a.x, b.x)).contains(x) && (min(a.y, b.y)...max(a.y, b.y)).contains(y)
    }
    return isOnOutline || PlanarRing(corners).contains(PlanarPoint(x: x, y: y))
  }

  /// A `Polygon` object.
  public var parseValue: Value {
    [
      "__type": "Polygon",
      "coordinates": .array(points.map { [.double($0.latitude), .double($0.longitude)] }),
    ]
  }

  /// The closed GeoJSON Polygon that Parse Server stores.
  public var queryValue: Value {
    let ring = points + (points.first == points.last ? [] : [points[0]])
    return ["type": "Polygon", "coordinates": [ring.queryValue]]
  }

  /// The flat polygon that `withinPolygon` tests.
  public var geoArea: GeoArea { .polygon(points) }

  /// The area.
  public var kinveyArgument: Value { geoArea.kinveyArgument }
}

extension ParsePolygon {
  /// Reads a GeoJSON Polygon that has no holes. Its corners come closed, as they do from Parse Server.
  init?(stored: Value) {
    guard let geoJSON = stored.documentValue, geoJSON["type"] == "Polygon",
      let rings = geoJSON["coordinates"]?.arrayValue, rings.count == 1, let ring = rings[0].arrayValue
    else { return nil }
    let pairs: [[Double]] = ring.map { ($0.arrayValue ?? []).compactMap(\.doubleValue).reversed() }
    try? self.init(pairs)
  }
}

extension ParsePolygon: Codable {
  /// Decodes a `Polygon` object.
  public init(from decoder: any Decoder) throws {
    let object = try decoder.parseObject(ofType: "Polygon")
    let pairs = try object.decode([[Double]].self, forKey: .coordinates)
    do {
      try self.init(pairs)
    } catch {
      throw DecodingError.dataCorruptedError(
        forKey: .coordinates, in: object, debugDescription: error.message)
    }
  }

  /// Encodes a `Polygon` object.
  public func encode(to encoder: any Encoder) throws {
    var object = encoder.container(keyedBy: ParseCodingKey.self)
    try object.encode("Polygon", forKey: .type)
    try object.encode(points.map { [$0.latitude, $0.longitude] }, forKey: .coordinates)
  }
}
