extension ShellParser {
  // MARK: Strings

  /// Takes a string in any of JavaScript's three quotes, if one is next.
  mutating func string() throws(QueryError) -> String? {
    guard let quote = peek(), "\"'`".utf8.contains(quote) else { return nil }
    let (start, isTemplate) = (offset, quote == UInt8(ascii: "`"))
    var bytes: [UInt8] = []
    offset += 1
    while current != quote {
      guard offset < text.count, current != UInt8(ascii: "\n") || isTemplate else {
        throw QueryError(
          .syntax, "a string is not closed", hint: "end it with \(Unicode.Scalar(quote))",
          span: start..<offset)
      }
      if isTemplate, follows("${") { throw notEvaluated("a placeholder", at: offset..<offset + 2) }
      if current == UInt8(ascii: "\\") {
        if let scalar = try escape() { bytes += scalar.utf8 }
      } else {
        bytes.append(current)
        offset += 1
      }
    }
    offset += 1
    return try validText(bytes, from: start)
  }

  private func validText(_ bytes: some Sequence<UInt8>, from start: Int) throws(QueryError) -> String {
    guard let string = String(validating: bytes, as: UTF8.self) else {
      throw QueryError(.syntax, "the text is not valid UTF-8", hint: "save it as UTF-8", span: start..<offset)
    }
    return string
  }

  /// Takes an escape. A backslash before a line break stands for nothing.
  private mutating func escape() throws(QueryError) -> Unicode.Scalar? {
    let (start, letter) = (offset, byte(at: offset + 1))
    offset = min(offset + 2, text.count)
    let code: UInt32?
    switch letter {
    case "\r", "\n":
      if letter == UInt8(ascii: "\r"), current == UInt8(ascii: "\n") { offset += 1 }
      return nil
    case "b": code = 0x08
    case "t": code = 0x09
    case "n": code = 0x0A
    case "v": code = 0x0B
    case "f": code = 0x0C
    case "r": code = 0x0D
    case "0" where !current.isDigit: code = 0
    case "x": code = hexadecimal(digits: 2)
    case "u": code = codePoint()
    // JavaScript reads "\d" as "d" and "\." as ".", which in a pattern is never what was meant.
    default: code = "\"'`\\/".utf8.contains(letter) ? UInt32(letter) : nil
    }
    guard let scalar = code.flatMap(Unicode.Scalar.init) else {
      throw QueryError(
        .syntax, "a string holds an unknown escape", hint: #"write \\ for a backslash"#, span: start..<offset)
    }
    return scalar
  }

  /// What follows `\u`: `{1F600}`, four digits, or the two halves of a surrogate pair.
  private mutating func codePoint() -> UInt32? {
    if current == UInt8(ascii: "{") {
      offset += 1
      let digits = text[offset...].prefix(6).prefix { $0.hexValue != nil }.count
      guard let code = hexadecimal(digits: digits), current == UInt8(ascii: "}") else { return nil }
      offset += 1
      return code
    }
    guard let high = hexadecimal(digits: 4) else { return nil }
    guard (0xD800..<0xDC00).contains(high), follows("\\u") else { return high }
    offset += 2
    guard let low = hexadecimal(digits: 4), (0xDC00..<0xE000).contains(low) else { return nil }
    return 0x10000 + (high - 0xD800) << 10 + (low - 0xDC00)
  }

  private mutating func hexadecimal(digits count: Int) -> UInt32? {
    let digits = text[offset...].prefix(count).compactMap(\.hexValue)
    guard count > 0, digits.count == count else { return nil }
    offset += count
    return digits.reduce(0) { $0 << 4 | UInt32($1) }
  }

  // MARK: Patterns

  /// Takes `/pattern/flags`.
  mutating func pattern() throws(QueryError) -> Value {
    let start = offset
    var isInClass = false
    offset += 1
    while current != UInt8(ascii: "/") || isInClass {
      guard offset < text.count, current != UInt8(ascii: "\n") else {
        throw QueryError(.syntax, "a pattern is not closed", hint: "end it with /", span: start..<offset)
      }
      if current == UInt8(ascii: "[") || current == UInt8(ascii: "]") {
        isInClass = current == UInt8(ascii: "[")
      }
      offset = min(offset + (current == UInt8(ascii: "\\") ? 2 : 1), text.count)
    }
    let source = try validText(text[start + 1..<offset], from: start)
    let flags = text[(offset + 1)...].prefix { $0.isASCIILetter }
    offset = flags.endIndex
    guard let pattern = Value(pattern: source, javaScriptFlags: String(decoding: flags, as: UTF8.self)) else {
      throw QueryError(
        .syntax, "a pattern has an unknown flag", hint: "the flags are i, m, s, x and u",
        span: flags.startIndex..<offset)
    }
    return pattern
  }

  // MARK: Numbers

  /// Takes a number. As in JSON, `5` is an integer and `5.0` a double.
  mutating func number(isNegative: Bool) throws(QueryError) -> Value {
    let start = offset
    let radix = follows("0x") || follows("0X") ? 16 : follows("0o") ? 8 : follows("0b") ? 2 : 10
    while current.isIdentifierPart || current == UInt8(ascii: ".") {
      let isExponent = radix == 10 && current | 0x20 == UInt8(ascii: "e")
      offset += isExponent && "+-".utf8.contains(byte(at: offset + 1)) ? 2 : 1
    }
    let digits = text[start..<offset].dropFirst(radix == 10 ? 0 : 2).filter { $0 != UInt8(ascii: "_") }
    let signed = (isNegative ? "-" : "") + String(decoding: digits, as: UTF8.self)
    // JavaScript reads 010 as eight.
    let hasLeadingZero = text[start] == UInt8(ascii: "0") && byte(at: start + 1).isDigit
    if !hasLeadingZero {
      if let integer = Int64(signed, radix: radix) { return Value(narrowing: integer) }
      if radix == 10, let number = Double(signed), number.isFinite { return .double(number) }
    }
    throw QueryError(
      .syntax, "\(text.part(start..<offset).string.quoted) is not a number",
      hint: "write it like 27, -2.5 or 9.2e-5, with no leading zero or unit", span: start..<offset)
  }

  func notEvaluated(_ subject: String, at span: Range<Int>, hint: String? = nil) -> QueryError {
    QueryError(
      .syntax, "\(subject) has no value here, because the text is parsed and never run",
      hint: hint ?? "write its value in its place: a date as ISODate(…), a pattern as /…/", span: span)
  }
}

extension Value {
  /// `g` is dropped: it finds further matches in one text, which selects no other documents.
  init?(pattern: String, javaScriptFlags flags: String) {
    guard flags.allSatisfy({ "gimsxu".contains($0) }) else { return nil }
    self = .regularExpression(pattern: pattern, options: flags.filter { $0 != "g" })
  }
}
