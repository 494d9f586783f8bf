import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The cases that an implementation is known to fail.
///
/// Each line is a case's name, or `FILE: NAME`, where `FILE` is the end of the spec's path or the spec's
/// name. Empty lines and those that start with `#` are skipped.
package struct ExpectedFailures: Sendable {
  private let lines: Set<String>

  package init(_ text: String = "") {
    let trimmed = text.split(whereSeparator: \.isNewline).map { line in
      var line = line.drop { $0.isWhitespace || $0 == "\u{FEFF}" }
      while line.last?.isWhitespace == true { line.removeLast() }
      return String(line)
    }
    lines = Set(trimmed.filter { !$0.isEmpty && !$0.hasPrefix("#") })
  }

  package init(file path: String) throws(QueryError) {
    self.init(String(decoding: try Data(contentsOfInput: path), as: UTF8.self))
  }

  func lists(_ specCase: SpecCase) -> Bool {
    !lines.isEmpty && !lines.isDisjoint(with: Self.names(of: specCase))
  }

  /// The lines that name none of `cases`, and so may be misspelt.
  package func strays(among cases: [SpecCase]) -> [String] {
    guard !lines.isEmpty else { return [] }
    return lines.subtracting(cases.flatMap(Self.names(of:))).sorted()
  }

  private static func names(of specCase: SpecCase) -> [String] {
    let parts = specCase.path.split(separator: "/", omittingEmptySubsequences: false)
    let places = parts.indices.map { parts[$0...].joined(separator: "/") } + [specCase.specName]
    return [specCase.name] + places.map { "\($0): \(specCase.name)" }
  }
}
