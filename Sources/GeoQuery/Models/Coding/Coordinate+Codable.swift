extension Coordinate: Codable {
  /// Decodes `[longitude, latitude]`, a GeoJSON Point, or an object whose keys say which number is which.
  ///
  /// The keys are named as a table's columns may be: `latitude` or `lat`, and `longitude`, `lng`, `lon` or `long`,
  /// also inside a name such as `geo_lat`, or else `y` and `x`. They may come in any order and letter case, and hold
  /// numbers or their text. An altitude and other keys are ignored.
  public init(from decoder: any Decoder) throws {
    let point: PlanarPoint
    if var pair = try? decoder.unkeyedContainer() {
      point = PlanarPoint(x: try pair.decode(Double.self), y: try pair.decode(Double.self))
    } else {
      point = try Self.point(in: decoder.container(keyedBy: PathKey.self))
    }
    self = try decoder.validating { () throws(QueryError) in try Coordinate(point) }
  }

  /// Encodes `[longitude, latitude]`.
  public func encode(to encoder: any Encoder) throws {
    var pair = encoder.unkeyedContainer()
    try pair.encode(longitude)
    try pair.encode(latitude)
  }

  private static func point(in object: KeyedDecodingContainer<PathKey>) throws -> PlanarPoint {
    if (try? object.decode(String.self, forKey: PathKey(stringValue: "type"))) == "Point",
      var pair = try? object.nestedUnkeyedContainer(forKey: PathKey(stringValue: "coordinates"))
    {
      return PlanarPoint(x: try pair.decode(Double.self), y: try pair.decode(Double.self))
    }
    let keys = object.allKeys.sorted { $0.stringValue < $1.stringValue }
    func degrees(_ key: PathKey) throws -> Double {
      try (try? object.decode(String.self, forKey: key)).flatMap(Double.init)
        ?? object.decode(Double.self, forKey: key)
    }
    if let axes = AxisKeys(among: keys.map(\.stringValue)) {
      return PlanarPoint(x: try degrees(keys[axes.longitude]), y: try degrees(keys[axes.latitude]))
    }
    let problem =
      "expected [longitude, latitude], a GeoJSON Point, or an object with a latitude and a longitude"
    throw DecodingError.dataCorrupted(.init(codingPath: object.codingPath, debugDescription: problem))
  }
}

extension Decoder {
  /// Returns what `make` does, and reports its refusal as corrupt data at this decoder's path.
  package func validating<Output>(_ make: () throws(QueryError) -> Output) throws -> Output {
    do {
      return try make()
    } catch {
      throw DecodingError.dataCorrupted(
        .init(codingPath: codingPath, debugDescription: error.message, underlyingError: error))
    }
  }
}
