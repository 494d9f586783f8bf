import GeoQuery

/// Expressions over the typed fields of a ``World``. Most operands have the type that their operator wants.
struct ExpressionGenerator {
  enum Kind: CaseIterable {
    case number, small, text, date, list, object, flag, any
  }

  private typealias Signature = (names: String, operands: [Kind])

  /// The operators that take a list of operands, by what they give.
  private static let signatures: [Kind: [Signature]] = [
    .number: [
      ("$add $subtract $multiply $divide $mod $pow $atan2 $sum $avg $min $max", [.number, .number]),
      ("$add $multiply $sum $avg", [.number, .number, .number]), ("$round $pow", [.number, .small]),
      (
        "$abs $round $floor $ceil $sqrt $sin $cos $tan $asin $acos $atan $degreesToRadians $radiansToDegrees",
        [.number]
      ),
      ("$sum $avg $min $max $first $last", [.list]), ("$arrayElemAt", [.list, .small]),
      ("$subtract", [.date, .date]),
      ("$toDouble $toInt $toLong", [.any]), ("$toDouble $toInt $toLong", [.text]),
      ("$add $multiply $sum $min", []),
    ],
    .small: [
      ("$size", [.list]), ("$strLenCP", [.text]), ("$cmp", [.any, .any]),
      ("$year $month $dayOfMonth $hour $minute $second $millisecond $dayOfYear $dayOfWeek $week", [.date]),
      ("$isoDayOfWeek $isoWeek $isoWeekYear", [.date]),
    ],
    .text: [
      ("$concat", [.text, .text]), ("$toLower $toUpper", [.text]), ("$toLower $toUpper $toString", [.any]),
      ("$toString", [.number]), ("$substr $substrBytes $substrCP", [.text, .small, .small]),
    ],
    .date: [
      ("$add $subtract", [.date, .number]), ("$add", [.number, .date, .number]), ("$toDate", [.any]),
    ],
    .list: [
      ("$concatArrays", [.list, .list]), ("$slice", [.list, .small]), ("$slice", [.list, .small, .small]),
      ("$split", [.text, .text]),
    ],
    .object: [("$mergeObjects", [.object, .object]), ("$mergeObjects", [.list])],
    .flag: [
      ("$eq $ne $lt $lte $gt $gte", [.number, .number]), ("$eq $ne $lt $lte $gt $gte", [.any, .any]),
      ("$and $or", [.flag, .any]), ("$and $or", []), ("$not $toBool", [.any]), ("$in", [.number, .list]),
    ],
    .any: [("$min $max $ifNull", [.any, .any]), ("$ifNull", [.any, .any, .any]), ("$toObjectId", [.text])],
  ]

  private static let fields: [Kind: [Value]] = [
    .number: ["$x", "$x", "$i", "$o.p", "$$ROOT.x"], .small: ["$i"], .text: ["$t", "$t", "$o.q"],
    .date: ["$w"],
    .list: ["$l", "$l", "$items.p", "$items", "$tags"], .object: ["$o"], .flag: ["$k", "$absent"],
    .any: ["$a", "$b", "$a.p", "$a.p.q", "$a.0", "$n", "$s", "$k", "$absent", "$$REMOVE"],
  ]

  let values: ValueGenerator
  var variables: [Value] = []
  private var random: SeededRandom { values.random }

  func expression(_ wanted: Kind, depth: Int) -> Value {
    let kind = random.percent(wanted == .any ? 70 : 3) ? random.pick(Kind.allCases) : wanted
    guard depth > 0, random.percent(80) else { return leaf(kind) }
    if random.percent(35), let named = named(kind, depth: depth - 1) { return named }
    let (names, kinds) = random.pick(Self.signatures[kind] ?? [])
    var operands = kinds.map { expression($0, depth: depth - 1) }
    if random.below(400) == 0 { operands = random.percent(50) ? operands.dropLast() : operands + [1] }
    let isBare = operands.count == 1 && operands[0].arrayValue == nil && random.percent(70)
    return [String(random.pick(names.split(separator: " "))): isBare ? operands[0] : .array(operands)]
  }

  private func leaf(_ kind: Kind) -> Value {
    if !variables.isEmpty, random.percent(40) { return random.pick(variables) }
    guard random.percent(35) else { return random.pick(Self.fields[kind] ?? []) }
    return random.percent(4) ? .null : QueryExpression.constant(values.value(of: kind)).written
  }

  /// The forms whose operands have names.
  private func named(_ kind: Kind, depth: Int) -> Value? {
    func operand(_ kind: Kind, with more: Value...) -> Value {
      ExpressionGenerator(values: values, variables: variables + more).expression(kind, depth: depth)
    }
    func call(_ name: String, _ required: Document, optional: Document = [:]) -> Value {
      [
        name: .document(
          Document((Array(required) + optional.filter { _ in random.percent(40) }).map { ($0, $1) }))
      ]
    }
    switch (random.below(9), kind) {
    case (0, _): return ["$cond": [operand(.flag), operand(kind), operand(kind)]]
    case (1, _):
      guard random.percent(50) else {
        return call("$cond", ["if": operand(.any), "then": operand(kind), "else": operand(kind)])
      }
      let branches = random.some(1...2) { ["case": operand(.flag), "then": operand(kind)] as Value }
      return call("$switch", ["branches": .array(branches)], optional: ["default": operand(kind)])
    case (2, _): return call("$let", ["vars": ["v": operand(kind)], "in": operand(kind, with: "$$v")])
    case (3...5, .list):
      return call("$map", ["input": operand(.list), "in": operand(.any, with: "$$this", "$$this.p")])
    case (6, .list): return .array(random.some(0...3) { operand(.any) })
    case (_, .list):
      return call(
        "$filter", ["input": operand(.list), "as": "e", "cond": operand(.flag, with: "$$e")],
        optional: ["limit": operand(.small)])
    case (_, .object):
      return ["$mergeObjects": [random.percent(10) ? "$$ROOT" : ["q": operand(.any), "z": operand(.number)]]]
    case (_, .text):
      let format = random.some(1...3) { random.pick("YmdHMSLjwUGVuzZbB%".map { "%\($0)" } + ["-", "é"]) }
        .joined()
      return call(
        "$dateToString", ["date": operand(.date)],
        optional: [
          "format": random.percent(95) ? .string(format) : operand(.text), "onNull": operand(.any),
          "timezone": "UTC",
        ])
    case (_, .date):
      let unit = random.pick([
        "year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", Value.null,
      ])
      return call(
        random.pick(["$dateAdd", "$dateSubtract"]),
        ["startDate": operand(.date), "unit": unit, "amount": operand(.small)])
    case (_, .small): return call("$hour", ["date": operand(.date)], optional: ["timezone": "+00:00"])
    case (3, .flag): return ["$lt": ["$w", "$$NOW"]]
    case (_, .flag): return nil
    case (_, .number), (_, .any):
      let type = random.pick([
        "double", "string", "objectId", "bool", "date", "int", "long", "array", 1, 16, Value.null,
      ])
      return call(
        "$convert", ["input": operand(.any), "to": type],
        optional: ["onError": operand(.any), "onNull": operand(.any)])
    }
  }
}

extension ValueGenerator {
  private static let texts = [
    "12", "-7", "+3", " 4", "2.5", "1e3", "-0", "1e400", "0x1F", "inf", "NaN", "3000000000", "$x", "a,b,,c",
    ",", "Straße",
    "2024-02-29", "2021-03-01T09:30:15.250+02:00", "5f00000000000000000000aF",
  ]

  func value(of kind: ExpressionGenerator.Kind) -> Value {
    switch kind {
    case .number:
      if random.percent(35) {
        return .double(random.pick([0.5, 1.5, 2.5, 0.125, 2.675, 1e-7, 1e15, 1e17, random.double(-99...99)]))
      }
      let number = random.percent(10) ? random.pick([2_147_483_647, -2_147_483_648, 25, 1250]) : number()
      if case .decimal = number { return .double(random.double(-1...1)) }
      return number
    case .small: return random.percent(90) ? Value(random.int(-2...5)) : random.pick([2.0, .int64(1), 1.5])
    case .text: return .string(random.percent(60) ? word() : random.pick(Self.texts))
    case .date:
      let day =
        random.percent(50)
        ? random.pick([-1, 0, 18_627, 19_753, 19_782, 20_088]) : random.int(-40_000...20_000)
      return .date(
        milliseconds: Int64(day * 86_400_000 + random.pick([0, 86_399_999, random.below(86_400_000)])))
    case .list: return .array(random.some(0...4) { random.percent(90) ? value(of: .number) : any(depth: 1) })
    case .object:
      return .document(
        Document(random.sample(0...2, of: [("p", value(of: .number)), ("q", value(of: .text))])))
    case .flag: return .bool(random.percent(50))
    case .any: return any(depth: 1)
    }
  }

  /// What a `$lookup` or a `$group` goes by.
  func key() -> Value {
    random.percent(75)
      ? Value(random.int(1...4))
      : random.pick([1.0, "1", .null, [], [1, 2], [3, .null], [[1, 2]], ["p": 1]])
  }
}
