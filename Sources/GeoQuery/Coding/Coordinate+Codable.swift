extension Coordinate: Codable {
  /// Decodes `[longitude, latitude]`, a GeoJSON Point, or an object whose keys say which number is which.
  ///
  /// The keys are `latitude` or `lat`, and `longitude`, `lng`, `lon` or `long`, or else `y` and `x`. They may come
  /// in any order and letter case, and hold numbers or their text. An altitude and other keys are ignored.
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
    let keys = object.allKeys.sorted { $0.stringValue < $1.stringValue }
    func degrees(_ axis: CoordinateAxis, orUnder letter: String) throws -> Double? {
      let named = keys.first { $0.stringValue.withBytes { CoordinateAxis(key: $0) } == axis }
      guard let key = named ?? keys.first(where: { $0.stringValue.lowercased() == letter }) else {
        return nil
      }
      if let text = try? object.decode(String.self, forKey: key), let number = Double(text) { return number }
      return try object.decode(Double.self, forKey: key)
    }
    if let x = try degrees(.longitude, orUnder: "x"), let y = try degrees(.latitude, orUnder: "y") {
      return PlanarPoint(x: x, y: y)
    }
    if (try? object.decode(String.self, forKey: PathKey(stringValue: "type"))) == "Point" {
      var pair = try object.nestedUnkeyedContainer(forKey: PathKey(stringValue: "coordinates"))
      return PlanarPoint(x: try pair.decode(Double.self), y: try pair.decode(Double.self))
    }
    let problem =
      "expected [longitude, latitude], a GeoJSON Point, or an object with a latitude and a longitude"
    throw DecodingError.dataCorrupted(.init(codingPath: object.codingPath, debugDescription: problem))
  }
}

/// The half of a coordinate that a key names.
enum CoordinateAxis {
  case latitude, longitude

  /// Ignores letter case, and the underscore that Firestore puts in front.
  init?(key: Bytes) {
    let name = key.drop { $0 == UInt8(ascii: "_") }
    func matches(_ word: StaticString) -> Bool { name.elementsEqual(word.bytes) { $0 | 0x20 == $1 } }
    if matches("lat") || matches("latitude") {
      self = .latitude
    } else if matches("lng") || matches("lon") || matches("long") || matches("longitude") {
      self = .longitude
    } else {
      return nil
    }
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
