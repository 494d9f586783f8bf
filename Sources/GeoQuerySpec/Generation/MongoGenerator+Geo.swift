import GeoQuery

extension MongoGenerator {
  private static let strictWinding: Value = [
    "type": "name", "properties": ["name": "urn:x-mongodb:crs:strictwinding:EPSG:4326"],
  ]

  private var terrain: Terrain { world.terrain }

  func geoClause() -> Field {
    let condition = geoCondition()
    switch random.below(20) {
    case 0: return ("loc", ["$elemMatch": condition])
    case 1: return ("stops", ["$elemMatch": ["at": condition, "n": ["$gte": 1]]])
    case 2, 3: return (world.geoPath(for: condition), ["$not": condition])
    default: return (world.geoPath(for: condition), condition)
    }
  }

  func near() -> Field {
    let center = terrain.origin()
    func bounds(_ make: () -> Double) -> [(String, Value)] {
      let ends = [make(), make()].sorted()
      return (random.percent(20) ? [("$minDistance", .double(ends[0]))] : [])
        + (random.percent(70) ? [("$maxDistance", .double(ends[1]))] : [])
    }
    func radians() -> Double { terrain.radius(from: center, mayTouch: false) }
    func meters() -> Double { radians() * 6_378_100 }
    func object(_ fields: [(String, Value)]) -> Value { .document(Document(fields)) }
    let (path, name) = (random.pick(["geo", "geo", "stops.at"]), random.pick(["$near", "$nearSphere"]))
    let point = GeneratedShape(point: center).value
    switch random.below(10) {
    case 0...2: return ("flat", object([("$near", center.pair)] + bounds { terrain.flatBound(from: center) }))
    case 3...5: return (path, object([("$nearSphere", center.pair)] + bounds(radians)))
    case 6: return (path, object([(name, point)] + bounds(meters)))
    default: return (path, [name: object([("$geometry", point)] + bounds(meters))])
    }
  }

  private func geoCondition() -> Value {
    switch random.below(40) {
    case 0...3: return ["$geoWithin": ["$box": [terrain.origin().pair, terrain.origin().pair]]]
    case 4...7: return ["$geoWithin": ["$polygon": .array(world.flatOutline().map(\.pair))]]
    case 8...11:
      let center = terrain.origin()
      let radius =
        random.percent(50) ? center.flatDistance(to: terrain.spot()) : terrain.flatBound(from: center)
      return ["$geoWithin": ["$center": [center.pair, .double(radius)]]]
    case 12...19:
      let center = terrain.origin()
      return [
        "$geoWithin": ["$centerSphere": [center.pair, .double(terrain.radius(from: center, mayTouch: true))]]
      ]
    case 20...27: return ["$geoWithin": ["$geometry": terrain.area().value]]
    case 28, 29:
      var polygon = GeneratedShape(polygon: [terrain.polygon().chains[0].dropLast()]).geoJSON
      polygon["crs"] = Self.strictWinding
      return [random.pick(["$geoWithin", "$geoIntersects"]): ["$geometry": .document(polygon)]]
    case 30: return spoiltShape()
    default: return ["$geoIntersects": ["$geometry": terrain.anyFigure().value]]
    }
  }

  /// A shape that is invalid, or very likely so.
  private func spoiltShape() -> Value {
    let region = terrain.region
    var ring = region.ring(around: region.anywhere(), radius: region.scale, vertices: 5, from: 0)
    switch random.below(8) {
    case 0:
      return [
        "$geoWithin": [
          "$centerSphere": random.pick([[[181, 0], 1], [[0, -90.5], 1], [[0, 0], -1], [[0, 0]]])
        ]
      ]
    case 1:
      return [
        "$geoWithin": [
          random.pick(["$box", "$polygon", "$center"]): random.pick([[], [[0, 0]], [[0, 0], [1]], 5])
        ]
      ]
    case 2: return ["$geoWithin": ["$geometry": GeneratedShape(line: ring).value]]
    case 3:
      return ["$geoWithin": ["$geometry": ["type": "Polygon", "coordinates": [.array(ring.map(\.pair))]]]]
    case 4: ring = [ring[0], ring[2], ring[4], ring[1], ring[3]]
    case 5: ring.insert(ring[0], at: 2)
    case 6: return ["$geoIntersects": ["$geometry": GeneratedShape(polygon: [ring, ring.reversed()]).value]]
    default:
      let hole = region.ring(around: ring[0], radius: region.scale / 2, vertices: 4, from: 1)
      return ["$geoWithin": ["$geometry": GeneratedShape(polygon: [ring, hole]).value]]
    }
    return ["$geoWithin": ["$geometry": GeneratedShape(polygon: [ring]).value]]
  }
}

extension World {
  /// A field to test with `shape`. Through a `2d` index, a server loses points of a spherical circle that wraps.
  func geoPath(for shape: Value) -> String {
    let isCircle = shape.withPacked { ($0["circle"] ?? $0["$geoWithin"]?["$centerSphere"]) != nil }
    return random.pick(["loc", "loc", "geo", "geo", "stops.at"] + (isCircle ? [] : ["flat"]))
  }

  /// The points of a flat polygon, open or closed. It may cross itself, and often runs through stored points.
  func flatOutline() -> [GeneratedPoint] {
    let points = random.some(3...6, terrain.origin)
    return random.percent(30) ? points + points.prefix(1) : points
  }
}
