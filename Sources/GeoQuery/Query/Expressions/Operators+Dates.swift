extension QueryExpression.Operator {
  static let dates: [Self] = [
    part("$year") { $0.year }, part("$month") { $0.month }, part("$dayOfMonth") { $0.day },
    part("$hour") { $0.hour },
    part("$minute") { $0.minute }, part("$second") { $0.second }, part("$millisecond") { $0.millisecond },
    part("$dayOfYear") { $0.dayOfYear }, part("$dayOfWeek") { $0.dayOfWeek }, part("$week") { $0.week },
    part("$isoDayOfWeek") { $0.isoDayOfWeek }, part("$isoWeek") { $0.isoWeek },
    part("$isoWeekYear", isLong: true) { $0.isoWeekYear },
    Self("$dateToString", required: ["date"], optional: ["format", "onNull"], unsupported: ["timezone"]) {
      call in
      let format = try (call.has(1) ? call.given(1) : "%Y-%m-%dT%H:%M:%S.%LZ").map(call.string)
      // A bad format is an error even beside no date.
      if call.has(1), let format { _ = try call.text(of: CivilDate(milliseconds: 0), by: format) }
      guard let date = try call.given(0) else { return call.has(2) ? try call.value(2) : .null }
      return try format.map {
        .string(try call.text(of: CivilDate(milliseconds: call.instant(date)), by: $0))
      } ?? .null
    },
    shift("$dateAdd", sign: 1), shift("$dateSubtract", sign: -1),
  ]

  private static let months: [Value: Int128] = ["year": 12, "quarter": 3, "month": 1]
  private static let milliseconds: [Value: Int128] = [
    "week": 604_800_000, "day": 86_400_000, "hour": 3_600_000, "minute": 60_000, "second": 1000,
    "millisecond": 1,
  ]

  private static func part(
    _ name: String, isLong: Bool = false, _ part: @escaping @Sendable (CivilDate) -> Int
  ) -> Self {
    Self(name, 1...1, required: ["date"], unsupported: ["timezone"]) { call in
      try call.unary {
        Number.integer(Int64(part(CivilDate(milliseconds: try call.instant($0)))), isLong: isLong).value
      }
    }
  }

  private static func shift(_ name: String, sign: Int128) -> Self {
    @Sendable func require(unit: Value) throws {
      guard months[unit] == nil, milliseconds[unit] == nil else { return }
      throw QueryError(
        .invalidQuery, "\(name) knows no unit \(unit.json.abbreviated)",
        hint: "the units are year, quarter, month, week, day, hour, minute, second and millisecond")
    }
    @Sendable func check(_ operands: [Value?]) throws {
      if let unit = operands[1]?.stringValue, !unit.hasPrefix("$") { try require(unit: .string(unit)) }
    }
    return Self(name, required: ["startDate", "unit", "amount"], unsupported: ["timezone"], check: check) {
      call in
      guard call.operands[1] != .constant(.null), let start = try call.given(0), let unit = try call.given(1)
      else { return .null }
      try require(unit: unit)
      guard let amount = try call.given(2) else { return .null }
      var time = try call.instant(start)
      // MongoDB loses a second of a date before 1970 that is no whole second.
      if time % 1000 < 0, unit != "millisecond" { time = max(time, .min + 1000) - 1000 }
      guard let count = amount.withPacked(\.exactInteger).map({ sign * Int128($0) }) else {
        throw call.failure("needs a whole number as its amount, not \(amount.json.abbreviated)")
      }
      let shifted =
        months[unit].map { CivilDate(milliseconds: time).milliseconds(addingMonths: count * $0) }
        ?? Int64(exactly: Int128(time) + count * (milliseconds[unit] ?? 0))
      guard let shifted else { throw call.failure("overflows a date") }
      return .date(milliseconds: shifted)
    }
  }
}

extension Call {
  private static let monthNames = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November",
    "December",
  ]

  fileprivate func instant(_ value: Value) throws -> Int64 {
    guard let time = value.instant else {
      throw failure(
        "needs a date, not \(value.typeDescription)",
        hint: value.stringValue.map { _ in "convert it with $toDate" })
    }
    return time
  }

  fileprivate func text(of date: CivilDate, by format: String) throws -> String {
    func digits(_ number: Int, _ width: Int) throws -> String {
      guard (0...9999).contains(number) else { throw failure("takes only dates of the years 0 to 9999") }
      return String(number).zeroPadded(to: width)
    }
    try scope.spend(format.utf8.count)
    var (text, rest) = (String.UnicodeScalarView(), format.unicodeScalars[...])
    while let scalar = rest.popFirst() {
      guard scalar == "%" else {
        text.append(scalar)
        continue
      }
      let letter = rest.popFirst()
      let part: String =
        switch letter {
        case "Y": try digits(date.year, 4)
        case "m": try digits(date.month, 2)
        case "d": try digits(date.day, 2)
        case "H": try digits(date.hour, 2)
        case "M": try digits(date.minute, 2)
        case "S": try digits(date.second, 2)
        case "L": try digits(date.millisecond, 3)
        case "j": try digits(date.dayOfYear, 3)
        case "w": try digits(date.dayOfWeek, 1)
        case "U": try digits(date.week, 2)
        case "G": try digits(date.isoWeekYear, 4)
        case "V": try digits(date.isoWeek, 2)
        case "u": try digits(date.isoDayOfWeek, 1)
        case "B": Self.monthNames[date.month - 1]
        case "b": String(Self.monthNames[date.month - 1].prefix(3))
        case "z": "+0000"
        case "Z": "0"
        case "%": "%"
        default: throw failure("knows no \("%\(letter.map(String.init) ?? "")".quoted) in a format")
        }
      text += part.unicodeScalars
    }
    return String(text)
  }
}

extension Value {
  /// The milliseconds of a date, a timestamp, or an ObjectId's making.
  var instant: Int64? {
    switch self {
    case .date(let time): time
    case .timestamp(let seconds, _): Int64(seconds) * 1000
    case .objectID(let id): Int64(Int32(bitPattern: id.high)) * 1000
    default: nil
    }
  }
}
