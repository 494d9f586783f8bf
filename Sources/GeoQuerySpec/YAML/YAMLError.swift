import GeoQuery

/// Something wrong with a YAML text or with what it says, before the text's name is added.
struct YAMLError: Error {
  let error: QueryError
  let line: Int

  init(_ error: QueryError, line: Int) {
    self.error = error
    self.line = line
  }

  init(_ message: String, hint: String? = nil, line: Int) {
    self.init(QueryError(.syntax, message, hint: hint), line: line)
  }

  /// The error with its place. A no-break space that stands for a space beside it is named as the cause.
  func queryError(in name: String, text: [UInt8]) -> QueryError {
    let suspect = [line, line - 1, line + 1].first { Self.line($0, of: text).contains(Self.falseSpace) }
    let cause = error.code == .syntax ? suspect.map(Self.noBreakSpace(line:)) ?? self : self
    return cause.error.at("\(name):\(cause.line)")
  }

  static func noBreakSpace(line: Int) -> YAMLError {
    YAMLError(
      "a no-break space (U+00A0) stands where YAML needs a plain space",
      hint: "replace each with a space; text that is copied from a web page often has them", line: line)
  }

  /// The error for a tab or a Markdown fence, if the parser stopped at one.
  static func pastedText(at mark: YAMLNode.Mark, in text: [UInt8]) -> YAMLError? {
    let rest = line(mark.line + 1, of: text).unicodeScalars.drop { $0 == "\u{FEFF}" }.dropFirst(mark.column)
    if rest.first == "\t" {
      return YAMLError(
        "a tab stands where YAML needs spaces", hint: "indent with spaces", line: mark.line + 1)
    }
    guard rest.starts(with: "```".unicodeScalars) else { return nil }
    return YAMLError(
      "a Markdown code fence is no part of YAML", hint: "remove the lines that start with ```",
      line: mark.line + 1)
  }

  /// A no-break space in the indentation, or just after the first dash or key of a line.
  private static var falseSpace: Regex<Substring> { /^ *(?:- ?)?(?:[\w$.-]+: ?)?\u{A0}/ }

  /// The start of a line, counted from 1.
  private static func line(_ number: Int, of text: [UInt8]) -> String {
    guard number > 0 else { return "" }
    let lines = text.split(separator: UInt8(ascii: "\n"), maxSplits: number, omittingEmptySubsequences: false)
    return lines.count < number ? "" : String(decoding: lines[number - 1].prefix(1000), as: UTF8.self)
  }
}
