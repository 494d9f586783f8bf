import GeoQuery

/// Kinvey queries over a ``World``: predicates with their arguments, and now and then the REST form.
struct KinveyGenerator {
  private static let paths = [
    "a", "b", "n", "n", "s", "tags", "a.p", "b.q", "a[0]", "tags[FIRST]", "stops.n", "_id",
  ]

  private let world: World
  private var arguments: [Value] = []

  private var random: SeededRandom { world.random }
  private var terrain: Terrain { world.terrain }

  static func query(over world: World) -> Document {
    var generator = KinveyGenerator(world: world)
    var query = Document()
    if world.random.percent(12) {
      query["query"] = .document(generator.restFilter())
    } else {
      query["format"] = .string(generator.predicate(depth: 2))
      if !generator.arguments.isEmpty { query["args"] = .array(generator.arguments) }
    }
    let paging = Paging(world)
    if !paging.sort.isEmpty { query["sort"] = .document(paging.sortDocument) }
    query["skip"] = paging.skip.map { Value($0) }
    query["limit"] = paging.limit.map { Value($0) }
    if world.random.percent(10) {
      let paths = ["n", "s", "a.p", "loc"].filter(paging.allowsProjecting)
      query["fields"] = .array(world.random.sample(1...2, of: paths).map(Value.string))
    }
    return query
  }

  private init(world: World) { self.world = world }

  private func restFilter() -> Document {
    var filter: Document =
      random.percent(50) ? [:] : ["n": [random.pick(["$gte", "$ne"]): world.values.number()]]
    let center = terrain.origin()
    let miles = terrain.radius(from: center, mayTouch: false) * 6_371_000 / 1609.344
    filter["geo"] =
      random.percent(70)
      ? ["$nearSphere": center.pair, "$maxDistance": .double(miles)]
      : ["$within": ["$box": [center.pair, terrain.origin().pair]]]
    return filter
  }

  private mutating func predicate(depth: Int) -> String {
    switch random.below(depth > 0 ? 16 : 10) {
    case 0...2: return shape()
    case 3, 4: return text()
    case 5: return list()
    case 6...9: return comparison()
    case 10, 11: return "\(random.pick(["NOT ", "!"]))(\(predicate(depth: depth - 1)))"
    default:
      let parts = (0..<random.int(2...3)).map { _ in predicate(depth: depth - 1) }
      return "(" + parts.joined(separator: random.pick([" OR ", " || ", " or ", " AND ", " && "])) + ")"
    }
  }

  private mutating func bind(_ value: Value) -> String {
    arguments.append(value)
    return "%@"
  }

  private mutating func comparison() -> String {
    let path = random.pick(Self.paths)
    let stored = String(path.prefix { $0 != "[" })
    let sign = random.pick(["==", "=", "!=", "<", "<=", ">", ">="])
    switch random.below(10) {
    case 0: return "\(path) \(random.pick(["==", "!="])) nil"
    case 1: return "\(random.int(0...4)) \(sign) \(path)"
    case 2: return "\(path) BETWEEN {\(random.int(-1...2)), \(random.int(2...5)).5}"
    case 3: return "\(path) IN \(bind(.array(random.some(0...4) { world.operand(for: stored) })))"
    default: return "\(path) \(sign) \(bind(world.operand(for: stored)))"
    }
  }

  private mutating func text() -> String {
    let subject = random.pick(["s", "s", "tags", "ANY tags", "ALL tags", "NONE tags"])
    let options = random.pick(["", "", "[c]", "[d]", "[cd]"])
    switch random.below(6) {
    case 0:
      return
        "\(subject) LIKE\(options) \(bind(.string(random.pick(["*", "?", ""]) + world.fragment() + random.pick(["*", "?*"]))))"
    case 1:
      return
        "\(subject) MATCHES\(random.pick(["", "[c]"])) \(bind(random.pick([".", "a.*", "caf.+", #"\w+"#, "a|b", "[^a]*"])))"
    default:
      return
        "\(subject) \(random.pick(["BEGINSWITH", "ENDSWITH", "CONTAINS", "==", "!="]))\(options) \(bind(.string(world.fragment())))"
    }
  }

  private mutating func list() -> String {
    let sign = random.pick(["==", "!=", "<", "<=", ">", ">="])
    switch random.below(4) {
    case 0: return "\(random.pick(["tags", "a", "stops"])).@count \(sign) \(random.int(0...3))"
    case 1: return "\(bind(.string(world.fragment()))) IN tags"
    case 2:
      return "SUBQUERY(stops, $x, $x.n \(sign) \(random.int(0...4))).@count \(random.pick(["> 0", "== 0"]))"
    default:
      let path = random.pick(["a", "tags", "stops.n", "a.p"])
      return "\(random.pick(["ANY", "ALL", "NONE"])) \(path) \(sign) \(bind(world.operand(for: path)))"
    }
  }

  private mutating func shape() -> String {
    let shape = shapeArgument()
    return "\(world.geoPath(for: shape)) \(random.pick(["=", "==", "=", "!="])) " + bind(shape)
  }

  private func shapeArgument() -> Value {
    func position(_ spot: GeneratedPoint) -> Document {
      ["latitude": .double(spot.latitude), "longitude": .double(spot.longitude)]
    }
    switch random.below(10) {
    case 0: return ["point": .document(position(terrain.spot()))]
    case 1, 2: return ["polygon": .array(world.flatOutline().map { .document(position($0)) })]
    case 3...5: return terrain.polygon().value
    default:
      let center = terrain.origin()
      var circle = position(center)
      circle["radius"] = .double(terrain.radius(from: center, mayTouch: true) * 6_371_000)
      return ["circle": .document(circle)]
    }
  }
}
