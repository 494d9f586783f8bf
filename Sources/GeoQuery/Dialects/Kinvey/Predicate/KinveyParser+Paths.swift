extension KinveyParser {
  // MARK: Paths

  /// The next token without its `#`, `$` or `@`.
  var name: String {
    let text = lexer.text.part(token.span)
    return text.first?.isIdentifierPart == false ? text.part(1..<text.count).string : text.string
  }

  var startsPath: Bool {
    switch token.kind {
    case .key, .keyword(.selfObject), .specifier(.key): true
    case .variable: elementNames.contains(name)
    default: false
    }
  }

  mutating func path() throws(QueryError) -> KinveyOperand.Kind {
    let start = token
    var text = pathRoot()
    try advance()
    if start.kind == .key, token.kind == .openParenthesis { throw function(text, at: start.span) }
    var isCount = false
    while token.kind == .dot || token.kind == .openBracket {
      if isCount { postpone(unsupported("a path into a count", at: token.span)) }
      if let part = try take(.dot) ? member() : index() {
        text += text.isEmpty ? part : "." + part
      } else {
        isCount = true
      }
    }
    if text.isEmpty, start.kind == .keyword(.selfObject) {
      postpone(unsupported("a test of the whole document", at: start.span, hint: "name a key: SELF.name"))
    }
    do {
      let path = try FieldPath(text)
      return isCount ? .count(path) : .path(path)
    } catch {
      throw error.pointing(at: start.span)
    }
  }

  /// The text that a path starts with. `SELF` and a subquery's element have none.
  private mutating func pathRoot() -> String {
    if let element = elementNames.last, token.kind != .variable || name != element {
      postpone(
        unsupported(
          "a test inside SUBQUERY of anything but its own element", at: token.span,
          hint: "start the path with $\(element), or move the test outside"))
    }
    return token.kind == .specifier(.key) ? keyArgument() : token.kind == .key ? name : ""
  }

  /// The path that fills the `%K` that is the next token.
  private mutating func keyArgument() -> String {
    do {
      return try bindings.nextKey()
    } catch {
      postpone(error.pointing(at: token.span))
      return ""
    }
  }

  /// The key after a dot, or `nil` for `@count`.
  private mutating func member() throws(QueryError) -> String? {
    var key: String?
    switch token.kind {
    case .key: key = name
    case .specifier(.key): key = keyArgument()
    case .aggregate where name.lowercased() == "count": break
    case .aggregate: postpone(collectionOperator)
    case .keyword(.anyKey): postpone(unsupported("ANYKEY", at: token.span))
    case .keyword where spelling == name: throw reserved(name, at: token.span)
    default:
      throw expected(
        "a key or @count", hint: "write a position like marks[0], and other keys like stock['no 5']")
    }
    try advance()
    return key
  }

  /// The refusal of the next token, which is `@sum`, `@allKeys` or the like.
  private var collectionOperator: QueryError {
    unsupported(
      spelling.abbreviated, at: token.span,
      hint: spelling.didYouMean(among: ["@count"]) ?? "test the elements with ANY, ALL or NONE")
  }

  /// The position or the key between brackets, or `nil` for `[SIZE]`.
  private mutating func index() throws(QueryError) -> String? {
    try advance()
    let start = token.span
    var part: String? = "0"
    if try take(.keyword(.size)) {
      part = nil
    } else if try take(.keyword(.last)) {
      postpone(unsupported("[LAST]", at: start, hint: "give a position from the start"))
    } else if startsPath, !["c", "d", "cd"].contains(spelling.lowercased()) {
      throw unsupported(
        "a subscript that is a key's value", at: start, hint: "put a key in quotes: stock['rye']")
    } else if try !take(.keyword(.first)) {
      guard let constant = try constant() else {
        throw expected(
          "a position or a key",
          hint: "write a number from 0, FIRST, SIZE or a 'key'; [c] follows the operator")
      }
      do { part = try pathPart(for: constant, at: start) } catch { postpone(error.pointing(at: start)) }
    }
    try refuseArithmetic()
    try require(.closeBracket, "']'", hint: "write a position like marks[0]")
    return part
  }

  private func pathPart(for constant: KinveyConstant, at span: Range<Int>) throws(QueryError) -> String {
    if case .value(let value) = constant {
      if value.isInteger, let position = value.intValue, position >= 0 { return String(position) }
      if let key = value.stringValue, key.utf8.contains(UInt8(ascii: ".")) {
        throw unsupported("a key that holds a dot", at: span, hint: "for a nested field, write a['b']['c']")
      }
      if let key = value.stringValue, KinveyBindings.isKey(key) { return key }
    }
    let isLiteral = !"%$".utf8.contains(lexer.text[span.lowerBound])
    throw QueryError(
      isLiteral ? .syntax : .argument, "a subscript is a position or a key",
      hint: "give a whole number from 0, or text that is not empty and does not start with $")
  }

  // MARK: Subqueries

  mutating func subquery() throws(QueryError) -> KinveyOperand.Kind {
    let start = token.span
    let path = try subqueryOpening()
    let test = try predicate()
    return try subqueryClosing(over: path, test: test, start: start)
  }

  private static var subqueryHint: StaticString { "write SUBQUERY(crew, $p, $p.age > 30).@count > 0" }

  private mutating func subqueryOpening() throws(QueryError) -> FieldPath {
    try advance()
    guard token.kind == .openParenthesis else { throw expected("'('", hint: Self.subqueryHint.description) }
    try descend()
    guard startsPath, case .path(let path) = try path() else {
      throw expected("the key of an array", hint: Self.subqueryHint.description)
    }
    try require(.comma, "','", hint: Self.subqueryHint)
    elementNames.append(name)
    try require(.variable, "a name for the element", hint: Self.subqueryHint)
    try require(.comma, "','", hint: Self.subqueryHint)
    return path
  }

  private mutating func subqueryClosing(
    over path: FieldPath, test: FilterNode, start: Range<Int>
  ) throws(QueryError) -> KinveyOperand.Kind {
    elementNames.removeLast()
    try closeGroup()
    guard token.kind == .dot || token.kind == .openBracket else {
      throw expected("'.@count'", hint: Self.subqueryHint.description)
    }
    if try (take(.dot) ? member() : index()) != nil {
      throw unsupported(
        "anything but the count of a SUBQUERY", at: consumed, hint: Self.subqueryHint.description)
    }
    do {
      return .subqueryCount(
        isPositive: try KinveyElements.some(of: path, passes: test, allowance: &copyAllowance))
    } catch {
      postpone(error.pointing(at: start))
      return .subqueryCount(isPositive: .always)
    }
  }
}
