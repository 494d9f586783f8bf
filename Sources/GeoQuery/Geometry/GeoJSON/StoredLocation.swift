/// What MongoDB sees in a stored value when it looks for a location.
package enum StoredLocation {
  /// A GeoJSON Point, or a legacy pair, which may be off the Earth.
  case point(PlanarPoint)
  /// Any other GeoJSON. Flat shapes do not see it.
  case shape(Geometry)
  /// GeoJSON that MongoDB refuses for a slip such as a ring that crosses itself. Only near sees it: a server has no
  /// answer to differ from, since its index would refuse the document.
  case flawedShape(Geometry)

  /// Fails with the reason that `value` is no location.
  package init(reading value: PackedValue) throws(QueryError) {
    if value.isLegacyPair {
      guard let point = PlanarPoint(pair: value, allowingMore: true) else {
        throw QueryError(
          .invalidGeometry, "a point must start with two finite numbers, longitude then latitude")
      }
      self = .point(point)
    } else if value.kind != .document {
      throw QueryError(.invalidGeometry, "a location must be a pair or GeoJSON, not \(value.typeDescription)")
    } else if value["type"]?.equals(literal: "Point") == true {
      self = .point(try GeoJSONReader.point(of: value))
    } else {
      let geometry = try Geometry(geoJSON: Document(copying: value))
      guard !geometry.hasStrictWinding else {
        throw QueryError(.invalidGeometry, "the strict winding CRS is only for queries")
      }
      self = .shape(geometry)
    }
  }

  /// The same without the reason, so that what is plainly no location costs little. It takes a flawed shape too.
  @inline(__always)
  package init?(_ value: PackedValue) {
    if let point = PlanarPoint(pair: value, allowingMore: true) {
      self = .point(point)
    } else if value.kind == .document, value["type"] != nil,
      let location = (try? StoredLocation(reading: value)) ?? Geometry(flawed: value).map(Self.flawedShape)
    {
      self = location
    } else {
      return nil
    }
  }
}

extension PackedValue {
  /// Whether MongoDB reads this as a pair and not as GeoJSON: an array, or an object that starts with a number.
  var isLegacyPair: Bool {
    guard kind == .document else { return kind == .array }
    var values = elements
    return values.next()?.isNumber == true
  }
}
