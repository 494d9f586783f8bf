import GeoQuery

/// Seeded documents and queries within a few degrees of a place.
struct Area {
  static let queryKinds = 20

  let longitude: Double
  let latitude: Double
  private var random = SeededGenerator(seed: 1)

  init(longitude: Double, latitude: Double) { (self.longitude, self.latitude) = (longitude, latitude) }

  mutating func pick<Item>(_ items: [Item]) -> Item { items[Int.random(in: items.indices, using: &random)] }

  mutating func document(id: Int) -> Document {
    let location: Value =
      switch Int.random(in: 0..<20, using: &random) {
      case 0: [point(), point()]
      case 1: triangle()
      case 2: ["type": "LineString", "coordinates": [point(), point()]]
      case 3: pick([.null, "nowhere", [500, 1]])
      case 4: ["type": "Point", "coordinates": point()]
      case 5, 6: [.double(longitude), .double(latitude)]
      default: point()
      }
    return ["_id": Value(id), "at": location, "n": Value(id % 7), "k": key(), "list": [key(), key()]]
  }

  /// Values of every rank, with equal numbers of different types, and numbers that round to one another.
  mutating func key() -> Value {
    let number = Int.random(in: -20..<20, using: &random)
    return switch Int.random(in: 0..<12, using: &random) {
    case 0: .double(Double(number) / 2)
    case 1: .int64(1 << 60 + Int64(number % 3))
    case 2: Decimal128("\(number).0").map(Value.decimal) ?? .null
    case 3: .date(milliseconds: Int64(number))
    case 4, 5: .string("a long name \(number)")
    case 6: pick([.null, .double(.nan), .double(-0.0), .double(-.infinity), .double(0x1p60), true, .maxKey])
    case 7: pick([[], [Value(number), "a long name 1"], [[Value(number)]], ["a": Value(number % 3)]])
    default: Value(number)
    }
  }

  /// A condition on a plain field, of the kinds that an index answers.
  mutating func fieldFilter() -> Document {
    let condition: Value =
      switch Int.random(in: 0..<5, using: &random) {
      case 0, 1: ["$eq": key()]
      case 2: ["$in": .array((0..<pick([1, 3, 9])).map { _ in key() })]
      case 3: [pick(["$gt", "$gte", "$lt", "$lte"]): key()]
      default:
        [pick(["$gt", "$gte"]): pick([-9, -1, 0, 3.5]), pick(["$lt", "$lte"]): pick([-5, 0, 4, 8.5])]
      }
    return [pick(["k", "k", "list", "list", "list.0", "k.a", "_id"]): condition]
  }

  private mutating func mixedQuery(kind: Int) -> MongoQuery {
    var filter = fieldFilter()
    switch kind {
    case 10, 11: break
    case 12: filter = ["$and": [.document(filter), .document(fieldFilter())]]
    case 13: filter = ["$or": [.document(filter), .document(fieldFilter()), ["at": shape(kind: 6)]]]
    case 14, 15: filter["at"] = shape(kind: pick([5, 6, 7, 9]))
    case 16: filter["at"] = [pick(["$near", "$nearSphere"]): point()]
    case 17: filter = ["at": ["$nearSphere": point(), "$minDistance": radius(0.07)]]
    case 18:
      filter = ["at": ["$near": [.double(longitude), .double(latitude)], "$minDistance": pick([0, 2])]]
    default: filter = ["at": ["$geoWithin": ["$centerSphere": [point(), radius(0.2)]]]]
    }
    return MongoQuery(filter: filter, limit: pick(kind < 16 ? [0, 0, 3] : [1, 5, 60]))
  }

  mutating func query(kind: Int) throws -> Query {
    let near: Value = ["$nearSphere": point(), "$minDistance": radius(0.01), "$maxDistance": radius(0.1)]
    let query =
      switch kind {
      case 0: MongoQuery(filter: ["at": near])
      case 1:
        MongoQuery(filter: ["at": ["$nearSphere": point()], "n": 3], skip: 2, limit: pick([1, 10, 300]))
      case 2: MongoQuery(filter: ["at": ["$near": point()]], limit: pick([1, 10, 300]))
      case 3: MongoQuery(filter: ["$or": [["at": shape(kind: 5)], ["at": shape(kind: 9), "n": ["$gt": 2]]]])
      case 4: MongoQuery(filter: ["at": shape(kind: 5), "n": ["$ne": 1]], sort: ["n": -1], limit: 20)
      case 10...: mixedQuery(kind: kind)
      default: MongoQuery(filter: ["at": shape(kind: kind)])
      }
    return try Query(query)
  }

  mutating func shape(kind: Int) -> Value {
    switch kind {
    case 5: ["$geoWithin": ["$centerSphere": [point(), radius(0.06)]]]
    case 6: ["$geoWithin": pick([["$box": [point(), point()]], ["$center": [point(), radius(4)]]])]
    case 7: ["$geoWithin": ["$polygon": [point(), point(), point(), point()]]]
    case 8: ["$geoIntersects": ["$geometry": pick([triangle(), ["type": "Point", "coordinates": point()]])]]
    default: ["$geoWithin": ["$geometry": triangle()]]
    }
  }

  private mutating func radius(_ most: Double) -> Value { .double(.random(in: 0...most, using: &random)) }

  private mutating func triangle() -> Value {
    let first = point(onGrid: false)
    return ["type": "Polygon", "coordinates": [[first, point(onGrid: false), point(onGrid: false), first]]]
  }

  /// Whole degrees make ties, and points exactly on edges, on the poles and on the antimeridian.
  private mutating func point(onGrid: Bool? = nil) -> Value {
    let width = abs(latitude) == 90 ? 180.0 : 4
    var x = longitude + .random(in: -width...width, using: &random)
    var y = latitude + .random(in: -4...4, using: &random)
    if onGrid ?? pick([true, false, false]) { (x, y) = (x.rounded(), y.rounded()) }
    if abs(y) > 90 { y = 2 * latitude - y }
    return [.double(x.remainder(dividingBy: 360)), .double(y)]
  }
}
