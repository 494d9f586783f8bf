/// Rewrites a PCRE2 pattern into an ICU pattern that matches the same texts, for platforms without PCRE2.
///
/// The two engines share most syntax but not its meaning: ICU's `\w`, `\b`, `.`, `$` and case folding all
/// differ. So nothing is passed through. Each construct that is known is spelt out in terms on which they agree,
/// with no ICU option in force, and every other is `unsupported`.
package struct FallbackTranslator {
  /// The options in force, by their letters.
  typealias Options = Set<Unicode.Scalar>

  private struct Group {
    /// The options around the group, which its end restores.
    let outerOptions: Options
    var isAssertion = false
    var isLookbehind = false
    var number: Int?
  }

  /// What a quantifier would repeat.
  enum Item { case nothing, repeatable, assertionGroup }

  let source: String
  var rest: ArraySlice<Unicode.Scalar>
  var options: Options
  var output = ""
  var lastItem = Item.nothing
  /// The capturing groups that a back reference may name.
  private(set) var closedGroups: Set<Int> = []
  private var openGroups: [Group] = []
  private var groupCount = 0
  private var groupNames: Set<String> = []

  /// - Throws: `invalid-query` where PCRE2 would refuse the pattern, and `unsupported` where ICU cannot follow it.
  package static func icuPattern(for source: String, options: String) throws(QueryError) -> String {
    var translator = FallbackTranslator(source: source, options: options)
    while let scalar = translator.rest.popFirst() { try translator.translate(scalar) }
    guard translator.openGroups.isEmpty else { throw translator.invalid("a parenthesis is not closed") }
    return "(?:\(translator.output))"
  }

  private init(source: String, options: String) {
    self.source = source
    self.rest = Array(source.unicodeScalars)[...]
    self.options = Set(options.unicodeScalars)
  }

  var isInLookbehind: Bool { openGroups.contains(where: \.isLookbehind) }

  private mutating func translate(_ scalar: Unicode.Scalar) throws(QueryError) {
    switch scalar {
    case "\\": try escape()
    case "[": emit(try characterClass())
    case "(": try openGroup()
    case ")": try closeGroup()
    case ".": emit(options.contains("s") ? Self.anyCharacter : #"[^\n]"#)
    case "^": emit(options.contains("m") ? #"(?:\A|(?<=\n)(?!\z))"# : #"\A"#, as: .nothing)
    case "$": emit(options.contains("m") ? #"(?=\n|\z)"# : Self.endOrFinalNewline, as: .nothing)
    case "*", "+", "?": try quantify(String(scalar))
    case "{": if let bounds = try bounds() { try quantify(bounds) } else { emit(literal: scalar) }
    case "|":
      guard !isInLookbehind || openGroups.last?.isLookbehind == true else {
        throw unsupported("a group of alternatives inside a lookbehind")
      }
      emit("|", as: .nothing)
    case "#" where options.contains("x"): rest = rest.drop { $0 != "\n" }
    case _ where options.contains("x") && scalar.properties.isPatternWhitespace: break
    default: emit(literal: scalar)
    }
  }

  static var anyCharacter: String { #"[\x{0}-\x{10ffff}]"# }
  static var endOrFinalNewline: String { #"(?=\n?\z)"# }

  mutating func emit(_ text: String, as item: Item = .repeatable) {
    output += text
    lastItem = item
  }

  /// ICU folds a set one character at a time, as PCRE2 folds everything, but lets a literal `ß` match `ss`.
  mutating func emit(literal scalar: Unicode.Scalar) {
    let isFolded = options.contains("i") && scalar.properties.changesWhenCaseMapped
    emit(isFolded ? "(?i:[\(scalar.icuText)])" : scalar.icuText)
  }

  /// Skips `text` if it comes next.
  mutating func take(_ text: String) -> Bool {
    guard rest.starts(with: text.unicodeScalars) else { return false }
    rest.removeFirst(text.unicodeScalars.count)
    return true
  }

  mutating func take(atMost count: Int = .max, while belongs: (Unicode.Scalar) -> Bool) -> String {
    let run = rest.prefix(count).prefix(while: belongs)
    rest.removeFirst(run.count)
    return String(String.UnicodeScalarView(run))
  }

  // MARK: Quantifiers

  /// Reads the rest of `{2}`, `{2,}` or `{2,5}`. After any other brace, it reads nothing.
  private mutating func bounds() throws(QueryError) -> String? {
    let start = rest
    let low = take(while: \.isASCIIDigit)
    let high = take(",") ? take(while: \.isASCIIDigit) : low
    guard !low.isEmpty, take("}") else {
      rest = start
      return nil
    }
    guard let least = UInt16(low), let most = high.isEmpty ? .max : UInt16(high), least <= most else {
      throw invalid("the bounds of a repeat are out of order, or above 65535")
    }
    return "{\(least),\(high.isEmpty ? "" : String(most))}"
  }

  private mutating func quantify(_ quantifier: String) throws(QueryError) {
    guard lastItem != .nothing else {
      // PCRE2 versions differ on whether `a+ ?` and `a+(?#)?` are lazy.
      throw quantifier == "?" || quantifier == "+"
        ? unsupported("a quantifier after nothing that repeats")
        : invalid("a quantifier has nothing to repeat")
    }
    guard lastItem == .repeatable, !isInLookbehind else {
      throw unsupported("a repeat of, or in, an assertion")
    }
    emit(quantifier + (take("?") ? "?" : take("+") ? "+" : ""), as: .nothing)
  }

  // MARK: Groups

  private mutating func openGroup() throws(QueryError) {
    var group = Group(outerOptions: options)
    if let opening = ["?=", "?!", "?<=", "?<!", "?>", "?:"].first(where: { take($0) }) {
      group.isAssertion = opening != "?>" && opening != "?:"
      group.isLookbehind = opening.utf8.count == 3
      emit("(" + opening, as: .nothing)
    } else if take("?#") {
      _ = take { $0 != ")" }
      guard take(")") else { throw invalid("a comment is not closed") }
      return
    } else if try takeGroupName() || rest.first != "?" && rest.first != "*" {
      groupCount += 1
      group.number = groupCount
      emit("(", as: .nothing)
    } else {
      try setOptions()
      if take(")") {
        lastItem = .nothing
        return
      }
      guard take(":") else { throw unsupported("this kind of group") }
      emit("(?:", as: .nothing)
    }
    guard openGroups.count < 40 else { throw unsupported("groups nested this deep") }
    openGroups.append(group)
  }

  private mutating func takeGroupName() throws(QueryError) -> Bool {
    guard take("?<") || take("?P<") else { return false }
    let name = take(atMost: 32) { $0.isASCIIAlphanumeric || $0 == "_" }
    guard name.unicodeScalars.first?.isASCIIDigit == false, take(">"), groupNames.insert(name).inserted else {
      throw unsupported("this group name")
    }
    return true
  }

  private mutating func setOptions() throws(QueryError) {
    guard take("?") else { throw unsupported("a verb such as (*UCP)") }
    let isOption: (Unicode.Scalar) -> Bool = "imsx".unicodeScalars.contains
    let added = take(while: isOption).unicodeScalars
    guard added.count(where: { $0 == "x" }) < 2 else { throw unsupported("the option xx") }
    options.formUnion(added)
    if take("-") { options.subtract(take(while: isOption).unicodeScalars) }
  }

  private mutating func closeGroup() throws(QueryError) {
    guard let group = openGroups.popLast() else { throw invalid("a parenthesis closes nothing") }
    options = group.outerOptions
    if let number = group.number { closedGroups.insert(number) }
    emit(")", as: group.isAssertion ? .assertionGroup : .repeatable)
  }

  // MARK: Errors

  func invalid(_ cause: String) -> QueryError {
    QueryError(.invalidQuery, "the pattern \(source.quoted) does not compile: \(cause)")
  }

  func unsupported(_ construct: String) -> QueryError {
    QueryError(
      .unsupported,
      "the pattern \(source.quoted) has \(construct), which needs PCRE2, and this platform has none",
      hint: "write the pattern without it")
  }
}

extension Unicode.Scalar {
  var isASCIIDigit: Bool { isASCII && UInt8(ascii: self).isDigit }
  var isASCIIAlphanumeric: Bool { isASCIIDigit || isASCII && properties.isAlphabetic }

  /// The character in a form that is literal anywhere in an ICU pattern.
  var icuText: String { isASCIIAlphanumeric ? String(self) : "\\x{\(String(value, radix: 16))}" }
}
