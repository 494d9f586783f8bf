extension ShellParser {
  /// Takes a scalar: a literal, a call that spells a value, or arithmetic on numbers.
  mutating func expression() throws(QueryError) -> Value {
    var sum = try product()
    while let sign = peek(), "+-".utf8.contains(sign) {
      let place = offset
      offset += 1
      sum = try compute(sum, sign, product(), at: place)
    }
    return sum
  }

  private mutating func product() throws(QueryError) -> Value {
    var product = try factor()
    while let sign = peek(), "*/".utf8.contains(sign), !follows("/*") {
      let place = offset
      offset += 1
      product = try compute(product, sign, factor(), at: place)
    }
    return product
  }

  /// Computes in doubles, as JavaScript does. A date counts as its milliseconds, except in a sum.
  private func compute(_ left: Value, _ sign: UInt8, _ right: Value, at place: Int) throws(QueryError)
    -> Value
  {
    func number(_ value: Value) -> Double? {
      switch value {
      case .date(let milliseconds) where sign != UInt8(ascii: "+"): Double(milliseconds)
      case .decimal: nil
      default: value.doubleValue
      }
    }
    guard let a = number(left), let b = number(right) else {
      let odd = number(left) == nil ? left : right
      throw QueryError(
        .syntax, "'\(Unicode.Scalar(sign))' takes plain numbers, not \(odd.json.abbreviated)",
        span: place..<place + 1)
    }
    let result: Double
    switch sign {
    case "+": result = a + b
    case "-": result = a - b
    case "*": result = a * b
    default: result = a / b
    }
    guard left.isInteger, right.isInteger, let whole = Int64(exactly: result) else {
      return .double(result.isNaN ? .nan : result)
    }
    return Value(narrowing: whole)
  }

  private mutating func factor() throws(QueryError) -> Value {
    expressionDepth += 1
    defer { expressionDepth -= 1 }
    guard expressionDepth <= Self.maxExpressionDepth else {
      throw QueryError(
        .limit, "an expression is nested more than \(Self.maxExpressionDepth) levels deep",
        span: offset..<offset + 1)
    }
    if let string = try string() { return .string(string) }
    let start = offset
    if startsNumber { return try number(isNegative: false) }
    if current == UInt8(ascii: "/"), !follows("/*") { return try pattern() }
    if take("-") {
      return try startsNumber ? number(isNegative: true) : compute(-1, UInt8(ascii: "*"), factor(), at: start)
    }
    if take("+") { return try compute(1, UInt8(ascii: "*"), factor(), at: start) }
    guard take("(") else { return try named() }
    // With a comma it is Python's tuple.
    var (items, isTuple) = ([try expression()], false)
    while take(",") {
      isTuple = true
      if peek() != UInt8(ascii: ")") { items.append(try expression()) }
    }
    guard take(")") else { throw expected("')'") }
    return isTuple ? .array(items) : items[0]
  }

  private var startsNumber: Bool {
    current.isDigit || current == UInt8(ascii: ".") && byte(at: offset + 1).isDigit
  }

  /// Takes a constant such as `true` or `Math.PI`, or a call such as `new Date(0)`.
  private mutating func named() throws(QueryError) -> Value {
    let start = offset
    guard var word = name() else {
      throw expected("a value", hint: "write a number, a 'string', true, false, null, /pattern/, […] or {…}")
    }
    guard word != "function" else {
      throw QueryError(
        .unsupported, "a JavaScript function needs a MongoDB server", hint: "write it with query operators",
        span: start..<offset)
    }
    let isNew = word == "new"
    if isNew { word = name() ?? word }
    while current == UInt8(ascii: "."), take(".") { word += "." + (name() ?? "") }
    let span = start..<offset
    guard peek() == UInt8(ascii: "(") else {
      if let constant = ShellConstructor.constants[word] { return constant }
      throw notEvaluated(word.quoted, at: span, hint: "write its value in its place, or put text in quotes")
    }
    guard let constructor = ShellConstructor(named: word, isNew: isNew) else {
      throw notEvaluated(
        "a call of \(word.quoted)", at: span, hint: word.didYouMean(among: ShellConstructor.names))
    }
    guard let value = constructor.value(of: try arguments()) else {
      throw QueryError(
        .syntax, "malformed \(word)(…)", hint: "write \(constructor.example)", span: start..<offset)
    }
    guard case .date(let milliseconds) = value, follows(".getTime()") else { return value }
    offset += ".getTime()".utf8.count
    return .int64(milliseconds)
  }

  /// Takes the arguments of a call, with their parentheses.
  mutating func arguments() throws(QueryError) -> [Value] {
    guard take("(") else { throw expected("'('") }
    var values: [Value] = []
    while !take(")") {
      values.append(try value())
      try expectComma(orNext: ")")
    }
    return values
  }
}
