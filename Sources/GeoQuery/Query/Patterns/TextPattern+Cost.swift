extension TextPattern {
  /// Fails with `limit` if `budget` is spent, or if compiling could outlast it: the compiler cannot be interrupted.
  func requireTimeToCompile(within budget: Budget?) throws(QueryError) {
    try budget?.check()
    guard budget?.remaining != nil, caseFoldingSteps > 16 << 20 else { return }
    throw QueryError(
      .limit, "a pattern that ignores case has too many wide ranges to compile under a time limit",
      hint: #"use a property, such as \p{L}"#)
  }

  /// An upper bound on the characters that PCRE2 visits to find the other case of each one in a range. A range needs a
  /// dash, and is no wider than its last character's number.
  private var caseFoldingSteps: Int {
    let bytes = source.utf8
    let dashes = bytes.count { $0 == UInt8(ascii: "-") }
    let hasInlineOptions = zip(bytes, bytes.dropFirst()).contains {
      $0 == (UInt8(ascii: "("), UInt8(ascii: "?"))
    }
    guard dashes > 0, hasInlineOptions || options.contains("i") else { return 0 }
    // `\x{…}`, `\N{U+…}` and `\o{…}`, whose digits give a larger number in base 16.
    let escaped = bytes.split(separator: UInt8(ascii: "{"), omittingEmptySubsequences: false).dropFirst().map
    {
      $0.drop(while: "U+ \t".utf8.contains).prefix { $0.hexValue != nil }.compactMap(\.hexValue)
        .reduce(0) { min($0 * 16 + Int($1), 0x10_FFFF) }
    }
    return (escaped + source.unicodeScalars.map { Int($0.value) }).sorted(by: >).prefix(dashes).reduce(0, +)
  }
}
