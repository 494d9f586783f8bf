extension FallbackTranslator {
  private enum Atom {
    case character(Unicode.Scalar)
    /// An ICU set, which case folding must leave alone.
    case set(String)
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

  private static let categories = Set(
    "L Lu Ll Lt Lm Lo M Mn Mc Me N Nd Nl No P Pc Pd Ps Pe Pi Pf Po S Sm Sc Sk So Z Zs Zl Zp Cc Cf"
      .split(separator: " ").map(String.init))

  /// Translates what follows a backslash outside a class.
  mutating func escape() throws(QueryError) {
    guard let letter = rest.popFirst() else { throw invalid("it ends with a backslash") }
    let word = "[\(Self.wordCharacters)]"
    switch letter {
    case "Q": while !take("\\E"), let scalar = rest.popFirst() { emit(literal: scalar) }
    case "E": break
    case "A", "z": emit("\\\(letter)", as: .nothing)
    case "Z": emit(Self.endOrFinalNewline, as: .nothing)
    case "b": emit("(?:(?<=\(word))(?!\(word))|(?<!\(word))(?=\(word)))", as: .nothing)
    case "B": emit("(?:(?<=\(word))(?=\(word))|(?<!\(word))(?!\(word)))", as: .nothing)
    case "R" where !isInLookbehind: emit(#"(?>\r\n|[\x{a}-\x{d}\x{85}\x{2028}\x{2029}])"#)
    case "1"..."9":
      guard closedGroups.contains(Int(letter.value) - 48), rest.first?.isASCIIDigit != true,
        !options.contains("i"),
        !isInLookbehind
      else { throw unsupported("this back reference") }
      emit("(?:\\\(letter))")
    default:
      switch try atom(escapedBy: letter) {
      case .character(let scalar): emit(literal: scalar)
      case .set(let set): emit(set)
      }
    }
  }

  /// The escapes that mean the same inside a class and outside.
  private mutating func atom(escapedBy letter: Unicode.Scalar) throws(QueryError) -> Atom {
    guard letter.isASCIIAlphanumeric else { return .character(letter) }
    if let control = Self.controls[letter] { return .character(control) }
    if let set = Self.escapeSets[Unicode.Scalar(UInt8(ascii: letter) | 0x20)] {
      return .set(letter.properties.isUppercase ? "[^\(set)]" : "[\(set)]")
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
      guard Self.categories.contains(name), !isBraced || take("}") else {
        throw unsupported("a Unicode property that is no general category")
      }
      return .set("[\\\(letter){\(name)}]")
    case _ where "FIJLMOTUYijlmquy".unicodeScalars.contains(letter): throw invalid("\\\(letter) is no escape")
    default: throw unsupported("\\\(letter)")
    }
  }

  /// Translates what follows `[`.
  mutating func characterClass() throws(QueryError) -> String {
    guard !startsPOSIXName else { throw unsupported("a class that starts like a POSIX name") }
    let isNegated = take("^")
    var (characters, sets) = ("", "")
    repeat {
      let atom = try classAtom()
      let isRange = rest.first == "-" && rest.dropFirst().first != "]" && take("-")
      switch (atom, isRange ? try classAtom() : nil) {
      case (.set(let set), nil): sets += set
      case (.character(let scalar), nil): characters += scalar.icuText
      case (.character(let low), .character(let high)) where low <= high:
        characters += "\(low.icuText)-\(high.icuText)"
      default: throw invalid("a range in a class is out of order, or ends at a set")
      }
    } while !take("]")
    guard options.contains("i"), !characters.isEmpty else {
      return "[\(isNegated ? "^" : "")\(characters)\(sets)]"
    }
    let member = "(?>(?i:[\(characters)])\(sets.isEmpty ? "" : "|[\(sets)]"))"
    return isNegated ? "(?:(?!\(member))\(Self.anyCharacter))" : member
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
    return .set("[\(isNegated ? "^" : "")\(set)]")
  }
}
