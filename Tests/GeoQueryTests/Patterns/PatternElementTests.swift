import Foundation
import GeoQuery
import Testing

/// The elements run on `NSRegularExpression`, and answer to PCRE2.
@Suite struct PatternElementTests {
  private static let texts = [
    "", "a", "A", "ab", "aab", "ba", "a b", "a\n", "a\n\n", "\na", "a\r", "a\r\nb", "a\u{2028}b", "a\u{B}",
    "a\u{A0}",
    "café", "CAFÉ", "e\u{301}", "ß", "ss", "\u{1E9E}", "k", "\u{212A}", "\u{17F}", "Σ", "ς", "i", "İ",
    "\u{663}", "12",
    "_", "&", "-", "]", "[", "{,2}", "a.b", "#", "😀",
  ]

  /// The texts that each engine finds `source` in, or the code of its refusal.
  private func answers(_ source: String, _ options: String) throws
    -> (icu: Result<[Bool], QueryError>, pcre: Result<[Bool], QueryError>)
  {
    let pcre = Result { () throws(QueryError) in
      let query = try PreparedQuery(Query(Field("a").matches(pattern: source, options: options)))
      return try Self.texts.map { text throws(QueryError) in try query.matches(["a": .string(text)]) }
    }
    let translation = Result { () throws(QueryError) in
      "(?:\(try PatternElement.list(source, options: options).map(\.icuText).joined()))"
    }
    guard case .success(let pattern) = translation else { return (translation.map { _ in [] }, pcre) }
    let engine = try NSRegularExpression(pattern: pattern)
    let icu = Self.texts.map { engine.firstMatch(in: $0, range: NSRange(0..<$0.utf16.count)) != nil }
    return (.success(icu), pcre)
  }

  @Test(
    arguments: [
      #"caf\b"#, #"^\w+$"#, #"\d"#, #"a\s"#, #"a\h"#, #"a\v"#, #"a\Rb"#, "^a.$", "a$", #"a\Z"#, #"a\z"#, "^$",
      "^b",
      "^.$", "^e", "ß", "ss", "k", "σ", "é", "^i", "[[:alpha:]]$", "[[:^lower:]]", "[a&&b]", "[]a]", "[^]a]",
      "[[a]",
      #"[^\Wk]"#, #"[\w]"#, "[j-l]", "{,2}", "a{2}b", #"\Qa.b"#, #"a\Eb"#, "a b # c", "[ ]", #"\p{Lu}"#,
      #"\PL"#,
      #"\x{e9}|\x41|\012"#, "(?i)a(?-i)b", "(?s:a.)|(?<n>b)a", "(?<=a|ca)[bf]", "(?>a*)ab|a++b", "",
    ], ["", "i", "ms", "x"])
  func `a rewritten pattern finds what PCRE2 finds`(source: String, options: String) throws {
    let (icu, pcre) = try answers(source, options)
    #expect(try icu.get() == pcre.get())
  }

  @Test(arguments: [
    "(*UCP)a", #"\X"#, #"a\Kb"#, "(a)(?1)", "(a)?(?(1)b)", "(?|a|b)", "(?U)a+", #"\p{Greek}"#, #"(?i)(a)\1"#,
    #"[\Qa\E]"#, "(?<=a{2})b",
  ])
  func `what ICU cannot follow is unsupported`(source: String) throws {
    let (icu, pcre) = try answers(source, "")
    #expect(throws: Never.self) { try pcre.get() }
    #expect(#expect(throws: QueryError.self) { try icu.get() }?.code == .unsupported)
  }

  @Test(arguments: [#"\u00e9"#, #"[\w-.]"#, "(a", "a)", "[a", "*a", "a{3,2}", "[b-a]", #"a\"#, #"\y"#])
  func `what only ICU might take is invalid, as it is to PCRE2`(source: String) throws {
    let (icu, pcre) = try answers(source, "")
    for answer in [icu, pcre] {
      #expect(#expect(throws: QueryError.self) { try answer.get() }?.code == .invalidQuery)
    }
  }

  @Test func `generated patterns agree with PCRE2, or are unsupported`() throws {
    let pieces: [String] =
      #"a a b k ß é . ^ $ | * + ? {2} {1,} ( ( ) ) ) (?: (?= (?! (?<= (?> (?i) (?m) [ [^ ] ] - \w \W \b \B \s \n \Q \E \1 [:upper:] # &"#
      .components(separatedBy: " ") + [" "]
    var state: UInt64 = 1
    func next(below bound: Int) -> Int {
      state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
      return Int(state >> 33) % bound
    }
    var comparedCount = 0
    for _ in 0..<3000 {
      let source = (0...next(below: 7)).map { _ in pieces[next(below: pieces.count)] }.joined()
      let options = ["", "i", "m", "s", "x"][next(below: 5)]
      switch try answers(source, options) {
      case (.failure(let error), _) where error.code == .unsupported: continue
      case (.failure, .failure): continue
      case (let icu, let pcre): #expect(icu == pcre, "/\(source)/\(options)")
      }
      comparedCount += 1
    }
    #expect(comparedCount > 500)
  }
}
