#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension QueryError: CustomStringConvertible, LocalizedError {
  /// The code, the message, the offending text under a caret, and the hint. Safe to print on a terminal.
  public var description: String { "error[\(code)]: \(explanation)" }

  /// The same as ``description``.
  public var errorDescription: String? { description }

  /// ``description`` without the code.
  package var explanation: String {
    let headline = message.escapingControlCharacters
    let advice = hint?.escapingControlCharacters
    guard let source, let span else { return headline + (advice.map { "\n  hint: \($0)" } ?? "") }
    let (line, carets) = Self.excerpt(of: Array(source.utf8), around: span)
    return "\(headline)\n  \(line)\n  \(carets)" + (advice.map { " \($0)" } ?? "")
  }

  /// The part of the line around `span`, and the carets that go under it.
  private static func excerpt(of text: [UInt8], around span: Range<Int>) -> (line: String, carets: String) {
    let context = 60
    let from = min(max(span.lowerBound, 0), text.count)
    let lineStart = text[..<from].lastIndex(of: UInt8(ascii: "\n")).map { $0 + 1 } ?? 0
    let lineEnd = text[from...].firstIndex(of: UInt8(ascii: "\n")) ?? text.count
    func scalarStart(_ offset: Int) -> Int {
      (offset..<lineEnd).first { text[$0] & 0xC0 != 0x80 } ?? lineEnd
    }
    func shown(_ range: Range<Int>) -> String {
      String(decoding: text[range], as: UTF8.self).escapingControlCharacters
    }
    let start = min(from, scalarStart(max(lineStart, from - context)))
    let to = scalarStart(min(max(span.upperBound, from), from + context, lineEnd))
    let end = scalarStart(min(lineEnd, to + context))
    let before = (start > lineStart ? "…" : "") + shown(start..<from)
    let offending = shown(from..<to)
    return (
      before + offending + shown(to..<end) + (end < lineEnd ? "…" : ""),
      String(repeating: " ", count: before.count) + String(repeating: "^", count: max(1, offending.count))
    )
  }
}
