extension ParseQuery {
  /// Orders the objects by their distance from `point`, nearest first.
  ///
  /// Under the guide's rules this stops at 100 miles, with a warning.
  public mutating func whereKey(_ key: String, nearGeoPoint point: some GeoPointRepresentable) {
    add(key, ["$nearSphere": point.geoPoint])
  }

  /// Keeps the objects within `miles` of `point`, nearest first, at the SDKs' 3958.8 miles to the radian.
  ///
  /// With `sorted: false` this is a circle, which has no order and may be used in ``or(_:)``.
  public mutating func whereKey(
    _ key: String, nearGeoPoint point: some GeoPointRepresentable, withinMiles miles: Double,
    sorted: Bool = true
  ) {
    whereKey(
      key, nearGeoPoint: point, withinRadians: Distance(miles, .parseClientMiles).radians, sorted: sorted)
  }

  /// Keeps the objects within `kilometers` of `point`, nearest first.
  ///
  /// With `sorted: false` this is a circle, which has no order and may be used in ``or(_:)``.
  public mutating func whereKey(
    _ key: String, nearGeoPoint point: some GeoPointRepresentable, withinKilometers kilometers: Double,
    sorted: Bool = true
  ) {
    whereKey(key, nearGeoPoint: point, withinRadians: Distance.kilometers(kilometers).radians, sorted: sorted)
  }

  /// Keeps the objects within `radians` of `point`, nearest first.
  ///
  /// With `sorted: false` this is a circle, which has no order and may be used in ``or(_:)``.
  public mutating func whereKey(
    _ key: String, nearGeoPoint point: some GeoPointRepresentable, withinRadians radians: Double,
    sorted: Bool = true
  ) {
    guard sorted else {
      return add(key, ["$geoWithin": ["$centerSphere": [point.geoPoint, .double(radians)]]])
    }
    add(key, ["$nearSphere": point.geoPoint, "$maxDistance": .double(radians)])
  }

  /// Keeps the objects inside a box or on its edge. A box never wraps around the 180th meridian.
  public mutating func whereKey(
    _ key: String, withinGeoBoxFromSouthwest southwest: some GeoPointRepresentable,
    toNortheast northeast: some GeoPointRepresentable
  ) {
    add(key, ["$within": ["$box": [southwest.geoPoint, northeast.geoPoint]]])
  }

  /// Keeps the objects inside a polygon whose edges are straight in degrees. It may be open or closed.
  public mutating func whereKey(_ key: String, withinPolygon points: [some GeoPointRepresentable]) {
    add(key, ["$geoWithin": ["$polygon": .array(points.map(\.geoPoint))]])
  }

  /// Keeps the objects inside any flat polygon or circle. Corners are sent as GeoPoints, so their order cannot be
  /// mistaken. Parse has no form for GeoJSON, so reading the query refuses that.
  public mutating func whereKey(_ key: String, withinPolygon area: some GeoAreaRepresentable) {
    let shape: Value =
      switch area.geoArea {
      case .polygon(let points): ["$polygon": .array(points.map(\.geoPoint))]
      case .circle(let center, let radius): ["$centerSphere": [center.geoPoint, .double(radius.radians)]]
      case .geoJSON(let geoJSON): ["$geometry": .document(geoJSON)]
      }
    add(key, ["$geoWithin": shape])
  }

  /// Keeps the objects whose polygon at `key` contains `point`. Its edges are great circles.
  public mutating func whereKey(_ key: String, polygonContains point: some GeoPointRepresentable) {
    add(key, ["$geoIntersects": ["$point": point.geoPoint]])
  }
}
