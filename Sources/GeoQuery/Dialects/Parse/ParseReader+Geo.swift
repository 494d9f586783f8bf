extension ParseReader {
  // MARK: Near

  /// The unit of a key that bounds near. Of several such keys, the one with the lowest rank wins.
  static func distanceKey(_ key: Bytes) -> (unit: Distance.Unit, rank: Int)? {
    switch key {
    case "$maxDistance": (.radians, 0)
    case "$maxDistanceInKilometers": (.kilometers, 1)
    case "$maxDistanceInMiles": (.parseServerMiles, 2)
    case "$maxDistanceInRadians": (.radians, 3)
    default: nil
    }
  }

  mutating func near(_ point: PackedValue, _ operators: PackedValue, on field: Field) throws(QueryError)
    -> FilterNode
  {
    var maximum = try statedDistance(in: operators)
    let center = try geoPoint(point, under: "$nearSphere")
    try noteGeoPointCondition(on: field)
    let isImplied = maximum == nil && rules == .guide
    if isImplied {
      maximum = Distance(100, .parseServerMiles)
      warn(
        .nearCapped,
        "near gives no distance, so Parse's guide stops it at 100 miles; state a distance, or use the rules 'server'"
      )
    }
    if barrier == nil, near == nil {
      near = Near(
        path: field.path, measure: .spherical(center, min: nil, max: maximum), isMaximumImplied: isImplied)
      return .nearPlace
    }
    guard countsOnly else { throw barrier.map { Near.misplaced(under: $0.description) } ?? Near.repeated }
    let circle = try Circle(center: center, radius: maximum ?? .radians(.pi))
    if isImplied || maximum == nil { impliedCircles.insert(circle) }
    return .field(field.path, [.within(.circle(circle))])
  }

  private mutating func statedDistance(in operators: PackedValue) throws(QueryError) -> Distance? {
    var winner: (key: Bytes, value: PackedValue, unit: Distance.Unit, rank: Int)?
    for (key, value) in operators.fields where !key.equals(literal: "$nearSphere") {
      guard let (unit, rank) = Self.distanceKey(key) else { throw Self.notBesideNear(key.string) }
      if let other = winner {
        let (kept, lost) = rank < other.rank ? (key, other.key) : (other.key, key)
        warn(.ignoredKey, "\(lost.string) has no effect beside \(kept.string); give near one distance")
      }
      if rank < winner?.rank ?? .max { winner = (key, value, unit, rank) }
    }
    guard let winner else { return nil }
    guard let number = winner.value.number else {
      throw QueryError(
        .invalidGeometry, "\(winner.key.string) must be a number, not \(winner.value.typeDescription)")
    }
    let distance = number == .infinity ? .radians(.pi) : Distance(number, winner.unit)
    try distance.requireNonNegative("a distance")
    return distance
  }

  private static func notBesideNear(_ name: String) -> QueryError {
    let distances = [
      "$maxDistance", "$maxDistanceInKilometers", "$maxDistanceInMiles", "$maxDistanceInRadians",
    ]
    let meant = name == "$minDistance" ? nil : name.closestMatch(in: distances)
    return QueryError(
      .invalidQuery, "\(name.quoted) cannot stand beside $nearSphere",
      hint: meant.map { "did you mean \($0)?" }
        ?? "only a maximum distance can; join other constraints with $and")
  }

  // MARK: Shapes

  /// The operand of `$within`.
  mutating func box(_ operand: PackedValue, on field: Field) throws(QueryError) -> GeoShape {
    guard let corners = operand["$box"] else {
      throw QueryError(
        .invalidQuery, "$within takes only $box", hint: "a polygon or a circle goes under $geoWithin")
    }
    ignoreKeys(of: operand, besides: "$box")
    var points: [PlanarPoint] = []
    if corners.kind == .array {
      for corner in corners.elements { points.append(try geoPoint(corner, under: "$box").planar) }
    }
    guard points.count == 2 else {
      throw QueryError(
        .invalidGeometry, "$box needs a list of two GeoPoints", hint: "give south-west, then north-east")
    }
    try noteGeoPointCondition(on: field)
    return .box(points[0], points[1])
  }

  /// The operand of `$geoWithin`.
  mutating func area(_ operand: PackedValue, on field: Field) throws(QueryError) -> GeoShape {
    let shape: GeoShape
    if let outline = operand["$polygon"] {
      ignoreKeys(of: operand, besides: "$polygon")
      shape = try polygon(outline)
    } else if let arguments = operand["$centerSphere"] {
      ignoreKeys(of: operand, besides: "$centerSphere")
      shape = try circle(arguments)
    } else {
      throw QueryError(
        .invalidQuery, "$geoWithin takes only $polygon or $centerSphere in Parse",
        hint: "a $box goes under $within")
    }
    try noteGeoPointCondition(on: field)
    return shape
  }

  /// The operand of `$geoIntersects`.
  mutating func containedPoint(_ operand: PackedValue) throws(QueryError) -> Geometry {
    guard let point = operand["$point"] else {
      throw QueryError(
        .invalidQuery, "$geoIntersects takes only $point in Parse", hint: #"write {"$point": GeoPoint}"#)
    }
    ignoreKeys(of: operand, besides: "$point")
    return Geometry(point: try geoPoint(point, under: "$point"))
  }

  private mutating func polygon(_ outline: PackedValue) throws(QueryError) -> GeoShape {
    let isObject = outline["__type"]?.equals(literal: "Polygon") == true
    guard let vertices = isObject ? outline["coordinates"] : outline, vertices.kind == .array else {
      throw QueryError(.invalidGeometry, "$polygon needs a list of GeoPoints, or a Polygon")
    }
    if isObject {
      warn(
        .polygonOrder,
        "a Polygon under $polygon is read as [longitude, latitude], though it is saved the other way round; "
          + "list GeoPoints to leave no doubt")
    }
    var points: [PlanarPoint] = []
    for vertex in vertices.elements { points.append(try pointOrPair(vertex, under: "$polygon").planar) }
    try GeoShape.requirePolygon(pointCount: points.count)
    return .polygon(points)
  }

  private mutating func circle(_ arguments: PackedValue) throws(QueryError) -> GeoShape {
    if arguments.kind == .array {
      var items = arguments.elements
      if let center = items.next(), let radius = items.next()?.number, items.next() == nil {
        return .circle(
          try Circle(center: pointOrPair(center, under: "$centerSphere"), radius: .radians(radius)))
      }
    }
    throw QueryError(
      .invalidGeometry, "$centerSphere needs a centre and a radius", hint: "write [GeoPoint, radians]")
  }

  private mutating func ignoreKeys(of object: PackedValue, besides used: StaticString) {
    for (key, _) in object.fields where !key.equals(literal: used) {
      warn(.ignoredKey, "\(key.string.quoted) has no effect beside \(used); give it a constraint of its own")
    }
  }

  // MARK: Points

  /// Checks an operand that is a GeoPoint or a Polygon, and lets any other pass. Returns a GeoPoint's place.
  @discardableResult
  mutating func checkLocation(_ operand: PackedValue, on field: Field) throws(QueryError) -> Coordinate? {
    guard let type = operand["__type"] else { return nil }
    if type.equals(literal: "GeoPoint") {
      let point = try geoPoint(operand, under: "a comparison")
      try noteGeoPointCondition(on: field)
      return point
    } else if type.equals(literal: "Polygon"), let pairs = operand["coordinates"], pairs.kind == .array {
      var distinct = Set<Coordinate>()
      for pair in pairs.elements {
        guard let pair = PlanarPoint(pair: pair, allowingMore: false) else { return nil }
        distinct.insert(try coordinate(latitude: pair.x, longitude: pair.y))
      }
      guard distinct.count >= 3 else {
        throw QueryError(.invalidGeometry, "a Polygon needs three different points, not \(distinct.count)")
      }
    }
    return nil
  }

  /// A GeoPoint, or a bare pair, which is longitude first.
  private mutating func pointOrPair(_ point: PackedValue, under place: StaticString) throws(QueryError)
    -> Coordinate
  {
    guard point.kind == .array, let pair = PlanarPoint(pair: point, allowingMore: false) else {
      return try geoPoint(point, under: place)
    }
    return try coordinate(latitude: pair.y, longitude: pair.x)
  }

  private mutating func geoPoint(_ point: PackedValue, under place: StaticString) throws(QueryError)
    -> Coordinate
  {
    var (isTagged, latitude, longitude) = (false, Double?.none, Double?.none)
    if point.kind == .document {
      for (key, value) in point.fields {
        switch key {
        case "__type": isTagged = value.equals(literal: "GeoPoint")
        case "latitude": latitude = value.number
        case "longitude": longitude = value.number
        default:
          let remedy = Self.distanceKey(key) == nil ? "remove it" : "move it out, beside $nearSphere"
          warn(.ignoredKey, "\(key.string.quoted) has no effect inside a GeoPoint; \(remedy)")
        }
      }
    }
    guard isTagged, let latitude, let longitude else {
      throw QueryError(
        .invalidGeometry, "\(place) needs a GeoPoint", hint: "write \(ParseStorage.geoPointExample)")
    }
    return try coordinate(latitude: latitude, longitude: longitude)
  }

  private func coordinate(latitude: Double, longitude: Double) throws(QueryError) -> Coordinate {
    let coordinate = try Coordinate(latitude: latitude, longitude: longitude)
    guard rules == .guide, abs(latitude) == 90 || abs(longitude) == 180 else { return coordinate }
    let end = abs(latitude) == 90 ? "latitude \(latitude.shortText)" : "longitude \(longitude.shortText)"
    throw QueryError(
      .invalidGeometry, "Parse's guide refuses \(end), the very end of its range",
      hint: "move the point slightly, or use the rules 'server'")
  }

  private mutating func noteGeoPointCondition(on field: Field) throws(QueryError) {
    guard rules == .guide else { return }
    if let first = geoPointField, first != field.path {
      throw QueryError(
        .invalidQuery,
        "Parse's guide allows one geo-point field, and the query also tests \(first.text.quoted)",
        hint: "use the rules 'server' to test both")
    }
    geoPointField = field.path
  }
}
