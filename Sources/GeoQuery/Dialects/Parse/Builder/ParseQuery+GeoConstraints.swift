extension ParseQuery {
  /// Orders the objects by their distance from `point`, nearest first.
  ///
  /// Under the guide's rules this stops at 100 miles, with a warning.
  public func whereKey(_ key: String, nearGeoPoint point: some GeoPointRepresentable) -> ParseQuery {
    adding(key, ["$nearSphere": point.geoPoint])
  }

  /// Keeps the objects within `miles` of `point`, nearest first, at the SDKs' 3958.8 miles to the radian.
  ///
  /// With `sorted: false` this is a circle, which has no order and may be used in ``or(_:)``.
  public func whereKey(
    _ key: String, nearGeoPoint point: some GeoPointRepresentable, withinMiles miles: Double,
    sorted: Bool = true
  ) -> ParseQuery {
    whereKey(
      key, nearGeoPoint: point, withinRadians: Distance(miles, .parseClientMiles).radians, sorted: sorted)
  }

  /// Keeps the objects within `kilometers` of `point`, nearest first.
  ///
  /// With `sorted: false` this is a circle, which has no order and may be used in ``or(_:)``.
  public func whereKey(
    _ key: String, nearGeoPoint point: some GeoPointRepresentable, withinKilometers kilometers: Double,
    sorted: Bool = true
  ) -> ParseQuery {
    whereKey(key, nearGeoPoint: point, withinRadians: Distance.kilometers(kilometers).radians, sorted: sorted)
  }

  /// Keeps the objects within `radians` of `point`, nearest first.
  ///
  /// With `sorted: false` this is a circle, which has no order and may be used in ``or(_:)``.
  public func whereKey(
    _ key: String, nearGeoPoint point: some GeoPointRepresentable, withinRadians radians: Double,
    sorted: Bool = true
  ) -> ParseQuery {
    guard sorted else {
      return adding(key, ["$geoWithin": ["$centerSphere": [point.geoPoint, .double(radians)]]])
    }
    return adding(key, ["$nearSphere": point.geoPoint, "$maxDistance": .double(radians)])
  }

  /// Keeps the objects inside a box or on its edge. A box never wraps around the 180th meridian.
  public func whereKey(
    _ key: String, withinGeoBoxFromSouthwest southwest: some GeoPointRepresentable,
    toNortheast northeast: some GeoPointRepresentable
  ) -> ParseQuery {
    adding(key, ["$within": ["$box": [southwest.geoPoint, northeast.geoPoint]]])
  }

  /// Keeps the objects inside a polygon whose edges are straight in degrees. It may be open or closed.
  public func whereKey(_ key: String, withinPolygon points: [some GeoPointRepresentable]) -> ParseQuery {
    adding(key, ["$geoWithin": ["$polygon": .array(points.map(\.geoPoint))]])
  }

  /// Keeps the objects inside `polygon`. Its corners are sent as GeoPoints, so their order cannot be mistaken.
  public func whereKey(_ key: String, withinPolygon polygon: ParsePolygon) -> ParseQuery {
    whereKey(key, withinPolygon: polygon.points)
  }

  /// Keeps the objects whose polygon at `key` contains `point`. Its edges are great circles.
  public func whereKey(_ key: String, polygonContains point: some GeoPointRepresentable) -> ParseQuery {
    adding(key, ["$geoIntersects": ["$point": point.geoPoint]])
  }
}
