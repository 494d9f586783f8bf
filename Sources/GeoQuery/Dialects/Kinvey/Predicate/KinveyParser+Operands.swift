/// One side of a comparison.
struct KinveyOperand {
  enum Kind {
    /// `owner.name`, or `marks[1]`.
    case path(FieldPath)
    /// `tags.@count`, or `tags[SIZE]`.
    case count(FieldPath)
    /// `SUBQUERY(crew, $p, …).@count`, as the test that the count is not zero.
    case subqueryCount(isPositive: FilterNode)
    case function(KinveyFunction)
    case constant(KinveyConstant)
  }

  var kind: Kind
  var span: Range<Int>
}

extension KinveyParser {
  mutating func operand(isFirst: Bool) throws(QueryError) -> KinveyOperand {
    let start = token.span.lowerBound
    let kind = token.kind == .keyword(.subquery) ? try subquery() : try simpleOperand(isFirst: isFirst)
    try refuseArithmetic()
    return KinveyOperand(kind: kind, span: start..<consumed.upperBound)
  }

  private mutating func simpleOperand(isFirst: Bool) throws(QueryError) -> KinveyOperand.Kind {
    if let function = try function() { return .function(function) }
    if startsPath { return try path() }
    let start = token
    if let constant = try take(.openBrace) ? list() : constant() {
      // A bracket after a literal is more likely a misplaced [c] than a subscript.
      let isSubscripted = token.kind == .openBracket && start.kind != .string && start.kind != .number
      if token.kind == .dot || isSubscripted {
        throw unsupported(
          "a path into a \(start.kind == .variable ? "variable" : "constant")", at: start.span,
          hint: "pass the part that you mean")
      }
      return .constant(constant)
    }
    throw try missingOperand(isFirst: isFirst)
  }

  mutating func refuseArithmetic() throws(QueryError) {
    if token.kind == .key, ["UNION", "INTERSECT", "MINUS"].contains(spelling.uppercased()) {
      throw unsupported(
        "the set operator \(spelling)", at: token.span, hint: "join conditions with AND or OR")
    }
    guard token.kind == .arithmetic || token.kind == .minus else { return }
    try advance()
    guard token.kind != .end else { throw expected("a value", hint: "remove the sign before this") }
    throw unsupported(
      "arithmetic", at: consumed, hint: "compare a key with the result; pass a key with a hyphen through %K")
  }

  private mutating func missingOperand(isFirst: Bool) throws(QueryError) -> QueryError {
    let (start, word) = (token, spelling)
    var error =
      isFirst
      ? expected("a condition", hint: "start with a key, as in stars >= 4")
      : expected("a value", hint: "write a number, a quoted string or %@")
    switch start.kind {
    case .aggregate:
      return unsupported(
        "\(word.abbreviated) of the whole document", at: start.span, hint: "write key.@count")
    case .keyword(.anyKey): return unsupported("ANYKEY", at: start.span, hint: "name the keys, joined by OR")
    case .keyword where word.utf8.first?.isASCIILetter == true:
      try advance()
      if start.kind == .keyword(.cast), token.kind == .openParenthesis {
        return function(word, at: start.span)
      }
      if isFirst, token.kind != .end { return reserved(word, at: start.span) }
    case .openParenthesis:
      while try take(.openParenthesis) {}
      if startsPath { _ = try path() } else { _ = try constant() }
      try refuseArithmetic()
      if token.kind == .closeParenthesis, consumed != start.span {
        return unsupported(
          "an operand in parentheses", at: start.span, hint: "remove them, or write a list as {1}")
      }
      error.hint = "a list goes between braces, {1, 2}, and a single value needs nothing around it"
    default: break
    }
    return error
  }

  func function(_ name: String, at span: Range<Int>) -> QueryError {
    unsupported(
      "the function \(name.quoted)", at: span,
      hint:
        "pass its result as an argument; [c] ignores case. Only abs and distanceToLocation:fromLocation: take a key"
    )
  }

  func reserved(_ word: String, at span: Range<Int>) -> QueryError {
    QueryError(
      .syntax, "expected a key, but \(word.quoted) is a reserved word",
      hint: "as a key, write #\(word) or pass it through %K", span: span)
  }

  // MARK: Constants

  private mutating func list() throws(QueryError) -> KinveyConstant {
    var items: [KinveyConstant] = []
    if try take(.closeBrace) { return .list(items) }
    repeat {
      guard token.kind != .openBrace else {
        throw unsupported("a list inside a list", at: token.span, hint: "pass the whole list through %@")
      }
      guard !startsPath, let item = try constant() else {
        throw expected("a value", hint: "a list holds numbers, quoted strings and %@")
      }
      items.append(item)
      try refuseArithmetic()
    } while try take(.comma)
    try require(.closeBrace, "',' or '}'", hint: "write a list like {1, 2}")
    return .list(items)
  }

  /// Consumes a literal, a specifier or a variable, if one is next.
  mutating func constant() throws(QueryError) -> KinveyConstant? {
    var constant = KinveyConstant.value(.null)
    switch token.kind {
    case .string: constant = .value(.string(try lexer.string(at: token.span)))
    case .number: constant = .value(try lexer.number(at: token.span, isNegative: false))
    case .minus:
      try advance()
      guard token.kind != .end else { throw expected("a number", hint: "write it like -2.5") }
      guard token.kind == .number else { throw unsupported("arithmetic", at: consumed) }
      constant = .value(try lexer.number(at: token.span, isNegative: true))
    case .keyword(.yes): constant = .value(true)
    case .keyword(.no): constant = .value(false)
    case .keyword(.null): break
    case .specifier(let specifier):
      do { constant = try bindings.nextConstant(for: specifier) } catch {
        postpone(error.pointing(at: token.span))
      }
    case .variable:
      do { constant = try bindings.variable(name) } catch { postpone(error.pointing(at: token.span)) }
    default: return nil
    }
    try advance()
    return constant
  }
}
