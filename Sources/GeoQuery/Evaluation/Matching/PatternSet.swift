/// The patterns of a list. Those that are a whole text, as in `IN[cd]`, are found by a hash and not walked.
struct PatternSet: Sendable {
  private var walked: [PatternEngine] = []
  private var byText: [UInt64: [PatternEngine]] = [:]
  /// Whether some pattern may run away.
  private(set) var canFail = false

  init(_ patterns: [TextPattern], budget: Budget?) throws(QueryError) {
    var seen: Set<TextPattern> = []
    for pattern in patterns where patterns.count == 1 || seen.insert(pattern).inserted {
      canFail = canFail || pattern.literal == nil
      if patterns.count > 4, let meaning = pattern.meaning, meaning.position == .whole {
        // It runs only on text that almost surely matches, so JIT compilation is not worth it.
        let engine = try PatternEngine(pattern, usesJIT: false, budget: budget)
        byText[meaning.text.withBytes(Self.foldedDigest), default: []].append(engine)
      } else {
        walked.append(try PatternEngine(pattern, usesJIT: true, budget: budget))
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

  /// The same for texts that differ only in letter case, in accents, or in the line breaks that `$` lets follow.
  private static func foldedDigest(of text: Bytes) -> UInt64 {
    func digest(_ bytes: some Sequence<UInt8>) -> UInt64 {
      bytes.reduce(0) { $1 == 0x0A ? $0 : ($0 ^ UInt64($1 | 0x20)) &* 0x100_0000_01B3 }
    }
    guard text.contains(where: { $0 >= 0x80 }) else { return digest(text) }
    // Three steps bring every form of a letter to one: ẞ and ß, ς and σ, the kelvin sign and k.
    let folded = text.string.lowercased().uppercased().lowercased().unicodeScalars.compactMap { scalar in
      switch scalar.properties.generalCategory {
      case .nonspacingMark, .spacingMark, .enclosingMark: Unicode.Scalar?.none
      // One mark, the iota below, folds to this letter.
      default: scalar == "ι" ? nil : Accents.latinFamilies[scalar]?.unicodeScalars.first ?? scalar
      }
    }
    return digest(String(String.UnicodeScalarView(folded)).utf8)
  }
}
