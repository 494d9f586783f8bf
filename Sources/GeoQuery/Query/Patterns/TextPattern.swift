/// A PCRE2 regular expression that MongoDB accepts.
package struct TextPattern: Hashable, Sendable {
  /// How MongoDB JSON spells it. Both mean the same.
  package enum Spelling: Hashable, Sendable {
    /// `{$regex: …, $options: …}`.
    case `operator`
    /// `{$regularExpression: …}`.
    case value
  }

  private struct Parts: Hashable {
    let source: [UInt8]
    let options: String
    let spelling: Spelling
    let match: TextMatch?
  }

  // Boxed, to keep a condition small.
  private indirect enum Box: Hashable {
    case holding(Parts)
  }

  private let box: Box

  private var parts: Parts {
    switch box {
    case .holding(let parts): parts
    }
  }

  package var source: String { String(decoding: parts.source, as: UTF8.self) }
  /// Some of `i`, `m`, `s`, `u` and `x`, as written.
  package var options: String { parts.options }
  package var spelling: Spelling { parts.spelling }
  /// Whether a reader built it from literal text, so that it is no client's own expression.
  package var isGenerated: Bool { parts.match.map { $0.position != .wildcards } ?? false }

  /// What its author meant, if that was a test for plain text.
  package var meaning: TextMatch? { parts.match ?? literal.map(TextMatch.init) }

  private static var maxLength: Int { 32_764 }

  /// Whether it is a client's own expression, which the policy rule `patterns: false` refuses.
  var isExpression: Bool { !isGenerated && literal == nil }

  /// Set while a query is read for a policy that refuses expressions, so that none is compiled in vain.
  @TaskLocal static var expressionsAreRefused = false

  /// Fails with `invalid-query` if it does not compile, or with `limit` past ``Budget/current``.
  package init(
    _ source: String, options: String = "", spelling: Spelling = .operator,
    standingFor match: TextMatch? = nil
  ) throws(QueryError) {
    if let odd = options.unicodeScalars.first(where: { !"imsux".unicodeScalars.contains($0) }) {
      throw QueryError(
        .invalidQuery, "unknown pattern option \(String(odd).quoted)",
        hint: "the options are i, m, s, u and x")
    }
    guard source.utf8.count <= Self.maxLength else {
      throw QueryError(
        .invalidQuery, "a pattern has at most \(Self.maxLength) bytes, not \(source.utf8.count)")
    }
    guard !source.utf8.contains(0) else {
      throw QueryError(.invalidQuery, "a pattern cannot hold a NUL", hint: "write \\x00")
    }
    box = .holding(
      Parts(source: Array(source.utf8), options: options, spelling: spelling, match: match))
    // Short literal text always compiles.
    guard literal == nil || source.utf8.count > Self.maxLength / 4 else { return }
    if Self.expressionsAreRefused, isExpression { return }
    try requireTimeToCompile(within: Budget.current)
    _ = try PatternEngine(compiling: self, usesJIT: false, budget: nil)
  }

  /// The text, if the pattern is nothing but literal text and anchors.
  package var literal: LiteralText? { LiteralText(pattern: parts.source, options: options) }

  /// A pattern, without the `x` option, that matches `text` literally.
  package static func escape(_ text: String) -> String {
    var escaped: [UInt8] = []
    for byte in text.utf8 {
      if LiteralText.isSpecial(byte) { escaped.append(UInt8(ascii: "\\")) }
      if byte == 0 { escaped += #"\x00"#.utf8 } else { escaped.append(byte) }
    }
    return String(decoding: escaped, as: UTF8.self)
  }
}
