/// Reads a predicate into a filter, by recursive descent. `docs/kinvey.md` gives the grammar.
struct KinveyParser {
  var lexer: KinveyLexer
  var bindings: KinveyBindings
  /// The next token, not yet consumed.
  private(set) var token = KinveyToken(kind: .end, span: 0..<0)
  /// The span of the last token consumed.
  private(set) var consumed = 0..<0
  /// The names that the enclosing subqueries declare, innermost last.
  var elementNames: [String] = []
  var copyAllowance = KinveyElements.copyAllowance
  private var depth = 0
  /// The first semantic error. It is deferred, so that a later syntax error is reported first.
  private var postponed: QueryError?

  static func parse(_ format: String, bindings: KinveyBindings) throws(QueryError) -> FilterNode {
    guard format.utf8.count <= Limits.maxBytes else { throw Limits.tooLarge("the predicate") }
    do {
      return try format.withBytes { text throws(QueryError) in
        var parser = KinveyParser(lexer: KinveyLexer(text), bindings: bindings)
        return try parser.whole()
      }
    } catch {
      var error = error
      if error.span != nil { error.source = format }
      throw error
    }
  }

  private init(lexer: KinveyLexer, bindings: KinveyBindings) {
    self.lexer = lexer
    self.bindings = bindings
  }

  private mutating func whole() throws(QueryError) -> FilterNode {
    try advance()
    let filter = try predicate()
    guard token.kind == .end else {
      throw token.kind == .closeParenthesis
        ? QueryError(.syntax, "this ')' closes nothing", hint: "remove it", span: token.span)
        : expected("AND, OR or the end", hint: "join conditions with AND or OR")
    }
    if let postponed { throw postponed }
    try bindings.requireAllUsed()
    return filter
  }

  // MARK: Logic

  mutating func predicate() throws(QueryError) -> FilterNode {
    let first = try conjunct()
    guard token.kind == .keyword(.or) else { return first }
    var operands = [first]
    while try take(.keyword(.or)) { operands.append(try conjunct()) }
    return .or(operands)
  }

  private mutating func conjunct() throws(QueryError) -> FilterNode {
    let first = try negation()
    guard token.kind == .keyword(.and) else { return first }
    var operands = [first]
    while try take(.keyword(.and)) { operands.append(try negation()) }
    return .and(operands)
  }

  private mutating func negation() throws(QueryError) -> FilterNode {
    if token.kind == .keyword(.not) {
      try descend()
      defer { ascend() }
      return try negation().complement
    }
    if token.kind == .openParenthesis {
      try descend()
      let group = try predicate()
      try closeGroup()
      return group
    }
    if try take(.keyword(.truePredicate)) { return .always }
    if try take(.keyword(.falsePredicate)) { return .never }
    return try comparison()
  }

  /// Consumes the NOT or the parenthesis that opens a level.
  mutating func descend() throws(QueryError) {
    depth += 1
    guard depth <= Limits.maxDepth else { throw Limits.tooDeep("the predicate").pointing(at: token.span) }
    try advance()
  }

  private mutating func ascend() { depth -= 1 }

  mutating func closeGroup() throws(QueryError) {
    try require(.closeParenthesis, "')'", hint: "close the parenthesis, or join conditions with AND or OR")
    ascend()
  }

  // MARK: Comparisons

  private mutating func comparison() throws(QueryError) -> FilterNode {
    let quantifier = try quantifier()
    let left = try operand(isFirst: true)
    let relation = try relation()
    let right = try operand(isFirst: false)
    return filter(quantifier, left, relation, right)
  }

  private mutating func filter(
    _ quantifier: KinveyComparison.Quantifier?, _ left: KinveyOperand, _ relation: KinveyRelation,
    _ right: KinveyOperand
  ) -> FilterNode {
    guard postponed == nil else { return .always }
    do {
      return try KinveyComparison(quantifier: quantifier, left: left, relation: relation, right: right)
        .filter()
    } catch {
      postpone(error.pointing(at: left.span.lowerBound..<right.span.upperBound))
      return .always
    }
  }

  private mutating func quantifier() throws(QueryError) -> KinveyComparison.Quantifier? {
    if try take(.keyword(.any)) { return .any }
    if try take(.keyword(.all)) { return .all }
    return try take(.keyword(.noElement)) ? .noElement : nil
  }

  private mutating func relation() throws(QueryError) -> KinveyRelation {
    let kind: KinveyRelation.Kind
    switch token.kind {
    case .comparison(let comparison): kind = .compare(comparison)
    case .keyword(.isIn): kind = .isIn
    case .keyword(.between): kind = .between
    case .keyword(.contains): kind = .text(.contains)
    case .keyword(.beginsWith): kind = .text(.beginsWith)
    case .keyword(.endsWith): kind = .text(.endsWith)
    case .keyword(.like): kind = .text(.like)
    case .keyword(.matches): kind = .text(.matches)
    case .keyword(.typeIdentifierOperator):
      throw unsupported("the operator \(spelling.quoted)", at: token.span)
    default: throw missingOperator()
    }
    try advance()
    var relation = KinveyRelation(kind: kind)
    guard try take(.openBracket) else { return relation }
    switch spelling.lowercased() {
    case "c": relation.folding = .letterCase
    case "d": relation.folding = .accents
    case "cd": relation.folding = [.letterCase, .accents]
    case "l", "cl", "dl", "cdl": throw unsupported("the option [l], which needs a locale,", at: token.span)
    default: throw expected("an option", hint: "write [c], [d] or [cd]; a list goes between braces, {1, 2}")
    }
    try advance()
    try require(.closeBracket, "']'", hint: "write [c], [d] or [cd]")
    return relation
  }

  private func missingOperator() -> QueryError {
    var ahead = lexer
    if token.kind == .closeParenthesis, case .comparison = (try? ahead.next())?.kind {
      return unsupported("an operand in parentheses", at: token.span, hint: "remove the parentheses")
    }
    let words = ["IN", "BETWEEN", "CONTAINS", "BEGINSWITH", "ENDSWITH", "LIKE", "MATCHES"]
    let hint =
      if token.kind == .keyword(.not) {
        "NOT goes before the key: NOT key IN {1, 2}"
      } else if token.kind == .key, let word = spelling.closestMatch(in: words) {
        "did you mean \(word)?"
      } else {
        "write one of == != < <= > >= \(words.joined(separator: " "))"
      }
    return expected("an operator", hint: hint)
  }

  // MARK: Tokens

  /// The next token as it was written.
  var spelling: String { lexer.text.part(token.span).string }

  mutating func advance() throws(QueryError) {
    consumed = token.span
    token = try lexer.next()
  }

  mutating func take(_ kind: KinveyToken.Kind) throws(QueryError) -> Bool {
    guard token.kind == kind else { return false }
    try advance()
    return true
  }

  mutating func require(_ kind: KinveyToken.Kind, _ name: StaticString, hint: StaticString) throws(QueryError)
  {
    guard try take(kind) else { throw expected(name.description, hint: hint.description) }
  }

  // MARK: Errors

  mutating func postpone(_ error: QueryError) {
    if postponed == nil { postponed = error }
  }

  func expected(_ what: String, hint: String) -> QueryError {
    let previous = lexer.text.part(consumed).string
    let shown = previous.first == "'" ? previous.abbreviated : previous.quoted
    return QueryError(
      .syntax, consumed.isEmpty ? "expected \(what)" : "expected \(what) after \(shown)", hint: hint,
      span: token.span)
  }

  func unsupported(_ construct: String, at span: Range<Int>, hint: String? = nil) -> QueryError {
    QueryError.noFilter(for: construct, hint: hint).pointing(at: span)
  }
}

extension QueryError {
  /// The error for a construct that `NSPredicate` has and MongoDB's filters lack.
  static func noFilter(for construct: String, hint: String? = nil) -> QueryError {
    QueryError(.unsupported, "\(construct) cannot be written as a filter", hint: hint)
  }
}
