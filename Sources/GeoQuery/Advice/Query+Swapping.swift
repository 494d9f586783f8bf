import LibC

extension Query {
  /// A query for any one document that would match if latitude and longitude were exchanged, or `nil` if the
  /// author gave no place. What a policy requires stays as it is.
  ///
  /// A place whose swapped coordinates are out of range becomes a flat shape around it, since only flat shapes match
  /// stored pairs that are out of range.
  var withCoordinatesSwapped: Query? {
    var hasPlace = near != nil
    clientFilter.forEachCondition { _, condition in hasPlace = hasPlace || condition.givesPlace }
    guard hasPlace, let swapped = try? FilterRewriter(leaf: { $0.swapped }).rewrite(clientFilter) else {
      return nil
    }
    let required = restriction?.policy.requirements ?? []
    var query = Query(root: .and(swapped.conjuncts + (near?.swappedAsFilter ?? []) + required))
    query.limit = 1
    return query
  }
}

extension QueryWarning {
  package static var swappedMatch: String {
    "nothing matches, but something would with latitude and longitude exchanged"
  }

  package static var matchesWhenSwapped: QueryWarning {
    QueryWarning(
      .swappedCoordinates,
      "\(swappedMatch); check their order in the query and in the data, where a pair is [longitude, latitude]"
    )
  }
}

extension PlanarPoint {
  fileprivate var swapped: PlanarPoint { PlanarPoint(x: y, y: x) }
}

extension Near {
  /// The bound alone, since the order does not decide whether anything matches.
  fileprivate var swappedAsFilter: [FilterNode] {
    func within(_ shape: GeoShape) -> Condition { .within(shape.swapped) }
    switch measure {
    case .planar(let center, let min, let max):
      let hole = min.flatMap { $0 > 0 ? Condition.not([within(.disc(center: center, radius: $0))]) : nil }
      return [within(.disc(center: center, radius: max ?? .infinity)), hole].compactMap { $0 }
        .map { .field(path, [$0]) }
    case .spherical(let center, let min, let max):
      func circle(_ radius: Distance) -> Condition? {
        (try? Circle(center: center, radius: radius)).map { within(.circle($0)) }
      }
      let hole = min.flatMap { $0.value > 0 ? circle($0) : nil }.map { Condition.not([$0]) }
      return [circle(max ?? .radians(.pi)), hole].compactMap { $0 }.map { .field(path, [$0]) }
    }
  }
}

extension Value {
  /// The exchanged form of a point. The readers write one as a pair of doubles, unlike most other lists.
  fileprivate var swappedPoint: Value? {
    guard case .array(let pair) = self, pair.count == 2, case .double = pair[0], case .double = pair[1] else {
      return nil
    }
    return [pair[1], pair[0]]
  }
}

extension Member {
  fileprivate var swappedPoint: Member? {
    if case .value(let value) = self { value.swappedPoint.map(Member.value) } else { nil }
  }
}

extension Condition {
  /// The exchanged form of equality with a point, or with one of several.
  private var swappedEquality: Condition? {
    if case .equals(let value) = self { return value.swappedPoint.map(Condition.equals) }
    if case .compare(.equal, let value, _) = self { return value.swappedPoint.map(Condition.equals) }
    guard case .oneOf(let members) = self, members.first?.swappedPoint != nil else { return nil }
    return .oneOf(members.map { $0.swappedPoint ?? $0 })
  }

  fileprivate var givesPlace: Bool {
    if case .within = self { true } else { geometry != nil || swappedEquality != nil }
  }

  fileprivate var swapped: Condition {
    if case .within(let shape) = self { return .within(shape.swapped) }
    if case .intersects(let geometry) = self {
      return geometry.swapped.map(Condition.intersects) ?? .oneOf([])
    }
    return swappedEquality ?? self
  }
}

extension GeoShape {
  fileprivate var swapped: GeoShape {
    switch self {
    case .box(let a, let b): return .box(a.swapped, b.swapped)
    case .polygon(let points): return .polygon(points.map(\.swapped))
    case .disc(let center, let radius): return .disc(center: center.swapped, radius: radius)
    case .circle(let circle):
      let center = circle.center.planar.swapped
      if let swapped = try? Circle(center: Coordinate(center), radius: circle.radius) {
        return .circle(swapped)
      }
      let degrees = min(circle.radius.radians, .pi) * 180 / .pi
      let stretched = min(degrees / cos(circle.center.latitude * .pi / 180), 360)
      return .box(
        PlanarPoint(x: center.x - degrees, y: center.y - stretched),
        PlanarPoint(x: center.x + degrees, y: center.y + stretched))
    case .geometry(let geometry):
      if let swapped = geometry.swapped { return .geometry(swapped) }
      let outline = geometry.polygons.compactMap(\.first).max { $0.count < $1.count }
      return outline.map { .polygon($0.unwrapped.map(\.swapped)) } ?? self
    }
  }
}

extension [PlanarPoint] {
  /// The ring with its longitudes going on past ±180, where a flat edge would run the long way round.
  fileprivate var unwrapped: [PlanarPoint] {
    var longitude = first?.x ?? 0
    return map { point in
      longitude += (point.x - longitude).remainder(dividingBy: 360)
      return PlanarPoint(x: longitude, y: point.y)
    }
  }
}

extension Geometry {
  /// The mirror image, if it is valid.
  fileprivate var swapped: Geometry? {
    func swapping(_ value: Value) -> Value {
      switch value {
      case .document(let document): return .document(Document(document.map { ($0.key, swapping($0.value)) }))
      case .array(let items) where items.count >= 2 && items[0].doubleValue != nil:
        return [items[1], items[0]]
      case .array(let items):
        // Mirroring reverses a ring's winding, which matters under strict winding.
        let isRing = items.first?.arrayValue?.first?.doubleValue != nil
        return .array((isRing ? items.reversed() : items).map(swapping))
      default: return value
      }
    }
    return swapping(.document(geoJSON)).documentValue.flatMap { try? Geometry(geoJSON: $0) }
  }
}
