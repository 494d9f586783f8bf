extension QueryExpression.Operator {
  static let conversions: [Self] =
    [
      Self(
        "$convert", required: ["input", "to"], optional: ["onError", "onNull"], unsupported: ["format"],
        check: requireConvertibleTarget
      ) { call in
        let type = try call.given(1).map(call.target)
        guard let input = try call.given(0) else { return call.has(3) ? try call.value(3) : .null }
        guard let type else { return .null }
        return try call.converted(input, to: type, orElse: 2)
      }
    ]
    + zip(
      ["$toDouble", "$toString", "$toObjectId", "$toBool", "$toDate", "$toInt", "$toLong"],
      [TypeName.double, .string, .objectId, .bool, .date, .int, .long]
    ).map { name, type in
      Self(name, 1...1) { call in try call.unary { try call.converted($0, to: type, orElse: 1) } }
    }

  private static func requireConvertibleTarget(_ operands: [Value?]) throws {
    try operands[1].flatMap(TypeName.init(written:))?.requireConvertible()
  }
}

extension TypeName {
  /// BSON numbers the types from 1 in this order, but for the last three.
  init?(code: Int64) {
    switch code {
    case 1...19: self = Self.allCases[Int(code) - 1]
    case -1: self = .minKey
    case 127: self = .maxKey
    default: return nil
    }
  }

  fileprivate init?(written: Value) {
    guard
      let type = written.stringValue.map(Self.init(rawValue:))
        ?? written.withPacked(\.exactInteger).flatMap(Self.init(code:)),
      type != .number
    else { return nil }
    self = type
  }

  fileprivate func requireConvertible() throws {
    guard self == .decimal || self == .binData else { return }
    throw QueryError(.unsupported, "$convert to \(rawValue) is not supported")
  }
}

extension Call {
  fileprivate func target(_ written: Value) throws -> TypeName {
    guard written.documentValue == nil else { throw unsupported("a type with a subtype") }
    guard let type = TypeName(written: written) else {
      throw failure("knows no type \(written.json.abbreviated)")
    }
    try type.requireConvertible()
    return type
  }

  /// The value in another type, or else the operand at `fallback` if there is one.
  fileprivate func converted(_ value: Value, to type: TypeName, orElse fallback: Int) throws -> Value? {
    let result: Value? =
      switch (type, value) {
      case (.bool, _): .bool(Optional(value).isTrue)
      case (.string, .binary): throw unsupported("binary data")
      case (.string, _): value.convertedToText.map(Value.string)
      case (.double, _): value.convertedToDouble.map(Value.double)
      case (.long, _): value.convertedToInteger.map(Value.int64)
      case (.int, .date), (.date, .int32), (.date, .bool): nil
      case (.int, _): value.convertedToInteger.flatMap { Int32(exactly: $0) }.map(Value.int32)
      case (.date, .string(let text)): try date(from: text)
      case (.date, _): (value.instant ?? value.convertedToInteger).map(Value.date)
      case (.objectId, .objectID): value
      case (.objectId, .string(let text)): ObjectID(text).map(Value.objectID)
      default: nil
      }
    if let result { return result }
    guard has(fallback) else {
      throw failure(
        "cannot make \(value.withPacked(\.isContainer) ? value.typeDescription : value.json.abbreviated) into the type \(type.rawValue)",
        hint: "give $convert an onError")
    }
    return try self.value(fallback)
  }

  /// The server guesses at many other forms, though at none without a digit.
  private func date(from text: String) throws -> Value? {
    if let time = ISODate.milliseconds(from: text) { return .date(milliseconds: time) }
    guard text.utf8.contains(where: \.isDigit) else { return nil }
    throw unsupported("the text \(text.quoted) to a date", hint: "write ISO 8601, as in 2021-03-01T09:00:00Z")
  }
}

extension Value {
  var convertedToText: String? {
    switch self {
    case .string(let text): text
    case .int32(let number): String(number)
    case .int64(let number): String(number)
    case .decimal(let number): number.description
    case .bool(let flag): String(flag)
    case .objectID(let id): id.description
    case .date(let time): ISODate.text(from: time)
    case .double(let number) where !number.isFinite:
      number.isNaN ? "NaN" : number < 0 ? "-Infinity" : "Infinity"
    case .double(let number):
      abs(number) < 1e16 && number == number.rounded() ? number.printed("%.0f") : number.description
    default: nil
    }
  }

  fileprivate var convertedToDouble: Double? {
    switch self {
    case .string(let text):
      // A number that is too large or too small for a double is an error, and so is one that starts with `0x`.
      let digits = text.utf8.prefix { $0 | 0x20 != UInt8(ascii: "e") }.filter(\.isDigit)
      guard !text.hasPrefix("0x"), !text.utf8.contains(where: { "sS".utf8.contains($0) }),
        let number = Double(text),
        number.isNormal || number.isNaN || digits.allSatisfy({ $0 == UInt8(ascii: "0") })
      else { return nil }
      return number
    case .decimal(let number):
      let double = number.approximation
      return double.isNormal || double.isNaN || order(to: .double(double)) == 0 ? double : nil
    case .bool, .date: return convertedToInteger.map(Double.init)
    default: return doubleValue
    }
  }

  fileprivate var convertedToInteger: Int64? {
    switch self {
    case .string(let text): Int64(text)
    case .bool(let flag): flag ? 1 : 0
    case .date(let time): time
    default: withPacked(\.truncatedInteger)
    }
  }
}
