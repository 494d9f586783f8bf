import GeoQuery

/// Values of every type, few enough to collide, and chosen where comparisons go wrong.
struct ValueGenerator {
  static let words = [
    "", "a", "A", "b", "B", "ab", "a b", "a.b", "a\n", "a\nb", "a\r", "10", "9", "cafe", "caf\u{E9}",
    "cafe\u{301}",
    "CAF\u{C9}", "Cafe bar", "\u{DF}", "ss", "k", "\u{212A}", "i", "\u{130}", "\u{3A3}", "\u{3C2}",
    "\u{FF5E}", "\u{1F600}",
    "a*", "\\E", "a\0b",
  ]
  private static let hardNumbers = list(
    """
    [-0.0, 0.1, 1.0, 2.5, -2.5, 255, 2147483648, 9007199254740992.0, 9007199254740993, 9223372036854775807,
     -9223372036854775808, 9223372036854775808.0, 1e300, {"$numberLong": "2"}, {"$numberDouble": "NaN"},
     {"$numberDouble": "Infinity"}, {"$numberDouble": "-Infinity"}, {"$numberDecimal": "0.1"},
     {"$numberDecimal": "1.00"}, {"$numberDecimal": "2.5"}, {"$numberDecimal": "NaN"},
     {"$numberDecimal": "9007199254740993"}, {"$numberDecimal": "-Infinity"}]
    """)
  private static let rarities = list(
    """
    [{"$date": "1969-12-31T23:59:59Z"}, {"$date": "2024-01-05T00:00:00Z"}, {"$date": "2024-01-05T00:00:00.001Z"},
     {"$oid": "00000000000000000000ff01"}, {"$oid": "ff0000000000000000000002"}, {"$minKey": 1}, {"$maxKey": 1},
     {"$binary": {"base64": "/w==", "subType": "00"}}, {"$binary": {"base64": "AQI=", "subType": "00"}},
     {"$binary": {"base64": "AQ==", "subType": "80"}}, {"$timestamp": {"t": 1, "i": 2}},
     {"$timestamp": {"t": 4000000000, "i": 1}}, {"$regularExpression": {"pattern": "a", "options": ""}},
     {"$regularExpression": {"pattern": "^a", "options": "i"}}]
    """)
  private static let patternAtoms =
    #"a a b e k s . . \w \W \d \s \b \n \h \R \X \p{L} \x{e9} [a-c] [^a] [[:alpha:]] (a|B) (?:af) (?=a) (?<!a) \Qa.\E \. é ß σ caf"#
    .split(separator: " ").map(String.init)

  let random: SeededRandom

  private static func list(_ json: String) -> [Value] {
    guard let values = try? Value(json: json).arrayValue else {
      preconditionFailure("not a JSON list: \(json)")
    }
    return values
  }

  func number() -> Value { random.percent(70) ? Value(random.int(-1...5)) : random.pick(Self.hardNumbers) }

  func word() -> String { random.pick(Self.words) }

  func scalar() -> Value {
    switch random.below(20) {
    case 0...9: number()
    case 10...13: .string(word())
    case 14, 15: .null
    case 16: .bool(random.percent(50))
    default: random.pick(Self.rarities)
    }
  }

  func any(depth: Int = 3) -> Value {
    switch depth == 0 ? 0 : random.below(10) {
    case 0...3: scalar()
    case 4, 5: document(depth: depth - 1)
    case 6, 7: .array(random.some(0...3) { any(depth: depth - 1) })
    default: .array(random.some(1...3) { random.percent(80) ? document(depth: depth - 1) : scalar() })
    }
  }

  private func document(depth: Int) -> Value {
    let keys = random.sample(
      0...3, of: random.percent(85) ? ["p", "q"] : ["p", "0", "1", "\u{E9}", "e\u{301}"])
    return .document(Document(keys.map { ($0, any(depth: min(depth, random.int(0...2)))) }))
  }

  /// A regular expression that cannot run away.
  func pattern() -> String {
    let atoms = random.some(1...random.pick([1, 1, 3])) {
      let atom = random.pick(Self.patternAtoms)
      return atom
        + (atom == #"\b"# || atom.hasPrefix("(?") || random.percent(75)
          ? "" : random.pick(["*", "+", "?", "{2}", "+?"]))
    }
    let end = random.percent(25) ? random.pick(["$", "$", #"\z"#, #"\Z"#, "|b", " # c"]) : ""
    return (random.percent(30) ? random.pick(["^", "^", #"\A"#, "(?i)"]) : "") + atoms.joined() + end
  }

  func patternOptions() -> String {
    random.percent(50) ? "" : random.pick(["i", "i", "i", "m", "s", "x", "ims"])
  }
}
