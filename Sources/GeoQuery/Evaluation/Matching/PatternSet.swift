/// The patterns of a list. Those that are a whole text, as in `IN[c]`, are found by a hash and not walked.
struct PatternSet: Sendable {
  private var walked: [PatternEngine] = []
  private var byText: [UInt64: [PatternEngine]] = [:]
  /// Whether some pattern may run away.
  private(set) var canFail = false

  init(_ patterns: [TextPattern], budget: Budget?) throws(QueryError) {
    var seen: Set<TextPattern> = []
    for pattern in patterns where patterns.count == 1 || seen.insert(pattern).inserted {
      try budget?.check()
      let literal = pattern.literal
      canFail = canFail || literal == nil
      if patterns.count > 4, let literal, literal.isAnchoredAtStart, literal.end != .open {
        // It runs only on text that almost surely matches, which does not repay the JIT compiler.
        let engine = try PatternEngine(pattern, usesJIT: false)
        byText[literal.text.withBytes(Self.foldedDigest), default: []].append(engine)
      } else {
        walked.append(try PatternEngine(pattern, usesJIT: true))
      }
    }
  }

  var isEmpty: Bool { walked.isEmpty && byText.isEmpty }

  /// Whether some pattern is found in `subject`.
  func matches(_ subject: Bytes, budget: Budget?) throws(QueryError) -> Bool {
    if !byText.isEmpty, let engines = byText[Self.foldedDigest(of: subject)] {
      for engine in engines where try engine.matches(subject) { return true }
    }
    for (count, engine) in walked.enumerated() {
      if canFail || count & 63 == 63 { try budget?.check() }
      if try engine.matches(subject) { return true }
    }
    return false
  }

  /// The same for texts that differ only in letter case, or in the line breaks that `$` lets follow.
  private static func foldedDigest(of text: Bytes) -> UInt64 {
    func digest(_ bytes: some Sequence<UInt8>) -> UInt64 {
      bytes.reduce(0) { $1 == 0x0A ? $0 : ($0 ^ UInt64($1 | 0x20)) &* 0x100_0000_01B3 }
    }
    // Three steps bring every form of a letter to one: ẞ and ß, ς and σ, the kelvin sign and k.
    return text.allSatisfy { $0 < 0x80 }
      ? digest(text) : digest(text.string.lowercased().uppercased().lowercased().utf8)
  }
}
