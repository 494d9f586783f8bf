extension KinveyLexer {
  /// The value of a number token: `27`, `2.5`, `9.2e-5`, `0xFF`, `0o17` or `0b101`.
  func number(at span: Range<Int>, isNegative: Bool) throws(QueryError) -> Value {
    var digits = text.part(span)
    var radix = 10
    if digits.count > 2, digits[0] == UInt8(ascii: "0") {
      switch digits[1] | 0x20 {
      case "x": radix = 16
      case "o": radix = 8
      case "b": radix = 2
      default: break
      }
    }
    if radix != 10 { digits = digits.part(2..<digits.count) }
    if digits.allSatisfy({ $0.hexValue.map { $0 < radix } ?? false }) {
      guard let integer = Int64(isNegative ? "-" + digits.string : digits.string, radix: radix) else {
        throw QueryError(
          .syntax, "this integer does not fit in 64 bits", hint: "add .0 to compare it as a double",
          span: span)
      }
      return Value(narrowing: integer)
    }
    guard radix == 10, digits.last?.isDigit == true, let number = Double(digits.string), number.isFinite
    else {
      throw QueryError(
        .syntax, "\(text.part(span).string.quoted) is not a number",
        hint: "write it like 27, -2.5, 9.2e-5 or 0xFF, or put text between quotes", span: span)
    }
    return .double(isNegative ? -number : number)
  }

  /// The text of a string token, without its quotes and with its escapes resolved.
  func string(at span: Range<Int>) throws(QueryError) -> String {
    var (start, end) = (span.lowerBound + 1, span.upperBound - 1)
    var decoded = ""
    while let backslash = text[start..<end].firstIndex(of: UInt8(ascii: "\\")) {
      decoded += text.part(start..<backslash).string
      guard let (scalar, length) = escape(text.part(backslash..<end)) else {
        throw QueryError(
          .syntax, "this escape cannot be read",
          hint:
            #"write \\ for a backslash; the others are \' \" \n \r \t \xXX \uXXXX and three octal digits"#,
          span: backslash..<backslash + 2)
      }
      decoded.unicodeScalars.append(scalar)
      start = backslash + length
    }
    let rest = text.part(start..<end).string
    return decoded.isEmpty ? rest : decoded + rest
  }

  /// The character that `bytes` start by escaping, and the length of the escape.
  private func escape(_ bytes: Bytes) -> (Unicode.Scalar, length: Int)? {
    func code(_ range: Range<Int>, radix: UInt32) -> UInt32? {
      guard range.upperBound <= bytes.count else { return nil }
      var code: UInt32 = 0
      for byte in bytes[range] {
        guard let digit = byte.hexValue, digit < radix else { return nil }
        code = code * radix + UInt32(digit)
      }
      return code
    }
    func character(_ code: UInt32?, length: Int) -> (Unicode.Scalar, length: Int)? {
      code.flatMap(Unicode.Scalar.init).map { ($0, length) }
    }
    switch bytes[1] {
    case "\\", "'", "\"": return (Unicode.Scalar(bytes[1]), 2)
    case "n": return ("\n", 2)
    case "r": return ("\r", 2)
    case "t": return ("\t", 2)
    case "x": return character(code(2..<4, radix: 16), length: 4)
    case "u":
      guard let high = code(2..<6, radix: 16) else { return nil }
      guard (0xD800..<0xDC00).contains(high), let low = code(8..<12, radix: 16),
        bytes.part(6..<8).equals(literal: "\\u"), (0xDC00..<0xE000).contains(low)
      else { return character(high, length: 6) }
      return character(0x10000 + (high - 0xD800) << 10 + (low - 0xDC00), length: 12)
    default: return character(code(1..<4, radix: 8), length: 4)
    }
  }
}
