/// Reads a PCRE2 pattern into ``PatternElement``s. A construct that it does not know is `unsupported`.
struct PatternParser {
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
  var output: [PatternElement] = []
  var lastItem = Item.nothing
  /// The capturing groups that a back reference may name.
  private(set) var closedGroups: Set<Int> = []
  private var openGroups: [Group] = []
  private var groupCount = 0
  private var groupNames: Set<String> = []

  static func elements(of source: String, options: String) throws(QueryError) -> [PatternElement] {
    var parser = PatternParser(source: source, options: options)
    while let scalar = parser.rest.popFirst() { try parser.read(scalar) }
    guard parser.openGroups.isEmpty else { throw parser.invalid("a parenthesis is not closed") }
    return parser.output
  }

  private init(source: String, options: String) {
    self.source = source
    self.rest = Array(source.unicodeScalars)[...]
    self.options = Set(options.unicodeScalars)
  }

  var isInLookbehind: Bool { openGroups.contains(where: \.isLookbehind) }

  private mutating func read(_ scalar: Unicode.Scalar) throws(QueryError) {
    switch scalar {
    case "\\": try escape()
    case "[": emit(.character(try characterClass()))
    case "(": try openGroup()
    case ")": try closeGroup()
    case ".": try emit(meaning: options.contains("s") ? #"[\x00-\x{10ffff}]"# : #"[^\n]"#, as: .repeatable)
    case "^": try emit(meaning: options.contains("m") ? #"(?:\A|(?<=\n)(?!\z))"# : #"\A"#)
    case "$": try emit(meaning: options.contains("m") ? #"(?=\n|\z)"# : #"\Z"#)
    case "*", "+", "?": try quantify((scalar == "+" ? 1 : 0, scalar == "?" ? 1 : nil))
    case "{": if let bounds = try bounds() { try quantify(bounds) } else { emit(literal: scalar) }
    case "|":
      guard !isInLookbehind || openGroups.last?.isLookbehind == true else {
        throw unsupported("a group of alternatives inside a lookbehind")
      }
      emit(.or, as: .nothing)
    case "#" where options.contains("x"): rest = rest.drop { $0 != "\n" }
    case _ where options.contains("x") && scalar.properties.isPatternWhitespace: break
    default: emit(literal: scalar)
    }
  }

  mutating func emit(_ element: PatternElement, as item: Item = .repeatable) {
    output.append(element)
    lastItem = item
  }

  /// Emits a construct by a plainer pattern that means the same.
  mutating func emit(meaning source: String, as item: Item = .nothing) throws(QueryError) {
    output += try Self.elements(of: source, options: "")
    lastItem = item
  }

  mutating func emit(literal scalar: Unicode.Scalar) {
    var members = CharacterClass()
    members.add(scalar.value...scalar.value, ignoresCase: options.contains("i"))
    emit(.character(members))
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
  private mutating func bounds() throws(QueryError) -> (Int, Int?)? {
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
    return (Int(least), high.isEmpty ? nil : Int(most))
  }

  private mutating func quantify(_ bounds: (least: Int, most: Int?)) throws(QueryError) {
    guard lastItem != .nothing else {
      // PCRE2 versions differ on whether `a+ ?` and `a+(?#)?` are lazy.
      throw bounds == (0, 1) || bounds == (1, nil)
        ? unsupported("a quantifier after nothing that repeats")
        : invalid("a quantifier has nothing to repeat")
    }
    guard lastItem == .repeatable, !isInLookbehind else {
      throw unsupported("a repeat of, or in, an assertion")
    }
    let greed: PatternElement.Greed = take("?") ? .lazy : take("+") ? .possessive : .greedy
    emit(.repeated(least: bounds.least, most: bounds.most, greed), as: .nothing)
  }

  // MARK: Groups

  private mutating func openGroup() throws(QueryError) {
    var group = Group(outerOptions: options)
    if let kind = PatternElement.Group.allCases.first(where: { $0 != .capturing && take($0.rawValue) }) {
      group.isAssertion = kind != .atomic && kind != .plain
      group.isLookbehind = kind == .behind || kind == .notBehind
      emit(.open(kind), as: .nothing)
    } else if take("?#") {
      _ = take { $0 != ")" }
      guard take(")") else { throw invalid("a comment is not closed") }
      return
    } else if try takeGroupName() || rest.first != "?" && rest.first != "*" {
      groupCount += 1
      group.number = groupCount
      emit(.open(.capturing), as: .nothing)
    } else {
      try setOptions()
      if take(")") {
        lastItem = .nothing
        return
      }
      guard take(":") else { throw unsupported("this kind of group") }
      emit(.open(.plain), as: .nothing)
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
    emit(.close, as: group.isAssertion ? .assertionGroup : .repeatable)
  }

  // MARK: Errors

  func invalid(_ cause: String) -> QueryError {
    QueryError(.invalidQuery, "the pattern \(source.quoted) does not compile: \(cause)")
  }

  func unsupported(_ construct: String) -> QueryError {
    QueryError(
      .unsupported,
      "the pattern \(source.quoted) has \(construct), which needs PCRE2",
      hint: "write the pattern without it")
  }
}

extension Unicode.Scalar {
  var isASCIIDigit: Bool { isASCII && UInt8(ascii: self).isDigit }
  var isASCIIAlphanumeric: Bool { isASCIIDigit || isASCII && properties.isAlphabetic }
}
