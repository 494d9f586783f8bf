import CByteMasks

/// Follows the strings and brackets of JSON, and checks nothing else.
///
/// It finds the parts of text that ``JSONParser`` cannot read as a whole: text that is still arriving, is too long,
/// or has a malformed part that is to be passed over.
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
      default: if place > 0, " :,([{".utf8.contains(text[place - 1]) { openQuote = place }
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
