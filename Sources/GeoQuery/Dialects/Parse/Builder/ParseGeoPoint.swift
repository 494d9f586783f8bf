/// A point as Parse's SDKs have it. It encodes in the REST form that Parse saves:
/// `{"__type": "GeoPoint", "latitude": 40, "longitude": -30}`.
public struct ParseGeoPoint: Hashable, Sendable, GeoPointRepresentable {
  /// The same place, as the rest of GeoQuery takes it.
  public let coordinate: Coordinate

  /// Creates a point at `coordinate`.
  public init(_ coordinate: Coordinate) { self.coordinate = coordinate }

  /// Creates a point. The ends of both ranges are allowed, though a query under the guide's rules refuses them.
  ///
  /// - Throws: `invalid-geometry` if either number is out of range.
  public init(latitude: Double, longitude: Double) throws(QueryError) {
    coordinate = try Coordinate(latitude: latitude, longitude: longitude)
  }

  /// Creates a point at any other, such as a `CLLocation`.
  ///
  /// - Throws: `invalid-geometry` if it is out of range.
  public init(location: some GeoPointRepresentable) throws(QueryError) {
    coordinate = try Coordinate(location)
  }

  /// Degrees north, from -90 to 90.
  public var latitude: Double { coordinate.latitude }

  /// Degrees east, from -180 to 180.
  public var longitude: Double { coordinate.longitude }

  /// Returns the angle to `other` along a great circle.
  public func distanceInRadians(to other: some GeoPointRepresentable) -> Double {
    coordinate.distance(to: other).radians
  }

  /// Returns the distance to `other`, at the SDKs' 3958.8 miles to the radian.
  public func distanceInMiles(to other: some GeoPointRepresentable) -> Double {
    coordinate.distance(to: other).value(in: .parseClientMiles)
  }

  /// Returns the distance to `other`, at 6371 kilometres to the radian.
  public func distanceInKilometers(to other: some GeoPointRepresentable) -> Double {
    coordinate.distance(to: other).kilometers
  }
}

extension ParseGeoPoint: Codable {
  /// Decodes a `GeoPoint` object.
  public init(from decoder: any Decoder) throws {
    let object = try decoder.parseObject(ofType: "GeoPoint")
    let (latitude, longitude) = try (
      object.decode(Double.self, forKey: .latitude), object.decode(Double.self, forKey: .longitude)
    )
    do {
      try self.init(latitude: latitude, longitude: longitude)
    } catch {
      throw DecodingError.dataCorrupted(
        .init(codingPath: decoder.codingPath, debugDescription: error.message))
    }
  }

  /// Encodes a `GeoPoint` object.
  public func encode(to encoder: any Encoder) throws {
    var object = encoder.container(keyedBy: ParseCodingKey.self)
    try object.encode("GeoPoint", forKey: .type)
    try object.encode(latitude, forKey: .latitude)
    try object.encode(longitude, forKey: .longitude)
  }
}

enum ParseCodingKey: String, CodingKey {
  case type = "__type"
  case latitude, longitude, coordinates
}

extension Decoder {
  func parseObject(ofType expected: String) throws -> KeyedDecodingContainer<ParseCodingKey> {
    let object = try container(keyedBy: ParseCodingKey.self)
    let type = try object.decode(String.self, forKey: .type)
    guard type == expected else {
      throw DecodingError.dataCorruptedError(
        forKey: .type, in: object, debugDescription: "expected a \(expected), found \(type.quoted)")
    }
    return object
  }
}
