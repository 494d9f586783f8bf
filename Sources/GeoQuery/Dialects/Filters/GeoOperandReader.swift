/// Reads MongoDB's shapes and its near conditions.
enum GeoOperandReader {
  /// `$geoWithin`, `$within` or `$geoIntersects`, a key of the operator object `context` inside `owner`.
  static func condition(
    _ key: Bytes, _ operand: PackedValue, in context: PackedValue, of owner: Document
  ) throws(QueryError) -> Condition {
    guard context.childCount == 1 else {
      throw QueryError(
        .invalidQuery, "\(key.string) shares its object with no other operator", hint: "join them with $and")
    }
    guard let (name, body) = onlyShape(in: operand, allowingOptionAfter: !key.equals(literal: "$geoWithin"))
    else {
      throw QueryError(
        .invalidQuery, "\(key.string) takes exactly one shape", hint: "write {\(key.string): {$geometry: …}}")
    }
    let shape = try shape(name, body, of: owner)
    switch (key.equals(literal: "$geoIntersects"), shape) {
    case (true, .geometry(let geometry)): return .intersects(geometry)
    case (true, .circle): return .oneOf([])  // The server takes it, and finds nothing.
    case (true, _):
      throw QueryError(
        .invalidGeometry, "$geoIntersects cannot take \(name.string)",
        hint: "write $geoWithin, or a $geometry")
    case (false, .geometry(let geometry)) where !geometry.canContain:
      throw QueryError(
        .invalidGeometry, "nothing is within a point or a line", hint: "write $geoIntersects, or a polygon")
    case (false, _): return .within(shape)
    }
  }

  /// The server skips the obsolete `$uniqueDocs` before the shape, and, but for `$geoWithin`, after it.
  private static func onlyShape(in operand: PackedValue, allowingOptionAfter: Bool) -> (Bytes, PackedValue)? {
    guard operand.kind == .document else { return nil }
    var shape: (Bytes, PackedValue)?
    for (key, value) in operand.fields {
      if key.equals(literal: "$uniqueDocs"), shape == nil || allowingOptionAfter { continue }
      guard shape == nil else { return nil }
      shape = (key, value)
    }
    return shape
  }

  private static func shape(_ name: Bytes, _ body: PackedValue, of owner: Document) throws(QueryError)
    -> GeoShape
  {
    let items = body.isContainer && !name.equals(literal: "$geometry") ? Array(body.elements) : []
    switch name {
    case "$box":
      guard items.count >= 2 else {
        throw QueryError(.invalidGeometry, "$box needs two corners: [[x, y], [x, y]]")
      }
      return .box(try point(items[0]), try point(items[1]))
    case "$polygon":
      let points = try items.map(point)
      try GeoShape.requirePolygon(pointCount: points.count)
      return .polygon(points)
    case "$center", "$centerSphere":
      guard items.count == 2, let radius = items[1].number else {
        throw QueryError(.invalidGeometry, "\(name.string) needs a centre and a radius: [[x, y], radius]")
      }
      try Distance.radians(radius).requireNonNegative("a radius")
      if name.equals(literal: "$center") { return .disc(center: try point(items[0]), radius: radius) }
      return .circle(try Circle(center: Coordinate(point(items[0])), radius: .radians(radius)))
    case "$geometry":
      if body.isLegacyPair { return .geometry(Geometry(point: try Coordinate(point(body)))) }
      guard case .document(let geoJSON) = owner.value(of: body) else {
        throw QueryError(.invalidGeometry, "$geometry needs GeoJSON, not \(body.typeDescription)")
      }
      return .geometry(try Geometry(geoJSON: geoJSON))
    default:
      throw QueryError(
        .invalidQuery, "unknown shape \(name.string.quoted)",
        hint: "the shapes are $geometry, $centerSphere, $box, $polygon and $center")
    }
  }

  private static func point(_ value: PackedValue) throws(QueryError) -> PlanarPoint {
    guard let point = PlanarPoint(pair: value, allowingMore: false) else {
      throw QueryError(
        .invalidGeometry,
        "a point here is exactly two finite numbers, not \(Value(copying: value).json.abbreviated)",
        hint: "write [longitude, latitude]")
    }
    return point
  }

  /// An operator object whose first key is `$near`, `$nearSphere` or `$geoNear`.
  static func near(_ object: PackedValue, on path: FieldPath, warnings: inout [QueryWarning])
    throws(QueryError) -> Near
  {
    var siblings = object.fields
    guard let (key, operand) = siblings.next(), operand.isContainer else {
      throw QueryError(
        .invalidGeometry, "near needs a point", hint: "write [longitude, latitude], or {$geometry: …}")
    }
    let isSpherical = key.equals(literal: "$nearSphere")
    var bounds = Bounds()
    guard operand.isLegacyPair, operand["$geometry"] == nil else {
      let center: PackedValue
      if operand["coordinates"] != nil {
        center = operand
        try bounds.read(siblings, warnings: &warnings)
      } else {
        center = try geometry(in: operand, siblings: siblings)
        try bounds.read(
          operand.fields.filter { !$0.key.equals(literal: "$geometry") }, isInner: true, warnings: &warnings)
      }
      guard center["type"]?.equals(literal: "Point") != false else {
        throw QueryError(.invalidGeometry, "the type of near's geometry must be \"Point\"")
      }
      let measure = try bounds.spherical(GeoJSONReader.point(of: center), in: .mongoMeters)
      return Near(path: path, measure: measure, spelling: isSpherical ? .nearSphereGeometry : .nearGeometry)
    }
    let center: PlanarPoint
    if operand.childCount == 3, let pair = PlanarPoint(pair: operand, allowingMore: true) {
      let third = Array(operand.elements)[2]
      (center, bounds.max) = (pair, try Bounds.distance(third, named: "the third number of the point"))
    } else {
      center = try point(operand)
    }
    try bounds.read(siblings, warnings: &warnings)
    return Near(
      path: path, measure: isSpherical ? try bounds.spherical(center, in: .radians) : bounds.planar(center))
  }

  private static func geometry(in operand: PackedValue, siblings: PackedValue.Fields) throws(QueryError)
    -> PackedValue
  {
    if let sibling = siblings.first(where: { _ in true }) {
      throw QueryError(
        .invalidQuery, "\(sibling.key.string.quoted) cannot stand beside a near with $geometry",
        hint: "write distances inside: {$near: {$geometry: …, $maxDistance: metres}}")
    }
    guard let geometry = operand["$geometry"] else {
      throw QueryError(
        .invalidGeometry, "near needs a point", hint: "write [longitude, latitude], or {$geometry: …}")
    }
    guard geometry.kind == .document, !geometry.isLegacyPair else {
      throw QueryError(.invalidGeometry, "the $geometry of near must be a GeoJSON Point")
    }
    return geometry
  }

  private struct Bounds {
    var min: Double?
    var max: Double?

    static func distance(_ value: PackedValue, named name: String, allowingInfinity: Bool = true)
      throws(QueryError) -> Double
    {
      guard let number = value.number, allowingInfinity || !number.isInfinite else {
        throw QueryError(
          .invalidGeometry, "\(name) must be a finite number, not \(Value(copying: value).json.abbreviated)")
      }
      try Distance.radians(number).requireNonNegative(name)
      return number
    }

    /// `isInner` is for the keys beside `$geometry`, where the server's rules differ a little.
    mutating func read(
      _ fields: some Sequence<(key: Bytes, value: PackedValue)>, isInner: Bool = false,
      warnings: inout [QueryWarning]
    ) throws(QueryError) {
      for (key, value) in fields {
        switch key {
        case "$minDistance": min = try Self.distance(value, named: "$minDistance", allowingInfinity: !isInner)
        case "$maxDistance": max = try Self.distance(value, named: "$maxDistance", allowingInfinity: !isInner)
        case "$uniqueDocs" where !isInner:
          warnings.append(QueryWarning(.ignoredKey, "$uniqueDocs has no effect; remove it"))
        default:
          throw QueryError(
            .invalidQuery, "\(key.string.quoted) cannot share an object with near",
            hint: "only $minDistance and $maxDistance can; join other conditions with $and")
        }
      }
    }

    private var finite: (min: Double?, max: Double?) {
      (min.map { Swift.min($0, .greatestFiniteMagnitude) }, max.flatMap { $0.isFinite ? $0 : nil })
    }

    func planar(_ center: PlanarPoint) -> Near.Measure { .planar(center, min: finite.min, max: finite.max) }

    func spherical(_ center: PlanarPoint, in unit: Distance.Unit) throws(QueryError) -> Near.Measure {
      .spherical(
        try Coordinate(center), min: finite.min.map { Distance($0, unit) },
        max: finite.max.map { Distance($0, unit) })
    }
  }
}
