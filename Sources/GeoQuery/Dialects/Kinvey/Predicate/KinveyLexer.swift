/// Splits a predicate into tokens, one at a time.
struct KinveyLexer {
  let text: Bytes
  private var position = 0

  init(_ text: Bytes) { self.text = text }

  mutating func next() throws(QueryError) -> KinveyToken {
    while current == UInt8(ascii: " ") || (9...13).contains(current) { position += 1 }
    let start = position
    let kind = position == text.count ? .end : try scan(from: start)
    return KinveyToken(kind: kind, span: start..<position)
  }

  /// The byte at the position, or 0 at the end.
  private var current: UInt8 { position < text.count ? text[position] : 0 }

  private mutating func take(_ character: Unicode.Scalar) -> Bool {
    guard current == UInt8(ascii: character) else { return false }
    position += 1
    return true
  }

  private mutating func skipIdentifier() {
    while current.isIdentifierPart { position += 1 }
  }

  private mutating func scan(from start: Int) throws(QueryError) -> KinveyToken.Kind {
    let first = current
    position += 1
    if first.isDigit { return number(from: start) }
    if first.isIdentifierPart { return word(from: start) }
    switch first {
    case "(": return .openParenthesis
    case ")": return .closeParenthesis
    case "{": return .openBrace
    case "}": return .closeBrace
    case "[": return .openBracket
    case "]": return .closeBracket
    case ",": return .comma
    case "." where current.isDigit && (start == 0 || !endsOperand(text[start - 1])):
      return number(from: start)
    case ".": return .dot
    case "-": return .minus
    case "+", "/": return .arithmetic
    case "*":
      _ = take("*")
      return .arithmetic
    case "=":
      if take("=") { return .comparison(.equal) }
      return .comparison(take("<") ? .lessOrEqual : take(">") ? .greaterOrEqual : .equal)
    case "<": return .comparison(take("=") ? .lessOrEqual : take(">") ? .notEqual : .less)
    case ">": return .comparison(take("=") ? .greaterOrEqual : .greater)
    case "!": return take("=") ? .comparison(.notEqual) : .keyword(.not)
    case "&" where take("&"): return .keyword(.and)
    case "|" where take("|"): return .keyword(.or)
    case "'", "\"": return try string(from: start)
    case "%": return .specifier(try specifier(from: start))
    case "#": return try name(.key, from: start)
    case "$": return try name(.variable, from: start)
    case "@": return try name(.aggregate, from: start)
    default: throw strayCharacter(at: start)
    }
  }

  /// Whether a dot after this byte goes on with a path, and starts no number such as `.5`.
  private func endsOperand(_ byte: UInt8) -> Bool { byte.isIdentifierPart || "])@".utf8.contains(byte) }

  private mutating func word(from start: Int) -> KinveyToken.Kind {
    skipIdentifier()
    if current == UInt8(ascii: ":"),
      case let rest = text[position...].prefix(while: { $0.isIdentifierPart || $0 == UInt8(ascii: ":") }),
      rest.last == UInt8(ascii: ":"),
      text[rest.endIndex...].first(where: { $0 != UInt8(ascii: " ") }) == UInt8(ascii: "(")
    {
      position = rest.endIndex
      return .selector
    }
    if current == UInt8(ascii: "-"), position - start == 3 {
      var end = position
      while end < text.count, end - start < 16, text[end].isIdentifierPart || text[end] == UInt8(ascii: "-") {
        end += 1
      }
      if KinveyKeyword(text.part(start..<end)) != nil { position = end }
    }
    return KinveyKeyword(text.part(start..<position)).map(KinveyToken.Kind.keyword) ?? .key
  }

  private mutating func name(_ kind: KinveyToken.Kind, from start: Int) throws(QueryError) -> KinveyToken.Kind
  {
    guard current.isIdentifierPart, !current.isDigit else {
      throw QueryError(
        .syntax, "expected a name after '\(text.part(start..<position).string)'",
        hint: "a name starts with a letter or an underscore", span: start..<position)
    }
    skipIdentifier()
    return kind
  }

  /// Takes all that could be meant as one number, so that `5km` is refused as a whole.
  private mutating func number(from start: Int) -> KinveyToken.Kind {
    let isHexadecimal = current | 0x20 == UInt8(ascii: "x")
    while true {
      skipIdentifier()
      let isExponent = !isHexadecimal && "eE".utf8.contains(text[position - 1])
      guard take(".") || isExponent && (take("-") || take("+")) else { return .number }
    }
  }

  private mutating func string(from start: Int) throws(QueryError) -> KinveyToken.Kind {
    while position < text.count {
      let byte = current
      position += byte == UInt8(ascii: "\\") ? 2 : 1
      if byte == text[start] { return .string }
    }
    throw QueryError(
      .syntax, "this string is never closed", hint: "end it with \(Unicode.Scalar(text[start]))",
      span: start..<text.count)
  }

  private mutating func specifier(from start: Int) throws(QueryError) -> KinveySpecifier {
    if take("@") { return .value }
    if take("K") { return .key }
    let isLongLong = take("l") && take("l")
    if take("d") || take("i") || take("u") || take("x") { return .integer }
    if !isLongLong, take("f") || take("e") || take("g") { return .number }
    skipIdentifier()
    throw QueryError(
      .syntax, "unknown specifier \(text.part(start..<position).string.quoted)",
      hint: "write %@ for a value, %K for a key, %d for an integer or %f for a number", span: start..<position
    )
  }

  private func strayCharacter(at start: Int) -> QueryError {
    let end = (start + 1..<text.count).first { text[$0] & 0xC0 != 0x80 } ?? text.count
    let character = text.part(start..<end).string
    let hint =
      switch character {
      case "&": "write && or AND"
      case "|": "write || or OR"
      case "‘", "’", "“", "”", "`": "write a string between straight quotes, ' or \""
      default: "put text between quotes, and pass an unusual key through %K"
      }
    return QueryError(.syntax, "unexpected character \(character.quoted)", hint: hint, span: start..<end)
  }
}
