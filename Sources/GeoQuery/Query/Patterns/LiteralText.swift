import LibC

/// A pattern that is only literal text, escaped or in `\Q…\E`, with or without anchors.
package struct LiteralText: Sendable {
  package enum End: Sendable {
    case open
    /// `\z`.
    case endOfText
    /// `$` or `\Z`.
    case endOfTextOrFinalNewline
  }

  private var bytes: [UInt8] = []
  package private(set) var isAnchoredAtStart = false
  package private(set) var end = End.open
  package let ignoresCase: Bool

  package var text: String { String(decoding: bytes, as: UTF8.self) }

  static func isSpecial(_ byte: UInt8) -> Bool {
    switch byte {
    case "\\", "^", "$", ".", "|", "?", "*", "+", "(", ")", "[", "]", "{", "}": true
    default: false
    }
  }

  init?(pattern: [UInt8], options: String) {
    guard !options.utf8.contains(UInt8(ascii: "x")) else { return nil }
    ignoresCase = options.utf8.contains(UInt8(ascii: "i"))
    let isMultiline = options.utf8.contains(UInt8(ascii: "m"))
    var rest = pattern[...]
    func take(_ text: StaticString) -> Bool {
      guard rest.starts(with: text.bytes) else { return false }
      rest.removeFirst(text.utf8CodeUnitCount)
      return true
    }
    isAnchoredAtStart = take(#"\A"#) || (!isMultiline && take("^"))
    while let byte = rest.first {
      guard end == .open else { return nil }
      if !Self.isSpecial(byte) {
        bytes.append(rest.removeFirst())
      } else if take(#"\Q"#) {
        while !rest.isEmpty, !take(#"\E"#) { bytes.append(rest.removeFirst()) }
      } else if take(#"\z"#) {
        end = .endOfText
      } else if take(#"\Z"#) || (!isMultiline && take("$")) {
        end = .endOfTextOrFinalNewline
      } else if take(#"\x00"#) {
        bytes.append(0)
      } else if take(#"\"#), let escaped = rest.popFirst(), !escaped.isDigit, (escaped | 0x20) &- 97 >= 26,
        escaped < 0x80
      {
        bytes.append(escaped)
      } else {
        return nil
      }
    }
  }

  /// Compares bytes, so it is only right when case matters.
  func matches(_ subject: Bytes) -> Bool {
    bytes.withUnsafeBufferPointer { text in
      func isFound(endingAt end: Int) -> Bool {
        let start = end - text.count
        return (isAnchoredAtStart ? start == 0 : start >= 0) && subject.part(start..<end).equals(text)
      }
      switch end {
      case .endOfText: return isFound(endingAt: subject.count)
      case .endOfTextOrFinalNewline:
        return isFound(endingAt: subject.count)
          || (subject.last == 0x0A && isFound(endingAt: subject.count - 1))
      case .open:
        guard text.count <= subject.count else { return false }
        if isAnchoredAtStart || text.isEmpty { return isFound(endingAt: text.count) }
        return Self.search?(subject.baseAddress, subject.count, text.baseAddress, text.count) != nil
      }
    }
  }

  private typealias Search =
    @convention(c) (UnsafeRawPointer?, Int, UnsafeRawPointer?, Int) -> UnsafeRawPointer?

  /// The C library's `memmem`, which takes linear time. Glibc's module does not declare it.
  private static let search = unsafeBitCast(dlsym(dlopen(nil, RTLD_LAZY), "memmem"), to: Search?.self)
}
