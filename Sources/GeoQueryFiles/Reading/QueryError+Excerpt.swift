import GeoQuery

extension QueryError {
  /// Whether more of `text` might mend this error of the parser's, as after a keyword that is cut in two.
  func isNearEnd(of text: Bytes) -> Bool { code != .limit && (span?.lowerBound ?? 0) + 5 > text.count }

  /// The same error with the part of `text` around its span, for the caret.
  func showing(_ text: Bytes) -> QueryError {
    guard let span, code != .limit else { return self }
    let fault = min(span.lowerBound, text.count)
    let start = (max(0, fault - 200)..<fault).first { text[$0] & 0xC0 != 0x80 } ?? fault
    let end = text[fault...].prefix(200).prefix { $0 != UInt8(ascii: "\r") }.endIndex
    let before = text.part(start..<fault).string
    var error = self
    error.source = before + text.part(fault..<end).string
    error.span = before.utf8.count..<before.utf8.count + span.count
    let habit = Self.habits.first { $0.starts.contains { text[fault...].starts(with: $0.utf8) } }
    if code == .syntax, let habit { error.hint = habit.hint }
    if text[fault...].starts(with: "```".utf8) { error.hint = "remove the Markdown fence around the data" }
    return error
  }

  /// What people leave in JSON that they copied from elsewhere.
  private static let habits: [(starts: [String], hint: String)] = [
    (["//", "/*", "#"], "JSON has no comments; remove it"),
    (["\u{FEFF}"], "a byte-order mark stands here, as where files were joined; name each file instead"),
  ]
}
