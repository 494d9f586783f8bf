/// Reads the values of MongoDB's shell: Extended JSON, and the literals that JavaScript and the shell add to it.
///
/// Nothing is run: there are no variables, and the only calls are those that spell a value. Errors have a span
/// that counts from the start of the text, and no source.
package struct ShellParser {
  /// How deep parentheses, signs and calls may nest. Each level takes several stack frames.
  static var maxExpressionDepth: Int { 16 }

  let text: Bytes
  /// How many bytes have been read.
  package internal(set) var offset = 0
  var expressionDepth = 0
  private let maxDepth: Int
  private var depth = 0

  /// `text` must outlive the parser.
  package init(_ text: Bytes, maxDepth: Int = Limits.maxDepth) {
    self.text = text
    self.maxDepth = maxDepth
  }

  /// Calls `body` with a parser of `text`, which it must read to the end. An error gets the text as its source.
  static func parse<Output>(_ text: String, _ body: (inout ShellParser) throws(QueryError) -> Output)
    throws(QueryError) -> Output
  {
    guard text.utf8.count <= Limits.maxBytes else { throw Limits.tooLarge("the query") }
    do {
      return try text.withBytes { bytes throws(QueryError) in
        var parser = ShellParser(bytes)
        let output = try body(&parser)
        try parser.expectEnd()
        return output
      }
    } catch {
      var error = error
      if error.span != nil { error.source = text }
      throw error
    }
  }

  // MARK: Values

  /// Appends the next value to `writer`. After an error the writer holds a part of it, so rewind it.
  package mutating func parseValue(into writer: inout PackedWriter) throws(QueryError) {
    let first = peek()
    if first == UInt8(ascii: "{") { return try object(into: &writer) }
    if first == UInt8(ascii: "[") { return try array(into: &writer) }
    writer.append(try expression())
  }

  mutating func value() throws(QueryError) -> Value {
    var writer = PackedWriter()
    try parseValue(into: &writer)
    let value = Value(copying: writer.value(at: 0))
    _ = consume writer
    return value
  }

  private mutating func array(into writer: inout PackedWriter) throws(QueryError) {
    depth += 1
    guard depth <= maxDepth else { throw tooDeep(at: offset) }
    offset += 1
    let mark = writer.begin(.array)
    while !take("]") {
      try parseValue(into: &writer)
      try expectComma(orNext: "]")
    }
    writer.end(mark)
    depth -= 1
  }

  private mutating func object(into writer: inout PackedWriter) throws(QueryError) {
    let start = offset
    depth += 1
    // A wrapper such as {$date: {$numberLong: …}} is a scalar, so its two levels do not count.
    guard depth - 2 <= maxDepth else { throw tooDeep(at: start) }
    offset += 1
    let mark = writer.begin(.document)
    while !take("}") {
      writer.key(text: try key())
      try parseValue(into: &writer)
      try expectComma(orNext: "}")
    }
    writer.end(mark)
    try unwrapExtendedJSON(at: mark, in: &writer, writtenFrom: start)
    depth -= 1
  }

  private func unwrapExtendedJSON(at mark: Int, in writer: inout PackedWriter, writtenFrom start: Int)
    throws(QueryError)
  {
    let scalar: Value?
    do { scalar = try ExtendedJSON.scalar(wrappedIn: writer.value(at: mark)) } catch {
      throw error.error.pointing(at: start..<offset)
    }
    if let scalar {
      writer.rewind(to: mark)
      writer.append(scalar)
    } else if depth > maxDepth, !ExtendedJSON.isWrapperBody(writer.value(at: mark)) {
      throw tooDeep(at: start)
    }
  }

  /// Reads a key and its colon.
  private mutating func key() throws(QueryError) -> String {
    guard let key = try string() ?? name() else {
      throw expected("a key or '}'", hint: "write {name: value}")
    }
    guard take(":") else {
      let isPath = current == UInt8(ascii: ".") || current == UInt8(ascii: "-")
      throw expected("':' after the key", hint: isPath ? "put a key with a dot or a hyphen in quotes" : nil)
    }
    return key
  }

  // MARK: Tokens

  /// The byte at ``offset``, or 0 at the end.
  var current: UInt8 { byte(at: offset) }

  func byte(at index: Int) -> UInt8 { index < text.count ? text[index] : 0 }

  /// Skips white space and comments, and returns the next byte without taking it.
  package mutating func peek() -> UInt8? {
    while offset < text.count {
      if current == UInt8(ascii: " ") || (9...13).contains(current) {
        offset += 1
      } else if follows("\u{A0}") {  // Text copied from a web page is often indented with it.
        offset += 2
      } else if follows("//") {
        offset = text[offset...].firstIndex(of: UInt8(ascii: "\n")) ?? text.count
      } else if follows("/*"), let end = commentEnd {
        offset = end
      } else {
        return current
      }
    }
    return nil
  }

  private var commentEnd: Int? {
    (offset + 2..<text.count).first { follows("*/", at: $0) }.map { $0 + 2 }
  }

  func follows(_ literal: StaticString, at index: Int? = nil) -> Bool {
    text[(index ?? offset)...].starts(with: literal.bytes)
  }

  mutating func take(_ character: Unicode.Scalar) -> Bool {
    guard peek() == UInt8(ascii: character) else { return false }
    offset += 1
    return true
  }

  /// Takes an identifier, or the digits of a bare key, if one is next.
  mutating func name() -> String? {
    _ = peek()
    let start = offset
    while current.isIdentifierPart || current == UInt8(ascii: "$") || current >= 0x80 { offset += 1 }
    let word = String(validating: text[start..<offset], as: UTF8.self) ?? ""
    let name = String(word.unicodeScalars.prefix { $0 == "$" || $0.properties.isIDContinue })
    offset = start + name.utf8.count
    return name.isEmpty ? nil : name
  }

  mutating func expectComma(orNext close: Unicode.Scalar) throws(QueryError) {
    guard take(",") || peek() == UInt8(ascii: close) else { throw expected("',' or '\(close)'") }
  }

  /// Fails unless only white space and comments are left.
  package mutating func expectEnd() throws(QueryError) {
    if peek() != nil { throw expected("the end of the text") }
  }

  // MARK: Errors

  /// The error for the text at ``offset``.
  func expected(_ what: String, hint: String? = nil) -> QueryError {
    let span = offset..<offset + 1
    if offset == text.count {
      return QueryError(.syntax, "the text ends early: expected \(what)", hint: hint, span: span)
    }
    if follows("/*") {
      return QueryError(.syntax, "a comment is not closed", hint: "end it with */", span: span)
    }
    let isCurlyQuote = follows("“") || follows("”") || follows("‘") || follows("’")
    return QueryError(
      .syntax, "expected \(what)", hint: isCurlyQuote ? "write straight quotes, \" or '" : hint, span: span)
  }

  private func tooDeep(at start: Int) -> QueryError {
    Limits.tooDeep("the value").pointing(at: start..<start + 1)
  }
}

extension Value {
  /// Reads a value as MongoDB's shell spells it, which includes Extended JSON. Nothing in it is run.
  ///
  ///     try Value(shell: "{name: /^amber/i, opened: {$gte: ISODate('2024-01-01')}}")
  ///
  /// This is for what a developer types or pastes. Read a client's request with ``init(json:)``.
  ///
  /// - Throws: `syntax`, `unsupported` for a function, or `limit` past 16 MiB or 100 levels.
  public init(shell text: String) throws(QueryError) {
    self = try ShellParser.parse(text) { parser throws(QueryError) in try parser.value() }
  }
}

extension Document {
  /// Reads an object as MongoDB's shell spells it: see ``Value/init(shell:)``.
  public init(shell text: String) throws(QueryError) {
    let value = try Value(shell: text)
    guard case .document(let document) = value else {
      throw QueryError(.syntax, "expected an object, found \(value.typeDescription)")
    }
    self = document
  }
}

extension Value {
  /// Reads one value in the shell's notation, such as `ObjectId("…")`.
  package init(shellText text: String) throws(QueryError) {
    self = try ShellParser.parse(text) { parser throws(QueryError) in
      var writer = PackedWriter()
      try parser.parseValue(into: &writer)
      return Value(copying: writer.value(at: 0))
    }
  }
}
