extension Document {
  /// Creates the document that stands for `model`, under the names that its `CodingKeys` give.
  ///
  /// | Swift | Stored as |
  /// | --- | --- |
  /// | ``Coordinate``, ``ParseGeoPoint`` | `[longitude, latitude]` |
  /// | ``ParsePolygon`` | a closed GeoJSON Polygon |
  /// | ``Geometry`` | its GeoJSON |
  /// | `Date` | a date, to the millisecond |
  /// | `Data` | binary data |
  /// | `Decimal` | a decimal number |
  /// | `UUID`, `URL` | text, as in JSON |
  /// | ``ObjectID``, ``Value``, ``Document`` | itself |
  /// | a dictionary | a document with its keys sorted |
  /// | an optional property that is `nil` | a missing field |
  ///
  /// - Throws: `invalid-data` if the model throws or is no object, and `limit` past 100 levels.
  public init(encoding model: some Encodable) throws(QueryError) {
    let value = try Value(encoding: model)
    guard case .document(let document) = value else {
      throw QueryError(
        .invalidData, "\(type(of: model)) encodes as \(value.typeDescription), not as an object",
        hint: "wrap it in a struct")
    }
    try document.requireShallow()
    self = document
  }

  /// Returns the model that this document stands for.
  ///
  /// It reads what ``init(encoding:)`` writes. It also takes any stored point for a ``Coordinate``, by the names of
  /// its keys where they say which number is which, ISO 8601 text for a `Date`, Base64 for `Data`, a binary UUID for
  /// a `UUID`, an ObjectId for a `String`, and any number that fits exactly for an integer.
  ///
  /// - Throws: `invalid-data`, naming the field.
  public func decode<Model: Decodable>(as type: Model.Type = Model.self) throws(QueryError) -> Model {
    do {
      try requireShallow()
      return try ValueDecoder(self).decode(type)
    } catch {
      throw QueryError(codingFailure: error, doing: "cannot decode \(type)")
    }
  }
}

extension Value {
  /// Returns the value as a Swift type, as ``Document/decode(as:)`` does for a whole document.
  ///
  ///     let point = try object["location"]?.decode(as: ParseGeoPoint.self)
  public func decode<Model: Decodable>(as type: Model.Type = Model.self) throws(QueryError) -> Model {
    try (["value": self] as Document).decode(as: Wrapped<Model>.self).value
  }

  private struct Wrapped<Model: Decodable>: Decodable {
    let value: Model
  }

  init(encoding model: some Encodable) throws(QueryError) {
    do {
      self = try ValueEncoder.encode(model)
    } catch {
      throw QueryError(codingFailure: error, doing: "cannot encode \(type(of: model))")
    }
  }
}

extension QueryError {
  fileprivate init(codingFailure error: any Error, doing task: String) {
    if let error = error as? QueryError {
      self = error.at(task)
      return
    }
    var (path, problem) = ([any CodingKey](), "\(error)")
    switch error {
    case DecodingError.typeMismatch(_, let context), DecodingError.valueNotFound(_, let context),
      DecodingError.keyNotFound(_, let context), DecodingError.dataCorrupted(let context):
      (path, problem) = (context.codingPath, context.debugDescription)
    case EncodingError.invalidValue(_, let context):
      (path, problem) = (context.codingPath, context.debugDescription)
    default: break
    }
    let place = path.isEmpty ? "" : " at " + path.map(\.stringValue).joined(separator: ".").quoted
    self.init(.invalidData, "\(task)\(place): \(problem)")
  }
}
