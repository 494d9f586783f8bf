import CByteMasks

/// Follows the strings and brackets of JSON, and checks nothing else.
///
/// It finds the parts of text that ``JSONParser`` cannot read as a whole: text that is still arriving, is too long,
/// or has a malformed part that is to be skipped.
package struct JSONScanner: Sendable {
  package enum Token: Equatable, Sendable {
    case open(isArray: Bool)
    case close, comma, colon, lineEnd
    /// The text between the quotes, with its escapes as they are written.
    case string(Range<Int>)
  }

  /// The place just after the last token.
  package private(set) var offset = 0
  /// The number of brackets that are open after the last token.
  package private(set) var depth = 0
  /// The place of the quote of a string that is not yet closed.
  private var openQuote: Int?

  package init() {}

  /// The next token, or `nil` if `text` has no more. Call it again with the same text, or with a longer one.
  package mutating func next(in text: Bytes) -> Token? { next(in: text, findsSeparators: true) }

  @inline(__always)
  private mutating func next(in text: Bytes, findsSeparators: Bool) -> Token? {
    while true {
      if let openQuote { return finishString(openedAt: openQuote, in: text) }
      offset = text.offset(from: offset) { bytes in
        mask_of_brackets_and_quotes(bytes)
          | (findsSeparators ? mask_of_any(bytes, UInt8(ascii: ","), UInt8(ascii: ":"), 0x0A) : 0)
      }
      guard offset < text.count else { return nil }
      let place = offset
      offset &+= 1
      switch text[place] {
      case "\"": openQuote = place
      case "{", "[":
        depth &+= 1
        return .open(isArray: text[place] == UInt8(ascii: "["))
      case "}", "]":
        depth &-= 1
        return .close
      case ",": return .comma
      case ":": return .colon
      case "\n": return .lineEnd
      // The MongoDB shell puts strings in single quotes. Inside a word, one is an apostrophe.
      default: if place == 0 || " \t\r\n:,([{".utf8.contains(text[place - 1]) { openQuote = place }
      }
    }
  }

  @inline(__always)
  private mutating func finishString(openedAt quote: Int, in text: Bytes) -> Token? {
    while true {
      offset = text.offset(from: offset) { mask_of_any($0, text[quote], UInt8(ascii: "\\"), 0x0A) }
      guard offset < text.count else { return nil }
      guard text[offset] == UInt8(ascii: "\\") else { break }
      guard offset &+ 1 < text.count else { return nil }
      offset &+= 2
    }
    offset &+= 1
    guard text[offset &- 1] != 0x0A else { return .lineEnd }
    openQuote = nil
    return .string(quote &+ 1..<offset &- 1)
  }
}

extension JSONScanner {
  package enum ValueEnd: Equatable, Sendable {
    case at(Int)
    /// The text ends first.
    case beyond
    /// The value is malformed in a way that hides its end.
    case lost
  }

  /// Where the value at the start of `text` ends. One without brackets runs to a comma, bracket or line end.
  package static func valueEnd(in text: Bytes) -> ValueEnd {
    plainContainerEnd(in: text).map(ValueEnd.at) ?? valueEndByTokens(in: text)
  }

  /// The end of an object or array, found 64 bytes at a time. It is `nil` for what needs a closer look: single
  /// quotes, a fault, or an end among the last bytes of `text`.
  static func plainContainerEnd(in text: Bytes) -> Int? {
    guard let start = text.baseAddress, text.count >= 64, start[0] | 0x20 == UInt8(ascii: "{") else {
      return nil
    }
    var (depth, offset) = (0, 0)
    // What the run before leaves open: an escape, as bit 0, and a string, as all bits.
    var (openEscape, openString): (UInt64, UInt64) = (0, 0)
    while offset <= text.count &- 64 {
      let run = start + offset
      func places(of byte: Unicode.Scalar) -> UInt64 {
        let byte = UInt8(truncatingIfNeeded: byte.value)
        return wide_mask_of_any(run, byte, byte, byte, byte)
      }
      let backslashes = places(of: "\\")
      var escaped = openEscape
      var escapes = backslashes & ~escaped
      openEscape = 0
      while escapes != 0 {
        let escape = escapes & (0 &- escapes)
        escaped |= escape << 1
        escapes &= ~(escape | escaped)
        openEscape = escape >> 63
      }
      let inString = (places(of: "\"") & ~escaped).runningParity ^ openString
      openString = 0 &- (inString >> 63)
      let odd = (backslashes | places(of: "'")) & ~inString | places(of: "\n") & inString
      var brackets =
        wide_mask_of_any(run, UInt8(ascii: "{"), UInt8(ascii: "}"), UInt8(ascii: "["), UInt8(ascii: "]"))
        & ~inString & (odd &- 1) & ~odd
      while brackets != 0 {
        let place = brackets.trailingZeroBitCount
        depth &+= run[place] | 0x20 == UInt8(ascii: "{") ? 1 : -1
        if depth == 0 { return offset &+ place &+ 1 }
        guard depth <= Limits.maxDepth else { return nil }
        brackets &= brackets &- 1
      }
      guard odd == 0 else { return nil }
      offset &+= 64
    }
    return nil
  }

  static func valueEndByTokens(in text: Bytes) -> ValueEnd {
    var scanner = JSONScanner()
    while let token = scanner.next(in: text, findsSeparators: scanner.depth == 0) {
      switch token {
      case .string, .colon: continue
      case .open: if scanner.depth > Limits.maxDepth + 2 { return .lost }
      case .close where scanner.depth > 0: continue
      case .close where scanner.depth == 0: return .at(scanner.offset)
      case .close, .comma, .lineEnd:
        return scanner.openQuote == nil && scanner.offset > 1 ? .at(scanner.offset - 1) : .lost
      }
    }
    return scanner.depth == 0 && scanner.openQuote == nil ? .at(text.count) : .beyond
  }
}

extension UInt64 {
  /// Each bit is set if an odd number of bits are set up to and including it.
  @inline(__always)
  fileprivate var runningParity: UInt64 {
    var bits = self ^ self << 1
    bits ^= bits << 2
    bits ^= bits << 4
    bits ^= bits << 8
    bits ^= bits << 16
    return bits ^ bits << 32
  }
}
