/// Something with a latitude and a longitude. It goes wherever a point is wanted.
///
/// ``Coordinate`` and ``ParseGeoPoint`` conform, and with `GeoQueryLocation` so do `CLLocation` and
/// `CLLocationCoordinate2D`. A query checks the range of each.
public protocol GeoPointRepresentable: QueryOperand {
  /// Degrees north.
  var latitude: Double { get }
  /// Degrees east.
  var longitude: Double { get }
}

extension GeoPointRepresentable {
  /// `[longitude, latitude]`.
  public var queryValue: Value { uncheckedPoint.value }

  /// A point, which equals a stored `[longitude, latitude]`.
  public var kinveyArgument: Value { ["point": .document(labelled)] }

  /// A `GeoPoint` object.
  public var parseValue: Value { geoPoint }

  var geoPoint: Value {
    ["__type": "GeoPoint", "latitude": .double(latitude), "longitude": .double(longitude)]
  }
  var labelled: Document { ["latitude": .double(latitude), "longitude": .double(longitude)] }
  var uncheckedPoint: PlanarPoint { PlanarPoint(x: longitude, y: latitude) }
}

extension Coordinate: GeoPointRepresentable {
  /// Creates the coordinate of any point.
  ///
  /// - Throws: `invalid-geometry` if it is out of range, as `kCLLocationCoordinate2DInvalid` is.
  public init(_ point: some GeoPointRepresentable) throws(QueryError) {
    try self.init(latitude: point.latitude, longitude: point.longitude)
  }

  /// The distance to any point along a great circle.
  public func distance(to other: some GeoPointRepresentable) -> Distance {
    .radians(Vector(planar).angle(to: Vector(other.uncheckedPoint)))
  }
}

extension Circle {
  /// Creates a circle around any point.
  ///
  /// - Throws: `invalid-geometry` if the point is out of range, or the radius negative or NaN.
  public init(center: some GeoPointRepresentable, radius: Distance) throws(QueryError) {
    try self.init(center: Coordinate(center), radius: radius)
  }

  /// Returns whether any point is inside. One that is out of range is not.
  public func contains(_ point: some GeoPointRepresentable) -> Bool {
    (try? Coordinate(point)).map { contains($0) } ?? false
  }
}

extension FlatPolygon {
  /// Creates a polygon from any points.
  ///
  /// - Throws: `invalid-geometry` for a point out of range, or fewer than three.
  public init(_ vertices: [some GeoPointRepresentable]) throws(QueryError) {
    try self.init(vertices.map { vertex throws(QueryError) in try Coordinate(vertex) })
  }

  /// Returns whether any point is inside. One that is out of range is not.
  public func contains(_ point: some GeoPointRepresentable) -> Bool {
    (try? Coordinate(point)).map { contains($0) } ?? false
  }
}

extension Geometry {
  /// Returns whether one of the polygons contains any point. One that is out of range is in none.
  public func contains(_ point: some GeoPointRepresentable) -> Bool {
    (try? Coordinate(point)).map { contains($0) } ?? false
  }
}

extension Query {
  /// Returns the query with its results nearest to any point first. Both bounds are inclusive.
  ///
  /// - Throws: `invalid-query` if the query already has a near condition, and `invalid-geometry` for a point out of
  ///   range or a negative distance.
  public func near(
    _ point: some GeoPointRepresentable, on field: String, from minimum: Distance? = nil,
    within maximum: Distance? = nil
  ) throws(QueryError) -> Query {
    try near(.spherical(Coordinate(point), min: minimum, max: maximum), on: field)
  }
}
