import Foundation

@testable import GeoQuery

/// A backend with one deliberate fault. It bends the query or the stored points, and is otherwise right.
struct WrongBackend: QueryBackend {
  struct Fault: Sendable {
    var distance: @Sendable (Distance) -> Distance = { $0 }
    var condition: @Sendable (Condition) throws -> Condition = { $0 }
    /// Where a stored point seems to lie from the centre of a circle or a near. `nil` loses it.
    var point: (@Sendable (_ point: Coordinate, _ center: Coordinate) throws -> Coordinate?)?
    var sortText: (@Sendable (String) -> String)?
  }

  let documents: [Document]
  let fault: Fault

  func count(_ query: Query) throws(QueryError) -> Int {
    try QueryError.wrapping {
      let (query, seen) = try bent(query)
      return try LocalCollection(seen).withoutIndexes.count(query)
    }
  }

  func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    var (query, seen) = try bent(query)
    var originals = documents
    if let sortText = fault.sortText, !query.sort.isEmpty {
      var whole = query
      (whole.skip, whole.limit, whole.projection) = (0, nil, nil)
      originals = try LocalCollection(seen).find(whole)
      seen = originals.map { document in
        Document(document.map { ($0.key, $0.value.stringValue.map { .string(sortText($0)) } ?? $0.value) })
      }
      (query.root, query.near) = (.always, nil)
    }
    for match in try LocalCollection(seen).withoutIndexes.matches(query) {
      let (bent, stored) = (seen[match.position], originals[match.position])
      // A result shows what is stored.
      try body(
        Document(
          match.document.map { ($0.key, $0.value == bent[$0.key] ? stored[$0.key] ?? $0.value : $0.value) }))
    }
  }

  private func bent(_ query: Query) throws -> (Query, [Document]) {
    var query = query
    var center: (field: String, point: Coordinate)?
    if let near = query.near, case .spherical(let point, let min, let max) = near.measure {
      center = (near.path.text, point)
      query.near?.measure = .spherical(point, min: min.map(fault.distance), max: max.map(fault.distance))
    }
    query.root.forEachCondition { place, condition in
      if case .within(.circle(let circle)) = condition { center = (place.text, circle.center) }
    }
    let rewriter = FilterRewriter(leaf: { condition in
      var condition = condition
      if case .within(.circle(let circle)) = condition {
        condition = .within(
          .circle(Circle(center: circle.center, checkedRadius: fault.distance(circle.radius))))
      }
      return (try? fault.condition(condition)) ?? condition
    })
    query.root = try rewriter.rewrite(query.root)
    guard let move = fault.point, let center else { return (query, documents) }
    let moved = documents.map { document in
      guard let pair = document[center.field]?.arrayValue?.compactMap(\.doubleValue), pair.count == 2,
        let point = try? Coordinate(latitude: pair[1], longitude: pair[0]),
        case .success(let seen) = Result(catching: { try move(point, center.point) })
      else { return document }
      var document = document
      document[center.field] = seen.map { [.double($0.longitude), .double($0.latitude)] }
      return document
    }
    return (query, moved)
  }
}

extension WrongBackend.Fault {
  /// By their names in the manual.
  static let all: [String: Self] = [
    "a spheroid": Self(point: { $0.moved(from: $1, to: $0.angle(from: $1) * $0.spheroidRatio(from: $1)) }),
    "an Earth of 6,371,000 m": earth(6_371_000),
    "an Earth of 6,371,008.8 m": earth(6_371_008.8),
    "an Earth of 6,378,100 m": earth(6_378_100),
    "an Earth of 6,378,137 m": earth(6_378_137),
    "3,958.8 miles to the radian": Self(distance: {
      $0.unit == .parseServerMiles || $0.unit == .miles ? Distance($0.value, .parseClientMiles) : $0
    }),
    "miles for kilometres": Self(distance: {
      $0.unit == .radians ? $0 : Distance($0.value * 1.609344, $0.unit)
    }),
    "swapped axes": Self(point: { point, center in
      try point.moved(from: center, to: point.swapped.angle(from: center.swapped))
    }),
    "flat circles": Self(point: { point, center in
      point.moved(
        from: center,
        to: hypot(point.longitude - center.longitude, point.latitude - center.latitude) * .pi / 180)
    }),
    "no antimeridian": Self(point: { abs($0.longitude - $1.longitude) > 180 ? nil : $0 }),
    "flat edges for spherical": Self(condition: { condition in
      guard case .within(.geometry(let shape)) = condition, shape.polygons.map(\.count) == [1] else {
        return condition
      }
      return .within(.polygon(shape.polygons[0][0]))
    }),
    "spherical edges for flat": Self(condition: { condition in
      guard case .within(.polygon(let points)) = condition else { return condition }
      return try polygon(points + (points.first == points.last ? [] : points.prefix(1)))
    }),
    "ignored holes": Self(condition: { condition in
      guard case .within(.geometry(let shape)) = condition, shape.polygons.count == 1,
        shape.polygons[0].count > 1
      else { return condition }
      return try polygon(shape.polygons[0][0])
    }),
    "an open box": Self(condition: { condition in
      guard case .within(.box(let a, let b)) = condition else { return condition }
      return .within(.box(.init(x: a.x + 1e-9, y: a.y + 1e-9), .init(x: b.x - 1e-9, y: b.y - 1e-9)))
    }),
    "an open bound": Self(condition: { condition in
      switch condition {
      case .compare(.lessOrEqual, let value, _): .compare(.less, value)
      case .compare(.greaterOrEqual, let value, _): .compare(.greater, value)
      default: condition
      }
    }),
    "null for missing": Self(condition: { condition in
      if case .exists(let exists) = condition {
        .compare(exists ? .notEqual : .equal, .null)
      } else {
        condition
      }
    }),
    "SQL's null": Self(condition: { condition in
      guard case .compare(.notEqual, let value, _) = condition, !value.needsExplicitEquality else {
        return condition
      }
      return .noneOf([.value(value), .value(.null)])
    }),
    "locale collation": Self(sortText: {
      $0.folding(options: [.caseInsensitive, .diacriticInsensitive], locale: nil)
    }),
  ]

  private static func earth(_ radius: Double) -> Self {
    let meters: [Distance.Unit: Double] = [
      .meters: 1, .mongoMeters: 1, .kilometers: 1000, .miles: 1609.344, .parseServerMiles: 1609.344,
    ]
    return Self(distance: { distance in
      meters[distance.unit].map { .radians(distance.value * $0 / radius) } ?? distance
    })
  }

  private static func polygon(_ ring: [PlanarPoint]) throws -> Condition {
    let positions = Value.array(ring.map { [.double($0.x), .double($0.y)] })
    return .within(.geometry(try Geometry(geoJSON: ["type": "Polygon", "coordinates": [positions]])))
  }
}

extension Coordinate {
  fileprivate var swapped: Coordinate {
    get throws { try Coordinate(latitude: longitude, longitude: latitude) }
  }

  fileprivate func angle(from center: Coordinate) -> Double { center.distance(to: self).radians }

  /// The point of the same bearing at another angle from `center`.
  fileprivate func moved(from center: Coordinate, to newAngle: Double) -> Coordinate? {
    let angle = angle(from: center)
    guard angle > 1e-12 else { return self }
    let direction = (unitVector - center.unitVector * cos(angle)) / sin(angle)
    let point = center.unitVector * cos(newAngle) + direction * sin(newAngle)
    return try? Coordinate(
      latitude: atan2(point.z, hypot(point.x, point.y)) * 180 / .pi,
      longitude: atan2(point.y, point.x) * 180 / .pi)
  }

  /// The length of a short line on WGS 84, by its two radii of curvature, over that on the mean sphere.
  fileprivate func spheroidRatio(from center: Coordinate) -> Double {
    let middle = (latitude + center.latitude) * .pi / 360
    let (north, east) = (
      latitude - center.latitude, (longitude - center.longitude).remainder(dividingBy: 360) * cos(middle)
    )
    let squash = 1 - 0.006_694_38 * sin(middle) * sin(middle)
    let across = 6_378_137 / squash.squareRoot()
    return hypot(north * across * (1 - 0.006_694_38) / squash, east * across)
      / max(hypot(north, east) * 6_371_000, 1e-9)
  }

  private var unitVector: SIMD3<Double> {
    let (y, x) = (latitude * .pi / 180, longitude * .pi / 180)
    return [cos(y) * cos(x), cos(y) * sin(x), sin(y)]
  }
}
