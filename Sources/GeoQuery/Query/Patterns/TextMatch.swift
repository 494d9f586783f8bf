/// A test for plain text in a string: what `BEGINSWITH[c] 'caf'` means, whichever pattern stands for it.
public struct TextMatch: Hashable, Sendable {
  /// Where in the string the text must be.
  @nonexhaustive public enum Position: Hashable, Sendable {
    /// It is the whole string.
    case whole
    /// At the start.
    case prefix
    /// At the end.
    case suffix
    /// Anywhere.
    case part
    /// It is the whole string, with `*` for any run of characters and `?` for any one, as in `LIKE`.
    case wildcards
  }

  /// Where in the string the text must be.
  public var position: Position
  /// The text to find. Nothing in it is special, except the two wildcards.
  public var text: String
  /// Whether a letter also stands for its other case, by Unicode's one-to-one folding.
  public var ignoresCase: Bool
  /// Whether a Latin letter stands for all its accented forms.
  public var ignoresAccents: Bool
  /// Whether one line feed may follow a whole text or a suffix, as it may a pattern that ends in `$`.
  public var allowsFinalNewline = false

  /// Creates a test.
  public init(_ position: Position, _ text: String, ignoresCase: Bool = false, ignoresAccents: Bool = false) {
    self.position = position
    self.text = text
    self.ignoresCase = ignoresCase
    self.ignoresAccents = ignoresAccents
  }

  /// The PCRE2 pattern that means the same, with MongoDB's options. It spells out which accents are ignored.
  ///
  /// - Throws: `invalid-query` if the text is too long for a pattern.
  public var pattern: (source: String, options: String) {
    get throws(QueryError) {
      let pattern = try TextPattern(self)
      return (pattern.source, pattern.options)
    }
  }

  init(_ literal: LiteralText) {
    let position: Position =
      literal.end == .open
      ? (literal.isAnchoredAtStart ? .prefix : .part) : (literal.isAnchoredAtStart ? .whole : .suffix)
    self.init(position, literal.text, ignoresCase: literal.ignoresCase)
    allowsFinalNewline = literal.end == .endOfTextOrFinalNewline
  }

  /// The same test without wildcards, if its only ones are stars at the ends.
  fileprivate var withoutNeedlessWildcards: TextMatch {
    guard position == .wildcards, !text.utf8.contains(UInt8(ascii: "?")) else { return self }
    let runs = text.unicodeScalars.split(separator: "*")
    guard runs.count <= 1 else { return self }
    var plain = self
    plain.text = runs.first.map(String.init) ?? ""
    plain.position =
      switch (text.unicodeScalars.first == "*", text.unicodeScalars.last == "*") {
      case (false, false): .whole
      case (false, true): .prefix
      case (true, false): .suffix
      case (true, true): .part
      }
    return plain
  }
}

extension TextPattern {
  /// The pattern that stands for `match`.
  package init(_ match: TextMatch) throws(QueryError) {
    let match = match.withoutNeedlessWildcards
    let end = match.allowsFinalNewline ? "$" : "\\z"
    let source =
      switch match.position {
      case .whole: "^" + match.source(of: match.text) + end
      case .prefix: "^" + match.source(of: match.text)
      case .suffix: match.source(of: match.text) + end
      case .part: match.source(of: match.text)
      case .wildcards: match.wildcardSource(end: end)
      }
    let options = (match.ignoresCase ? "i" : "") + (match.position == .wildcards ? "s" : "")
    try self.init(source, options: options, standingFor: match)
  }
}

extension TextMatch {
  fileprivate func source(of literal: String) -> String {
    ignoresAccents
      ? LatinAccents.pattern(for: literal, ignoringCase: ignoresCase) : TextPattern.escape(literal)
  }

  fileprivate func wildcardSource(end: String) -> String {
    let anyCharacter = ignoresAccents ? #"\P{M}\p{M}*"# : "."
    let runs = text.unicodeScalars.split(separator: "*", omittingEmptySubsequences: false).map { run in
      run.split(separator: "?", omittingEmptySubsequences: false)
        .map { source(of: String($0)) }.joined(separator: anyCharacter)
    }
    let (head, tail) = (runs[0], runs[runs.count - 1])
    let middle = runs.dropFirst().dropLast().filter { !$0.isEmpty }
    if runs.count == 1 { return "^" + head + end }
    if [head, tail].count(where: { !$0.isEmpty }) + middle.count <= 1 {
      return !head.isEmpty ? "^" + head : !tail.isEmpty ? tail + end : middle.joined()
    }
    // The first place that a run fits is always right, so atomic groups keep many stars from backtracking.
    return "^" + head + middle.map { "(?>.*?\($0))" }.joined() + (tail.isEmpty ? "" : ".*" + tail + end)
  }
}
