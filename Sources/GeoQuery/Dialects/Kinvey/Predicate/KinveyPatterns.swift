/// The regular expressions that stand for a predicate's text operators.
enum KinveyPatterns {
  enum Operator: String {
    case beginsWith = "BEGINSWITH"
    case contains = "CONTAINS"
    case endsWith = "ENDSWITH"
    case like = "LIKE"
    case matches = "MATCHES"
  }

  /// The differences that `[c]` and `[d]` ignore.
  struct Folding: OptionSet {
    let rawValue: UInt8

    static var letterCase: Folding { Folding(rawValue: 1) }
    static var accents: Folding { Folding(rawValue: 2) }

    fileprivate var options: String { contains(.letterCase) ? "i" : "" }
  }

  static func pattern(equalTo text: String, _ folding: Folding) throws(QueryError) -> TextPattern {
    try pattern(text, at: .whole, folding)
  }

  static func pattern(_ textOperator: Operator, _ text: String, _ folding: Folding) throws(QueryError)
    -> TextPattern
  {
    switch textOperator {
    case .beginsWith: try pattern(text, at: .prefix, folding)
    case .contains: try pattern(text, at: .part, folding)
    case .endsWith: try pattern(text, at: .suffix, folding)
    case .like: try pattern(text, at: .wildcards, folding)
    case .matches: try wholeMatch(text, folding)
    }
  }

  private static func pattern(_ text: String, at position: TextMatch.Position, _ folding: Folding)
    throws(QueryError) -> TextPattern
  {
    try TextPattern(
      TextMatch(
        position, text, ignoresCase: folding.contains(.letterCase), ignoresAccents: folding.contains(.accents)
      ))
  }

  private static func wholeMatch(_ source: String, _ folding: Folding) throws(QueryError) -> TextPattern {
    guard !folding.contains(.accents) else {
      throw .noFilter(for: "[d] on MATCHES", hint: "list the accented letters in the pattern, or use LIKE[d]")
    }
    // Alone first: `a)|(b` is no pattern, but would compile inside the group and escape the anchors.
    _ = try TextPattern(source)
    if let whole = try? TextPattern("^(?:\(source))\\z", options: folding.options) { return whole }
    // An open \Q, or a comment under (?x), has swallowed the closing parenthesis.
    if let whole = try? TextPattern("^(?:\(source)\\E)\\z", options: folding.options) { return whole }
    return try TextPattern("^(?:\(source)\n)\\z", options: folding.options)
  }
}
