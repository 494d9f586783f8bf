// Fields named by a model's coding keys, so that the compiler catches a typo.

extension Field {
  /// Names the field of a coding key: `Field(Venue.CodingKeys.stars)`. Further keys lead into nested models.
  public init(_ key: some CodingKey, _ nested: any CodingKey...) {
    self.init(([key] + nested).map(\.stringValue).joined(separator: "."))
  }
}

extension Query {
  /// Returns the query with its results nearest first, by the location under a coding key.
  ///
  /// - Parameters:
  ///   - point: Where distances are measured from, along great circles.
  ///   - key: The location's key.
  ///   - minimum: The least distance, inclusive, or `nil` for none.
  ///   - maximum: The greatest distance, inclusive, or `nil` for none.
  /// - Throws: `invalid-query` if the query already has a near condition, and `invalid-geometry` for a negative
  ///   distance.
  public func near(
    _ point: some GeoPointRepresentable, on key: some CodingKey, from minimum: Distance? = nil,
    within maximum: Distance? = nil
  ) throws(QueryError) -> Query {
    try near(.spherical(Coordinate(point), min: minimum, max: maximum), on: key.stringValue)
  }

  /// Returns the query with another sort, by the field of a coding key.
  public func sorted(by key: some CodingKey, descending: Bool = false) throws(QueryError) -> Query {
    try sorted(by: [SortKey(FieldPath(strict: key.stringValue), isAscending: !descending)])
  }

  /// Returns the query with one more sort key, which decides where the earlier ones tie.
  public func thenSorted(by key: some CodingKey, descending: Bool = false) throws(QueryError) -> Query {
    try sorted(by: sort + [SortKey(FieldPath(strict: key.stringValue), isAscending: !descending)])
  }

  /// Returns the query giving only the fields of these coding keys, and `_id`.
  public func fields(_ key: some CodingKey, _ others: any CodingKey...) throws(QueryError) -> Query {
    try fields(([key] + others).map(\.stringValue))
  }
}
