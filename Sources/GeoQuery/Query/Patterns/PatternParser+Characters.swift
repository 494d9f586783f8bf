extension PatternParser {
  private enum Atom {
    case character(Unicode.Scalar)
    /// Case folding leaves these alone.
    case set(CharacterClass)
  }

  private static var wordCharacters: String { "0-9A-Za-z_" }

  private static let escapeSets: [Unicode.Scalar: String] = [
    "d": "0-9", "w": wordCharacters, "s": #"\x{9}-\x{d}\x{20}"#, "v": #"\x{a}-\x{d}\x{85}\x{2028}\x{2029}"#,
    "h": #"\x{9}\x{20}\x{a0}\x{1680}\x{180e}\x{2000}-\x{200a}\x{202f}\x{205f}\x{3000}"#,
  ]

  private static let posixSets: [String: String] = [
    "alpha": "A-Za-z", "digit": "0-9", "alnum": "0-9A-Za-z", "upper": "A-Z", "lower": "a-z",
    "word": wordCharacters,
    "xdigit": "0-9A-Fa-f", "space": #"\x{9}-\x{d}\x{20}"#, "blank": #"\x{9}\x{20}"#,
    "ascii": #"\x{0}-\x{7f}"#,
    "cntrl": #"\x{0}-\x{1f}\x{7f}"#, "graph": #"\x{21}-\x{7e}"#, "print": #"\x{20}-\x{7e}"#,
    "punct": #"\x{21}-\x{2f}\x{3a}-\x{40}\x{5b}-\x{60}\x{7b}-\x{7e}"#,
  ]

  private static let controls: [Unicode.Scalar: Unicode.Scalar] = [
    "t": "\t", "n": "\n", "r": "\r", "f": "\u{C}", "e": "\u{1B}", "a": "\u{7}",
  ]

  /// The class that has these members between its brackets.
  private static func set(_ members: String, isNegated: Bool) throws(QueryError) -> Atom {
    guard case .character(let set) = try elements(of: "[\(members)]", options: "").first else {
      return .set(.init())
    }
    return .set(isNegated ? CharacterClass(listed: CharacterClass.complement(of: set.listed)) : set)
  }

  /// Reads what follows a backslash outside a class.
  mutating func escape() throws(QueryError) {
    guard let letter = rest.popFirst() else { throw invalid("it ends with a backslash") }
    switch letter {
    case "Q": while !take("\\E"), let scalar = rest.popFirst() { emit(literal: scalar) }
    case "E": break
    case "A", "z": emit(letter == "A" ? .start : .end, as: .nothing)
    case "Z": try emit(meaning: #"(?=\n?\z)"#)
    case "b": try emit(meaning: #"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))"#)
    case "B": try emit(meaning: #"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))"#)
    case "R" where !isInLookbehind: try emit(meaning: #"(?>\r\n|\v)"#, as: .repeatable)
    case "1"..."9":
      guard closedGroups.contains(Int(letter.value) - 48), rest.first?.isASCIIDigit != true,
        !options.contains("i"),
        !isInLookbehind
      else { throw unsupported("this back reference") }
      emit(.backReference(Int(letter.value) - 48))
    default:
      switch try atom(escapedBy: letter) {
      case .character(let scalar): emit(literal: scalar)
      case .set(let set): emit(.character(set))
      }
    }
  }

  /// The escapes that mean the same inside a class and outside.
  private mutating func atom(escapedBy letter: Unicode.Scalar) throws(QueryError) -> Atom {
    guard letter.isASCIIAlphanumeric else { return .character(letter) }
    if let control = Self.controls[letter] { return .character(control) }
    if let set = Self.escapeSets[Unicode.Scalar(UInt8(ascii: letter) | 0x20)] {
      return try Self.set(set, isNegated: letter.properties.isUppercase)
    }
    switch letter {
    case "0":
      return .character(
        Unicode.Scalar(UInt8(take(atMost: 2, while: { (48...55).contains($0.value) }), radix: 8) ?? 0))
    case "x":
      let isBraced = take("{")
      let digits = take(atMost: isBraced ? .max : 2, while: \.properties.isASCIIHexDigit)
      guard let scalar = UInt32(digits, radix: 16).flatMap(Unicode.Scalar.init), !isBraced || take("}") else {
        throw isBraced ? invalid("\\x{…} names no character") : unsupported("\\x without digits")
      }
      return .character(scalar)
    case "p", "P":
      let isBraced = take("{")
      let name = take(atMost: isBraced ? 2 : 1, while: \.isASCIIAlphanumeric)
      guard name != "C",
        CharacterClass.categoryNames.values.contains(where: { [$0, String($0.prefix(1))].contains(name) }),
        !isBraced || take("}")
      else {
        throw unsupported("a Unicode property that is no general category")
      }
      return .set(CharacterClass(categories: [.init(name: name, isNegated: letter == "P")]))
    case _ where "FIJLMOTUYijlmquy".unicodeScalars.contains(letter): throw invalid("\\\(letter) is no escape")
    default: throw unsupported("\\\(letter)")
    }
  }

  /// Reads what follows `[`.
  mutating func characterClass() throws(QueryError) -> CharacterClass {
    guard !startsPOSIXName else { throw unsupported("a class that starts like a POSIX name") }
    var members = CharacterClass(isNegated: take("^"))
    repeat {
      let atom = try classAtom()
      let isRange = rest.first == "-" && rest.dropFirst().first != "]" && take("-")
      switch (atom, isRange ? try classAtom() : nil) {
      case (.set(let set), nil):
        members.listed += set.listed
        members.categories += set.categories
      case (.character(let only), nil):
        members.add(only.value...only.value, ignoresCase: options.contains("i"))
      case (.character(let low), .character(let high)) where low <= high:
        members.add(low.value...high.value, ignoresCase: options.contains("i"))
      default: throw invalid("a range in a class is out of order, or ends at a set")
      }
    } while !take("]")
    return members
  }

  /// Whether what follows a `[` could close as `:]`, `.]` or `=]`.
  private var startsPOSIXName: Bool {
    guard let mark = rest.first, ":.=".unicodeScalars.contains(mark) else { return false }
    return zip(rest.dropFirst(), rest.dropFirst(2)).contains { $0 == mark && $1 == "]" }
  }

  private mutating func classAtom() throws(QueryError) -> Atom {
    guard let scalar = rest.popFirst() else { throw invalid("a class is not closed") }
    if scalar == "\\", let letter = rest.popFirst() {
      return letter == "b" ? .character("\u{8}") : try atom(escapedBy: letter)
    }
    guard scalar == "[", startsPOSIXName else { return .character(scalar) }
    let isNamed = take(":")
    let isNegated = take("^")
    var name = take(while: \.isASCIIAlphanumeric)
    if options.contains("i"), name == "upper" || name == "lower" { name = "alpha" }
    guard isNamed, let set = Self.posixSets[name], take(":]") else { throw unsupported("this POSIX class") }
    return try Self.set(set, isNegated: isNegated)
  }
}
