/// The characters that one place of a pattern takes.
public struct CharacterClass: Hashable, Sendable {
  typealias Ranges = [ClosedRange<UInt32>]

  /// `\p{Lu}`, or `\P{L}`.
  struct Category: Hashable {
    let name: String
    let isNegated: Bool
  }

  var listed: Ranges = []
  var categories: [Category] = []
  var isNegated = false

  /// Their code points, in order.
  public var ranges: [ClosedRange<UInt32>] {
    let named = categories.flatMap { category in
      let ranges = Self.runs.filter { $0.name.hasPrefix(category.name) }.map(\.range)
      return category.isNegated ? Self.complement(of: ranges) : ranges
    }
    let others = Self.complement(of: listed + named)
    return isNegated ? others : Self.complement(of: others)
  }

  var icuText: String {
    func text(_ code: UInt32) -> String { "\\x{\(String(code, radix: 16))}" }
    let members =
      listed.map { text($0.lowerBound) + ($0.count > 1 ? "-" + text($0.upperBound) : "") }
      + categories.map { "\\\($0.isNegated ? "P" : "p"){\($0.name)}" }
    return "[\(isNegated ? "^" : "")\(members.joined())]"
  }

  /// Adds the characters, and with `ignoresCase` those that are the same by Unicode's one-to-one folding.
  mutating func add(_ range: ClosedRange<UInt32>, ignoresCase: Bool) {
    listed.append(range)
    guard ignoresCase else { return }
    let cased = range.count < 1000 ? Array(range) : Self.cases.keys.filter(range.contains).sorted()
    listed += cased.flatMap { Self.cases[$0] ?? [] }.filter { !range.contains($0) }.map { $0...$0 }
  }

  static func complement(of ranges: Ranges) -> Ranges {
    var (others, next) = (Ranges(), UInt32(0))
    for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) + [0x11_0000...0x11_0000] {
      if next < range.lowerBound { others.append(next...range.lowerBound - 1) }
      next = max(next, range.upperBound + 1)
    }
    return others
  }

  /// The general categories that a pattern may name, as does their first letter but for C.
  static let categoryNames: [Unicode.GeneralCategory: String] = [
    .uppercaseLetter: "Lu", .lowercaseLetter: "Ll", .titlecaseLetter: "Lt", .modifierLetter: "Lm",
    .otherLetter: "Lo",
    .nonspacingMark: "Mn", .spacingMark: "Mc", .enclosingMark: "Me", .decimalNumber: "Nd",
    .letterNumber: "Nl",
    .otherNumber: "No", .connectorPunctuation: "Pc", .dashPunctuation: "Pd", .openPunctuation: "Ps",
    .closePunctuation: "Pe", .initialPunctuation: "Pi", .finalPunctuation: "Pf", .otherPunctuation: "Po",
    .mathSymbol: "Sm", .currencySymbol: "Sc", .modifierSymbol: "Sk", .otherSymbol: "So",
    .spaceSeparator: "Zs",
    .lineSeparator: "Zl", .paragraphSeparator: "Zp", .control: "Cc", .format: "Cf",
  ]

  /// The runs of characters of one category. The planes between these two spans have none.
  private static let runs: [(range: ClosedRange<UInt32>, name: String)] = {
    var runs: [(range: ClosedRange<UInt32>, category: Unicode.GeneralCategory)] = []
    for code in [0..<0x4_0000 as Range<UInt32>, 0xE_0000..<0xE_1000].joined() {
      guard let category = Unicode.Scalar(code)?.properties.generalCategory else { continue }
      if let last = runs.last, last.category == category, last.range.upperBound + 1 == code {
        runs[runs.count - 1].range = last.range.lowerBound...code
      } else {
        runs.append((code...code, category))
      }
    }
    return runs.compactMap { run in categoryNames[run.category].map { (run.range, $0) } }
  }()

  /// For each character that has another case, all its cases. Dotless ı is not the small letter of I.
  private static let cases: [UInt32: [UInt32]] = {
    func only(_ text: String) -> Unicode.Scalar? {
      text.unicodeScalars.count == 1 ? text.unicodeScalars.first : nil
    }
    let cased = (0..<0x2_0000).compactMap(Unicode.Scalar.init).filter {
      $0.properties.changesWhenCaseMapped && $0 != "ı"
    }
    let families = Dictionary(grouping: cased) { scalar in
      only((only(scalar.properties.uppercaseMapping) ?? scalar).properties.lowercaseMapping) ?? scalar
    }
    return Dictionary(
      uniqueKeysWithValues: families.values.flatMap { all in all.map { ($0.value, all.map(\.value)) } })
  }()
}
