// On a restricted query, each of these also throws `forbidden` if the result would break the policy.
extension Query {
  /// Returns the query with its results nearest first. Documents with no location in `field` are left out.
  ///
  /// - Parameters:
  ///   - point: Where distances are measured from, along great circles.
  ///   - field: The dotted path of the location.
  ///   - maximum: The greatest distance, inclusive, or `nil` for none.
  /// - Throws: `invalid-query` if the query already has a near condition, and `invalid-geometry` for a negative
  ///   distance.
  public func near(_ point: Coordinate, on field: String, within maximum: Distance? = nil) throws(QueryError)
    -> Query
  {
    try near(.spherical(point, min: nil, max: maximum), on: field)
  }

  /// Returns the query with its results nearest first, from `minimum` outwards. Both bounds are inclusive.
  ///
  /// - Throws: `invalid-query` if the query already has a near condition, and `invalid-geometry` for a negative
  ///   distance.
  public func near(
    _ point: Coordinate, on field: String, from minimum: Distance?, within maximum: Distance? = nil
  )
    throws(QueryError) -> Query
  {
    try near(.spherical(point, min: minimum, max: maximum), on: field)
  }

  /// Returns the query with its results nearest first, between the bounds of `measure`.
  ///
  ///     try query.near(.planar(PlanarPoint(x: 3, y: 4), min: nil, max: 10), on: "position")
  ///
  /// - Throws: `invalid-query` if the query already has a near condition, and `invalid-geometry` for a negative
  ///   distance.
  public func near(_ measure: Near.Measure, on field: String) throws(QueryError) -> Query {
    guard near == nil else { throw Near.repeated }
    let near = Near(path: try FieldPath(strict: field), measure: try measure.checked())
    return try revised { $0.near = near }
  }

  /// Returns the query with another sort, which also replaces the order of near.
  ///
  /// - Parameter keys: Paths between commas, with a minus sign for descending: `-stars,name`.
  /// - Throws: `invalid-query` for a bad or repeated path, or more than 32.
  public func sorted(by keys: String) throws(QueryError) -> Query {
    try sorted(by: SortKey.list(keys))
  }

  /// Returns the query with another sort, which also replaces the order of near.
  ///
  /// - Throws: `invalid-query` for a bad or repeated path, or more than 32.
  public func sorted(by keys: [SortKey]) throws(QueryError) -> Query {
    for key in keys { _ = try FieldPath(strict: key.path.text) }
    try SortKey.check(keys)
    return try revised { $0.sort = keys }
  }

  /// Returns the query skipping its first `count` results.
  ///
  /// - Throws: `invalid-query` if `count` is negative.
  public func skip(_ count: Int) throws(QueryError) -> Query {
    guard count >= 0 else { throw QueryError(.invalidQuery, "skip must be zero or more, not \(count)") }
    return try revised { $0.skip = count }
  }

  /// Returns the query giving at most `count` results. Unlike MongoDB's limit, 0 means none.
  ///
  /// - Throws: `invalid-query` if `count` is negative.
  public func limit(_ count: Int) throws(QueryError) -> Query {
    guard count >= 0 else { throw QueryError(.invalidQuery, "limit must be zero or more, not \(count)") }
    return try revised { $0.limit = count }
  }

  /// Returns the query giving only these dotted paths and `_id`, or whole documents if there are none.
  ///
  /// - Throws: `invalid-query` for a bad path.
  public func fields(_ paths: [String]) throws(QueryError) -> Query {
    let projection = try Projection(including: paths.map(FieldPath.init(strict:)))
    return try revised { $0.projection = projection }
  }

  /// Returns the query giving everything but these dotted paths.
  ///
  /// - Throws: `invalid-query` for a bad path, or one that lies under another.
  public func excludingFields(_ paths: [String]) throws(QueryError) -> Query {
    let projection = try Projection(paths.map(FieldPath.init(strict:)).map { Projection.Entry($0, .exclude) })
    return try revised { $0.projection = projection }
  }
}

extension Near.Measure {
  /// The same bounds, with no infinite maximum.
  fileprivate func checked() throws(QueryError) -> Near.Measure {
    func check(_ min: Distance?, _ max: Distance?) throws(QueryError) {
      try min?.requireNonNegative("a distance")
      try max?.requireNonNegative("a distance")
      guard min?.value != .infinity else {
        throw QueryError(.invalidGeometry, "the least distance must be finite")
      }
    }
    switch self {
    case .planar(let center, let min, let max):
      try center.requireFinite()
      try check(min.map(Distance.radians), max.map(Distance.radians))
      return .planar(center, min: min, max: max == .infinity ? nil : max)
    case .spherical(let center, let min, let max):
      try check(min, max)
      return .spherical(center, min: min, max: max?.value == .infinity ? nil : max)
    }
  }
}
