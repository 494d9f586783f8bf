import GeoQuery

/// What an unquoted scalar means in YAML 1.2, where `no` and `2024-01-05` are text and `010` is ten.
enum CoreSchema {
  static let tagPrefix = "tag:yaml.org,2002:"

  static func value(ofPlain text: Bytes) -> Value {
    if text.first?.isDigit == true, let whole = text.plainNumber(filling: 0..<text.count)?.integer {
      return Value(Int(whole))
    }
    return switch text {
    case "", "~", "null", "Null", "NULL": .null
    case "true", "True", "TRUE": true
    case "false", "False", "FALSE": false
    case ".nan", ".NaN", ".NAN": .double(.nan)
    case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF": .double(.infinity)
    case "-.inf", "-.Inf", "-.INF": .double(-.infinity)
    default: (text[0].isASCIILetter ? nil : number(text.string)) ?? .string(text.string)
    }
  }

  /// The value of a scalar with an explicit tag, if the tag is of this schema and suits the text.
  static func value(of text: Bytes, tag: String) -> Value? {
    let plain = value(ofPlain: text)
    switch (tag.hasPrefix(tagPrefix) ? String(tag.dropFirst(tagPrefix.count)) : tag, plain) {
    case ("str", _), ("!", _): return .string(text.string)
    case ("null", .null), ("bool", .bool), ("int", .int32), ("int", .int64): return plain
    case ("float", _): return plain.doubleValue.map(Value.double)
    default: return nil
    }
  }

  /// As in JSON, a whole number past 64 bits becomes a double.
  private static func number(_ text: String) -> Value? {
    if text.hasPrefix("0x") || text.hasPrefix("0o") {
      let digits = text.dropFirst(2)
      guard digits.utf8.first?.hexValue != nil else { return nil }
      guard let number = UInt128(digits, radix: text.hasPrefix("0x") ? 16 : 8) else { return nil }
      return Int(exactly: number).map { Value($0) } ?? .double(Double(number))
    }
    guard text.utf8.allSatisfy({ $0.isDigit || "+-.eE".utf8.contains($0) }) else { return nil }
    return Int(text).map { Value($0) } ?? Double(text).map(Value.double)
  }
}
