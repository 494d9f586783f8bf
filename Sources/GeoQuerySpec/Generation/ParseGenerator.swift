import GeoQuery

/// Parse queries over a ``World``, under both rule sets.
struct ParseGenerator {
  private typealias Field = (key: String, value: Value)

  private let world: World
  /// The guide's rules allow geo-point conditions on one field only.
  private let followsGuide: Bool

  private var random: SeededRandom { world.random }
  private var terrain: Terrain { world.terrain }

  init(world: World) {
    self.world = world
    followsGuide = world.random.percent(30)
  }

  func query() -> Document {
    let isNear = random.percent(18)
    var constraints = isNear && random.percent(50) ? [:] : constraints(depth: 2)
    if isNear { constraints["geo"] = near() }
    var query: Document = ["where": .document(constraints)]
    let paging = Paging(world)
    let order = paging.sort.map { ($0.isAscending ? "" : "-") + ($0.path == "_id" ? "objectId" : $0.path) }
    if !order.isEmpty { query["order"] = .string(order.joined(separator: ",")) }
    query["skip"] = paging.skip.map { Value($0) }
    query["limit"] = paging.limit.map { Value($0) }
    if random.percent(12) {
      let paths = random.pick([["n"], ["s", "tags"], ["a.p", "geo"]]).filter(paging.allowsProjecting)
      query[random.pick(["keys", "excludeKeys"])] = .string(paths.joined(separator: ","))
    }
    if random.percent(10) { query["count"] = 1 }
    if random.percent(10) { query["schema"] = ["tags": ["type": "Array"]] }
    if !followsGuide { query["rules"] = "server" }
    return query
  }

  private func constraints(depth: Int) -> Document {
    var constraints = Document()
    for _ in 0..<random.pick([1, 1, 1, 2]) {
      let (key, value) = constraint(depth: depth)
      constraints[key] = value
    }
    return constraints
  }

  private func constraint(depth: Int) -> Field {
    if depth > 0, random.percent(18) {
      return (
        random.pick(["$or", "$or", "$and", "$nor"]),
        .array(random.some(1...3) { .document(constraints(depth: depth - 1)) })
      )
    }
    if random.percent(35) {
      let shape = shape()
      return (followsGuide ? "geo" : world.geoPath(for: shape), shape)
    }
    let path = random.pick(["a", "b", "n", "n", "s", "tags", "a.p", "stops.n"])
    func list(_ count: ClosedRange<Int>) -> Value { .array(random.some(count) { operand(for: path) }) }
    switch random.below(14) {
    case 0, 1: return (path, operand(for: path))
    case 2...5:
      return (path, [random.pick(["$lt", "$lte", "$gt", "$gte", "$ne", "$eq"]): operand(for: path)])
    case 6: return (path, ["$gte": operand(for: path), "$ne": operand(for: path)])
    case 7, 8: return (path, [random.pick(["$in", "$nin", "$containedBy"]): list(0...4)])
    case 9: return (path, ["$all": list(1...2)])
    case 10: return (path, ["$exists": .bool(random.percent(50))])
    case 11:
      return ("tags", ["$all": .array(random.some(1...2) { ["$regex": "^\(quoted(world.fragment()))"] })])
    case 12:
      return (
        "s", ["$regex": .string(random.pick(["", "^"]) + quoted(world.fragment()) + random.pick(["", "$"]))]
      )
    default:
      return ("s", ["$regex": .string(world.values.pattern()), "$options": random.pick(["i", "m", "sx"])])
    }
  }

  private func quoted(_ text: String) -> String {
    #"\Q"# + text.replacing(#"\E"#, with: #"\E\\E\Q"#) + #"\E"#
  }

  /// A value that Parse's REST form can spell.
  private func operand(for path: String) -> Value {
    let value = world.operand(for: path)
    switch value {
    case .null, .bool, .int32, .int64, .string: return value
    case .double(let number) where number.isFinite: return value
    case .date(let milliseconds):
      return ["__type": "Date", "iso": .string(ISODate.text(from: milliseconds) ?? "")]
    default: return Value(random.int(0...4))
    }
  }

  private func geoPoint(_ spot: GeneratedPoint) -> Value {
    ["__type": "GeoPoint", "latitude": .double(spot.latitude), "longitude": .double(spot.longitude)]
  }

  private func near() -> Value {
    let center = terrain.origin()
    var near: Document = ["$nearSphere": geoPoint(center)]
    let units = [("", 1), ("InRadians", 1), ("InMiles", 3959), ("InKilometers", 6371.0)]
    let (suffix, perRadian) = random.pick(units)
    if random.percent(75) {
      near["$maxDistance" + suffix] = .double(terrain.radius(from: center, mayTouch: false) * perRadian)
    }
    return .document(near)
  }

  private func shape() -> Value {
    let center = terrain.origin()
    switch random.below(4) {
    case 0: return ["$within": ["$box": [geoPoint(center), geoPoint(terrain.origin())]]]
    case 1: return ["$geoWithin": ["$polygon": .array(world.flatOutline().map(geoPoint))]]
    case 2: return ["$geoIntersects": ["$point": geoPoint(terrain.probe())]]
    default:
      return [
        "$geoWithin": [
          "$centerSphere": [geoPoint(center), .double(terrain.radius(from: center, mayTouch: true))]
        ]
      ]
    }
  }
}
