// Decoding checks a value as its initialiser does, so one that exists is still valid.

extension Distance: Codable {
  /// Decodes an object whose one key is the unit, such as `meters`, `kilometers`, `miles` or `radians`.
  public init(from decoder: any Decoder) throws {
    let object = try decoder.container(keyedBy: Unit.self)
    guard let unit = object.allKeys.first, object.allKeys.count == 1 else {
      let problem = "a distance has one of the keys meters, kilometers, miles and radians"
      throw DecodingError.dataCorrupted(.init(codingPath: decoder.codingPath, debugDescription: problem))
    }
    self.init(try object.decode(Double.self, forKey: unit), unit)
  }

  /// Encodes the length under the unit that it was written in: `{"kilometers": 7}`.
  public func encode(to encoder: any Encoder) throws {
    var object = encoder.container(keyedBy: Unit.self)
    try object.encode(value, forKey: unit)
  }
}

extension Circle: Codable {
  private enum CodingKeys: String, CodingKey { case center, radius }

  /// Decodes `center` and `radius`.
  public init(from decoder: any Decoder) throws {
    let object = try decoder.container(keyedBy: CodingKeys.self)
    let center = try object.decode(Coordinate.self, forKey: .center)
    let radius = try object.decode(Distance.self, forKey: .radius)
    self = try decoder.validating { () throws(QueryError) in try Circle(center: center, radius: radius) }
  }

  /// Encodes `{"center": [longitude, latitude], "radius": {"kilometers": 7}}`.
  public func encode(to encoder: any Encoder) throws {
    var object = encoder.container(keyedBy: CodingKeys.self)
    try object.encode(center, forKey: .center)
    try object.encode(radius, forKey: .radius)
  }
}

extension FlatPolygon: Codable {
  private enum CodingKeys: String, CodingKey { case vertices }

  /// Decodes `vertices`.
  public init(from decoder: any Decoder) throws {
    let vertices = try decoder.container(keyedBy: CodingKeys.self).decode(
      [Coordinate].self, forKey: .vertices)
    self = try decoder.validating { () throws(QueryError) in try FlatPolygon(vertices) }
  }

  /// Encodes `{"vertices": [[longitude, latitude], …]}`. A query sees no location there: store a ``Geometry``.
  public func encode(to encoder: any Encoder) throws {
    var object = encoder.container(keyedBy: CodingKeys.self)
    try object.encode(vertices, forKey: .vertices)
  }
}

extension Geometry: Codable {
  /// Decodes GeoJSON.
  public init(from decoder: any Decoder) throws {
    let object = try decoder.singleValueContainer().decode(Document.self)
    // Most decoders lose the order of keys, and GeoJSON is written with its type first.
    let fields = object.filter { $0.key == "type" } + object.filter { $0.key != "type" }
    let geoJSON = Document(fields.map { ($0.key, $0.value) })
    self = try decoder.validating { () throws(QueryError) in try Geometry(geoJSON: geoJSON) }
  }

  /// Encodes the GeoJSON, which a geo query finds in a model.
  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(geoJSON)
  }
}
