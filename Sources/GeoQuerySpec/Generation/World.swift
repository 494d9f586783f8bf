import GeoQuery

/// One generated data set, and what the query generators need to know to aim at it.
///
/// | Field | Holds |
/// | --- | --- |
/// | `a`, `b` | anything, nested, with the keys `p`, `q`, `0` and `1` |
/// | `n`, `s`, `tags` | mostly a number, a string, and a list of strings |
/// | `loc` | any location, a list of them, or something that only looks like one; no index |
/// | `geo`, `stops.at` | what a `2dsphere` index takes |
/// | `flat` | what a `2d` index takes |
/// | `x`, `i`, `t`, `w`, `l`, `o`, `items` | mostly a number, a small one, text, a date, a list, an object, and objects |
/// | `k` | a key to join or to group by |
struct World {
  static let indexes: [Document] = [["geo": "2dsphere"], ["flat": "2d"], ["stops.at": "2dsphere"]]

  /// The collection that `$lookup` names.
  static let otherName = "others"

  let random: SeededRandom
  let values: ValueGenerator
  let terrain: Terrain
  private(set) var documents: [Document] = []
  private(set) var others: [Document] = []

  init(_ random: SeededRandom) {
    self.random = random
    values = ValueGenerator(random: random)
    terrain = Terrain(random)
    documents = (1...random.int(12...36)).map(document)
    documents = documents.map(addingOperands)
    others = (1...8).map { id in
      let keys: Document = [
        "ref": ["k": values.key()], "refs": .array(random.some(0...2) { ["k": values.key()] }),
      ]
      return addingOperands(
        to: Document([("_id", Value(id))] + keys.filter { _ in random.percent(80) }.map { ($0, $1) }))
    }
  }

  /// Mostly a value that some document has at `path`, or an element of one.
  func operand(for path: String) -> Value {
    for _ in 0..<random.pick([0, 6, 6, 6, 6]) {
      var value: Value? = .document(random.pick(documents))
      for key in path.split(separator: ".").map(String.init) {
        if Int(key) == nil { value = value.map(element) }
        value =
          value?.documentValue?[key]
          ?? value.flatMap { Int(key) == nil || $0.arrayValue == nil ? nil : element(of: $0) }
      }
      if let value { return random.percent(70) ? element(of: value) : value }
    }
    return values.any(depth: random.pick([0, 0, 1]))
  }

  /// A stored word, or a part of one.
  func fragment() -> String {
    let scalars = (operand(for: random.pick(["s", "tags"])).stringValue ?? "a").unicodeScalars.filter {
      $0 != "\0"
    }
    return random.percent(40)
      ? String(scalars) : random.percent(50) ? String(scalars.prefix(2)) : String(scalars.suffix(1))
  }

  private func element(of value: Value) -> Value {
    value.arrayValue.flatMap { $0.isEmpty ? nil : random.pick($0) } ?? value
  }

  private func document(id: Int) -> Document {
    var document: Document = ["_id": Value(id)]
    func add(_ key: String, _ make: () -> Value) {
      if random.percent(88) { document.append(key, random.percent(5) ? random.pick([.null, []]) : make()) }
    }
    add("a") { values.any() }
    add("b") { values.any(depth: 2) }
    add("n") { random.percent(90) ? values.number() : values.scalar() }
    add("s") { random.percent(90) ? .string(values.word()) : values.scalar() }
    add("tags") {
      .array(
        random.some(0...4) { .string(random.pick(Array(ValueGenerator.words[1...4] + [values.word()]))) })
    }
    add("loc") {
      random.percent(80)
        ? anyLocation() : .array(random.some(1...3) { random.percent(85) ? anyLocation() : [pair()] })
    }
    add("geo", indexableLocation)
    add("flat") { random.percent(85) ? pair() : .array(random.some(1...3, pair)) }
    add("stops") {
      .array(
        random.some(0...3) {
          random.percent(90) ? ["at": indexableLocation(), "n": values.number()] : ["n": 1]
        })
    }
    return document
  }

  private func addingOperands(to document: Document) -> Document {
    let fields: Document = [
      "x": values.value(of: .number), "i": values.value(of: .small), "t": values.value(of: .text),
      "w": values.value(of: .date), "l": values.value(of: .list), "o": values.value(of: .object),
      "items": .array(random.some(0...3) { values.value(of: random.percent(90) ? .object : .any) }),
      "k": values.key(),
    ]
    var document = document
    for (key, value) in fields where random.percent(95) {
      document.append(key, random.percent(4) ? .null : value)
    }
    return document
  }

  private func pair() -> Value {
    let spot = terrain.spot()
    let (x, y) = (number(spot.longitude), number(spot.latitude))
    return random.percent(80) ? [x, y] : random.percent(50) ? ["lng": x, "lat": y] : ["lat": x, "lng": y]
  }

  /// A coordinate in any numeric type that holds it.
  private func number(_ degrees: Double) -> Value {
    guard let whole = Int32(exactly: degrees), random.percent(50) else { return .double(degrees) }
    return random.pick([
      .int32(whole), .int64(Int64(whole)), Decimal128("\(whole)").map(Value.decimal) ?? .int32(whole),
    ])
  }

  private func indexableLocation() -> Value {
    switch random.below(20) {
    case 0...6: pair()
    case 7:
      ["coordinates": .array((terrain.spot().pair.arrayValue ?? []) + [120]), "type": "Point", "name": "x"]
    case 8: GeneratedShape(several: random.some(1...3) { GeneratedShape(point: terrain.spot()) }).value
    case 9:
      GeneratedShape(several: random.sample(1...2, of: random.percent(50) ? terrain.lines : terrain.polygons))
        .value
    case 10: GeneratedShape(collecting: random.some(1...3, part)).value
    default: part().value
    }
  }

  private func part() -> GeneratedShape {
    random.percent(40)
      ? GeneratedShape(point: terrain.spot())
      : random.pick(random.percent(50) ? terrain.lines : terrain.polygons)
  }

  private func anyLocation() -> Value {
    if random.percent(78) { return indexableLocation() }
    let spot = terrain.spot()
    let (x, y) = (Value.double(spot.longitude), Value.double(spot.latitude))
    switch random.below(12) {
    case 0: return [x, y, 30]
    case 1: return ["x": x, "y": y, "name": "a"]
    case 2: return ["name": "a", "x": x, "y": y]
    case 3: return [.double(spot.longitude + 361), y]
    case 4: return ["type": "Point", "coordinates": [x, 91]]
    case 5: return ["type": random.pick(["point", "Feature", 1]), "coordinates": spot.pair]
    case 6: return ["__type": "GeoPoint", "latitude": y, "longitude": x]
    case 7:
      return [
        "type": "Polygon",
        "coordinates": [.array(random.pick(terrain.polygons).chains[0].dropLast().map(\.pair))],
      ]
    case 8: return ["type": "LineString", "coordinates": [spot.pair, spot.pair]]
    case 9: return random.pick([[x], [x, .double(.nan)], [x, "1"], ["coordinates": spot.pair]])
    case 10: return ["type": "Point", "coordinates": ["x": x, "y": y]]
    default: return values.scalar()
    }
  }
}
