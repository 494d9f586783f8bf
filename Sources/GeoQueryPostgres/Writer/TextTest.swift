import GeoQuery

/// A test of text: `LIKE` for a literal, and otherwise a regular expression with nothing left to the locale.
struct TextTest {
  private enum Form {
    case like([String])
    case expression(String)
  }

  private let form: Form
  /// A pattern also matches a stored pattern that is the same.
  let storedPattern: String

  init(_ condition: Filter.Condition) throws {
    let (source, options, match): (String, String, TextMatch?)
    switch condition {
    case .text(let text): ((source, options), match) = (try text.pattern, text)
    case .pattern(let written, let flags): (source, options, match) = (written, flags, nil)
    default: throw QueryError.notInPostgres("this kind of condition")
    }
    storedPattern = Value.regularExpression(pattern: source, options: options).json
    guard let match, !match.ignoresCase, !match.ignoresAccents else {
      form = .expression(try Self.expression(source, options: options, isForWildcards: match != nil))
      return
    }
    let text = match.text.escaping("%_\\", with: "\\")
    let pattern =
      switch match.position {
      case .whole: text
      case .prefix: text + "%"
      case .suffix: "%" + text
      case .part: "%" + text + "%"
      case .wildcards:
        String(String.UnicodeScalarView(text.unicodeScalars.map { $0 == "*" ? "%" : $0 == "?" ? "_" : $0 }))
      @unknown default: throw QueryError.notInPostgres("this test of text")
      }
    form = .like([pattern] + (match.allowsFinalNewline ? [pattern + "\n"] : []))
  }

  /// Whether it starts with a literal, which a B-tree can find.
  var usesIndex: Bool {
    if case .like(let patterns) = form { !"%_".utf8.contains(patterns[0].utf8.first ?? 0) } else { false }
  }

  func condition(on text: SQL) -> SQL {
    switch form {
    case .like(let patterns): .any(patterns.map { "\(text) LIKE \($0, as: "text")" })
    case .expression(let source): "\(text) ~ \(source, as: "text")"
    }
  }

  /// The atomic groups of wildcards only keep PCRE2 from backtracking.
  private static func expression(_ source: String, options: String, isForWildcards: Bool) throws -> String {
    func refusal(_ construct: String) -> QueryError {
      .notInPostgres("\(construct), as in the pattern \(String(source.prefix(60)).jsonText)")
    }
    let elements = try PatternElement.list(source, options: options)
    guard unrolledLength(of: elements) <= elements.count + 2000 else {
      throw refusal("repeats of repeats, 2,000 in all")
    }
    return try elements.map { element in
      switch element {
      case .character(let members): return bracket(members.ranges)
      case .start: return #"\A"#
      case .end: return #"\Z"#
      case .or: return "|"
      case .close: return ")"
      case .open(.atomic) where !isForWildcards: throw refusal("an atomic group")
      case .open(.atomic), .open(.capturing): return "(?:"
      case .open(let group): return "(" + group.rawValue
      case .repeated(_, _, .possessive): throw refusal("a possessive repeat")
      case .repeated(let least, let most, _):
        guard most ?? least <= 255 else { throw refusal("a repeat of more than 255") }
        return "{\(least),\(most.map(String.init) ?? "")}"
      case .backReference: throw refusal("a back reference")
      @unknown default: throw refusal("a construct")
      }
    }.joined()
  }

  /// PostgreSQL copies what a count repeats, and takes long to compile the copies.
  private static func unrolledLength(of elements: [PatternElement]) -> Int {
    var (totals, last) = ([0], 0)
    for element in elements {
      switch element {
      case .open: totals.append(0)
      case .repeated(let least, let most, _):
        totals[totals.count - 1] += min(last, 1 << 20) * (max(most ?? least, 1) - 1)
      default:
        last = element == .close ? totals.removeLast() : 1
        totals[totals.count - 1] += last
      }
    }
    return totals[0]
  }

  private static func bracket(_ ranges: [ClosedRange<UInt32>]) -> String {
    func literal(_ code: UInt32) -> String {
      guard let scalar = Unicode.Scalar(code), scalar.properties.isAlphabetic || (48...57).contains(code)
      else {
        return "\\U" + String(UInt64(code) | 1 << 32, radix: 16).dropFirst()
      }
      return String(scalar)
    }
    guard !ranges.isEmpty else { return #"(?:(?!.).)"# }
    if ranges.count == 1, ranges[0].count == 1 { return literal(ranges[0].lowerBound) }
    return "["
      + ranges.map { literal($0.lowerBound) + ($0.count > 1 ? "-" + literal($0.upperBound) : "") }.joined()
      + "]"
  }
}
