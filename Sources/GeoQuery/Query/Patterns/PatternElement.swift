/// One piece of a regular expression, in terms on which all engines agree.
///
/// Engines share most of PCRE2's syntax but not its meaning: `\w`, `\b`, `.`, `$` and case folding all differ. So those
/// are spelt out here, and a writer for another engine prints each piece with none of that engine's options in force.
@nonexhaustive public enum PatternElement: Hashable, Sendable {
  /// Any one of these characters.
  case character(CharacterClass)
  /// The start of the whole text.
  case start
  /// The end of the whole text.
  case end
  /// `|`.
  case or
  /// The start of a group.
  case open(Group)
  /// The end of the innermost group.
  case close
  /// The character or the group before it, so many times. With no `most` there is no limit.
  case repeated(least: Int, most: Int?, Greed)
  /// What the capturing group of this number matched.
  case backReference(Int)

  /// What a group does.
  public enum Group: String, Hashable, Sendable, CaseIterable {
    /// Its raw value is what follows the parenthesis.
    case ahead = "?="
    /// `(?!…)`.
    case notAhead = "?!"
    /// `(?<=…)`.
    case behind = "?<="
    /// `(?<!…)`.
    case notBehind = "?<!"
    /// `(?>…)`, which is never backtracked into.
    case atomic = "?>"
    /// `(?:…)`.
    case plain = "?:"
    /// `(…)`.
    case capturing = ""
  }

  /// How a repeat backtracks. Its raw value is what follows the quantifier.
  public enum Greed: String, Hashable, Sendable {
    /// It tries the most first.
    case greedy = ""
    /// It tries the fewest first.
    case lazy = "?"
    /// It gives nothing back.
    case possessive = "+"
  }

  /// Reads a PCRE2 pattern with MongoDB's options.
  ///
  /// - Throws: `invalid-query` where PCRE2 would refuse it, and `unsupported` for what only PCRE2 has.
  public static func list(_ source: String, options: String) throws(QueryError) -> [PatternElement] {
    try PatternParser.elements(of: source, options: options)
  }

  /// For `NSRegularExpression`.
  package var icuText: String {
    switch self {
    case .character(let members): members.icuText
    case .start: #"\A"#
    case .end: #"\z"#
    case .or: "|"
    case .open(let group): "(" + group.rawValue
    case .close: ")"
    case .repeated(let least, let most, let greed):
      "{\(least),\(most.map(String.init) ?? "")}" + greed.rawValue
    case .backReference(let number): "(?:\\\(number))"
    }
  }
}
