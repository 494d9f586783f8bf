import GeoQuery

extension Place: Codable {
  private enum CodingKeys: String, CodingKey {
    case name, coordinate, street, locality, region, postalCode, country, population, document
  }

  /// Decodes what ``encode(to:)`` writes. Only the name and the coordinate are required.
  public init(from decoder: any Decoder) throws {
    let object = try decoder.container(keyedBy: CodingKeys.self)
    self.init(
      name: try object.decode(String.self, forKey: .name),
      coordinate: try object.decode(Coordinate.self, forKey: .coordinate))
    street = try object.decodeIfPresent(String.self, forKey: .street)
    locality = try object.decodeIfPresent(String.self, forKey: .locality)
    region = try object.decodeIfPresent(String.self, forKey: .region)
    postalCode = try object.decodeIfPresent(String.self, forKey: .postalCode)
    country = try object.decodeIfPresent(String.self, forKey: .country)
    population = try object.decodeIfPresent(Int.self, forKey: .population)
    document = try object.decodeIfPresent(String.self, forKey: .document).map { json in
      try decoder.validating { () throws(QueryError) in try Document(json: json) }
    }
  }

  /// Encodes the properties under their names. The document is Extended JSON text, which keeps its key order
  /// and its types.
  public func encode(to encoder: any Encoder) throws {
    var object = encoder.container(keyedBy: CodingKeys.self)
    try object.encode(name, forKey: .name)
    try object.encode(coordinate, forKey: .coordinate)
    try object.encodeIfPresent(street, forKey: .street)
    try object.encodeIfPresent(locality, forKey: .locality)
    try object.encodeIfPresent(region, forKey: .region)
    try object.encodeIfPresent(postalCode, forKey: .postalCode)
    try object.encodeIfPresent(country, forKey: .country)
    try object.encodeIfPresent(population, forKey: .population)
    try object.encodeIfPresent(document.map { Value.document($0).json(style: .lossless) }, forKey: .document)
  }
}
