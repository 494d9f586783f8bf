import GeoQuery

/// MongoDB queries over a ``World``. A few are ones that the server must refuse.
struct MongoGenerator {
  typealias Field = (key: String, value: Value)

  private static let paths =
    "a a a b b n n n s s tags tags a.p a.p a.q b.p b.q a.0 a.1 a.p.q a.p.p a.0.p a.p.0 a.0.0 tags.0 tags.2 stops.n _id a.\u{E9}"
    .split(separator: " ").map(String.init)
  private static let types: [Value] = [
    "number", "string", "array", "object", "null", "double", "int", "long", "decimal", "bool", "date",
    "regex", 2, 4, 16, -1,
  ]

  let world: World
  var random: SeededRandom { world.random }

  func query() -> Document {
    var query = Document()
    var filter = random.percent(15) ? indexableFilter() : filter(depth: 2)
    let hasNear = random.percent(14)
    if hasNear { filter = adding(near(), to: random.percent(50) ? [:] : filter) }
    query["filter"] = .document(filter)
    let paging = Paging(world)
    if !paging.sort.isEmpty { query["sort"] = .document(paging.sortDocument) }
    query["skip"] = paging.skip.map { Value($0) }
    query["limit"] = paging.limit.map { Value($0) }
    var fields = random.percent(15) ? projection(beside: paging) : [:]
    if random.percent(12) { addArrayOperators(to: &fields, beside: paging) }
    // Where a server folds near away, what it leaves at a dotted path is an accident.
    let keepsNear = hasNear && filter["$or"] == nil && filter["$nor"] == nil
    if keepsNear, random.percent(40) { fields[random.pick(["d", "d", "s", "b.d"])] = Self.distance }
    if !fields.isEmpty { query["projection"] = .document(fields) }
    return query
  }

  static var distance: Value { ["$meta": "geoNearDistance"] }

  /// Equality, `$in` and ranges on plain fields, which a field's index serves, at times beside a shape.
  func indexableFilter() -> Document {
    var filter = Document()
    for path in random.sample(1...2, of: ["_id", "n", "n", "s", "tags", "a", "a.p", "stops.n"]) {
      func bound() -> Value { world.operand(for: path) }
      switch random.below(5) {
      case 0, 1: filter[path] = operand(for: path)
      case 2: filter[path] = ["$in": .array(random.some(1...4) { operand(for: path) })]
      case 3: filter[path] = [random.pick(["$lt", "$lte", "$gt", "$gte"]): bound()]
      default:
        filter[path] = [random.pick(["$gt", "$gte"]): bound(), random.pick(["$lt", "$lte"]): bound()]
      }
    }
    if random.percent(25) {
      let (key, value) = geoClause()
      filter[key] = value
    }
    return filter
  }

  private func addArrayOperators(to projection: inout Document, beside paging: Paging) {
    for path in random.sample(1...2, of: ["a", "b", "tags", "stops", "a.p", "a.q.p"])
    where paging.allowsProjecting(path) {
      let (start, count) = (Value(random.int(-3...3)), Value(random.int(1...3)))
      projection[path] =
        path.contains(".") || random.percent(50)
        ? ["$slice": random.percent(50) ? start : [start, count]]
        : ["$elemMatch": elementTest(for: path, depth: 1)]
    }
  }

  func filter(depth: Int, paths: [String] = paths) -> Document {
    var filter = Document()
    for _ in 0..<random.pick([1, 1, 1, 1, 1, 2]) {
      let (key, value) = clause(depth: depth, paths: paths)
      filter[key] = value
    }
    return filter
  }

  private func adding(_ near: Field, to filter: Document) -> Document {
    let alone: Value = [near.key: near.value]
    switch random.below(30) {
    case 0: return [random.pick(["$or", "$nor"]): [alone, .document(filter)]]
    case 1: return ["$or": [alone]]
    case 2...9: return ["$and": [.document(filter), alone]]
    default:
      var filter = filter
      filter[near.key] = near.value
      return filter
    }
  }

  private func clause(depth: Int, paths: [String]) -> Field {
    if depth > 0, random.percent(20) {
      let branches = random.some(1...3) { Value.document(filter(depth: depth - 1, paths: paths)) }
      return (random.pick(["$or", "$or", "$and", "$nor"]), .array(branches))
    }
    if paths.count == Self.paths.count, random.percent(38) { return geoClause() }
    let path = random.pick(paths)
    if random.percent(15) { return (path, random.percent(85) ? operand(for: path) : patternValue()) }
    return (path, .document(operators(for: path, depth: depth)))
  }

  private func operators(for path: String, depth: Int) -> Document {
    var operators = Document()
    for _ in 0..<random.pick([1, 1, 1, 1, 2]) {
      let (key, value) = condition(for: path, depth: depth)
      operators[key] = random.percent(2) ? world.values.any(depth: 1) : value
      if key == "$regex", random.percent(60) {
        operators["$options"] = .string(world.values.patternOptions())
      }
    }
    return operators
  }

  private func condition(for path: String, depth: Int) -> Field {
    let isText = path == "s" || path.hasPrefix("tags")
    if isText, random.percent(35) { return ("$regex", .string(world.values.pattern())) }
    switch random.below(depth > 0 ? 26 : 20) {
    case 0...6: return (random.pick(["$lt", "$lte", "$gt", "$gte"]), operand(for: path))
    case 7...9: return (random.pick(["$eq", "$ne"]), operand(for: path))
    case 10...12: return (random.pick(["$in", "$nin"]), members(0...4, for: path))
    case 13: return ("$all", members(0...2, for: path))
    case 14: return ("$exists", random.pick([true, false, true, false, 0, .null, ""]))
    case 15: return ("$size", Value(random.int(0...3)))
    case 16, 17:
      return (
        "$type", random.percent(70) ? random.pick(Self.types) : .array(random.sample(1...3, of: Self.types))
      )
    case 18: return ("$mod", [random.pick([2, 3, -2, 2.5, -1]), random.pick([0, 0, 1, -1, 1.5])])
    case 19:
      return (
        random.pick(["$bitsAllSet", "$bitsAnySet", "$bitsAllClear", "$bitsAnyClear"]),
        random.pick([1, 6, [0, 1], [70], []])
      )
    case 20, 21:
      return ("$not", random.percent(15) ? patternValue() : .document(operators(for: path, depth: depth - 1)))
    case 22:
      return ("$all", .array(random.some(1...2) { ["$elemMatch": elementTest(for: path, depth: depth - 1)] }))
    default: return ("$elemMatch", elementTest(for: path, depth: depth - 1))
    }
  }

  private func elementTest(for path: String, depth: Int) -> Value {
    let isOfFields = path != "tags" && random.percent(55)
    return .document(
      isOfFields
        ? filter(depth: depth, paths: ["p", "p", "q", "0", "p.q"]) : operators(for: path, depth: depth))
  }

  private func operand(for path: String) -> Value { random.percent(10) ? .null : world.operand(for: path) }

  private func members(_ count: ClosedRange<Int>, for path: String) -> Value {
    .array(random.some(count) { random.percent(92) ? operand(for: path) : patternValue() })
  }

  private func patternValue() -> Value {
    .regularExpression(pattern: world.values.pattern(), options: world.values.patternOptions())
  }

  func projection(beside paging: Paging) -> Document {
    let flag: Value = random.percent(60) ? random.pick([1, true, 2.5]) : random.pick([0, false])
    let paths = random.sample(
      1...3, of: ["n", "s", "b", "a.p", "a.q.p", "a.0", "tags", "stops.at", "loc.type", "b.q", "zone"]
    ).filter(paging.allowsProjecting)
    var projection = Document(
      paths.map { ($0, random.percent(96) ? flag : random.pick([0, 1, "text", ["p": 1]])) })
    if random.percent(25) { projection["_id"] = random.pick([0, 0, 1]) }
    return projection
  }
}
