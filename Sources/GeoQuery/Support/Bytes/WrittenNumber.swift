/// A number as a spreadsheet writes it: `-1,234.5`, `1 234,5`, `1.2E+03`.
package struct WrittenNumber {
  package private(set) var double = 0.0
  /// Set if the text has no fraction and no exponent, and fits.
  package private(set) var integer: Int64?
  /// The first byte of the mark between thousands.
  package private(set) var groupMark: UInt8?
  /// Whether the digits look like a code, not a quantity: `02135`, `+15550100`, or too many for an integer.
  package private(set) var isCode = false

  private static let powersOfTen = (0...15).map {
    Double((0..<$0).reduce(1 as Int64) { power, _ in power * 10 })
  }

  /// `mark` is the decimal point or comma. The other of the two may group thousands.
  package init?(_ text: Bytes, mark: UInt8) {
    let text = text.withoutPadding
    guard let sign = text.first else { return nil }
    let isTypographicMinus = sign == 0xE2 && (text.starts(with: "−".utf8) || text.starts(with: "–".utf8))
    let isNegative = sign == UInt8(ascii: "-") || isTypographicMinus
    let start = isTypographicMinus ? 3 : isNegative || sign == UInt8(ascii: "+") ? 1 : 0
    var (offset, mantissa, digitCount) = (start, 0 as UInt64, 0)
    func takeDigits() -> Int {
      let first = offset
      while offset < text.count, text[offset].isDigit {
        mantissa = mantissa &* 10 &+ UInt64(text[offset] &- 48)
        offset &+= 1
      }
      digitCount &+= offset &- first
      return offset &- first
    }
    let leading = takeDigits()
    while offset < text.count, text[offset] != mark, let width = Self.groupMarkWidth(in: text, at: offset) {
      guard (1...3).contains(leading), text[start] != UInt8(ascii: "0"),
        groupMark ?? text[offset] == text[offset]
      else { return nil }
      groupMark = text[offset]
      offset += width
      guard takeDigits() == 3 else { return nil }
    }
    var (decimals, hasMark) = (0, false)
    if offset < text.count, text[offset] == mark {
      offset += 1
      (decimals, hasMark) = (takeDigits(), true)
      // Fortran and R write `12.`, but nothing writes `12,`.
      guard decimals > 0 || mark == UInt8(ascii: ".") else { return nil }
    }
    guard digitCount > 0, offset == text.count || text[offset] | 0x20 == UInt8(ascii: "e") else { return nil }
    let isWhole = !hasMark && offset == text.count
    if offset == text.count, digitCount <= 15 {
      double = Double(mantissa) / Self.powersOfTen[decimals]
    } else {
      let digits = text[start..<offset].filter { $0.isDigit || $0 == mark }.map {
        $0 == mark ? UInt8(ascii: ".") : $0
      }
      guard let exact = Double(String(decoding: digits + text[offset...], as: UTF8.self)), exact.isFinite
      else { return nil }
      double = exact
    }
    if isNegative { double.negate() }
    if isWhole, digitCount <= 19, mantissa <= (isNegative ? Int64.min : .max).magnitude {
      integer = Int64(bitPattern: isNegative ? 0 &- mantissa : mantissa)
    }
    isCode =
      leading > 1 && text[start] == UInt8(ascii: "0")
      || isWhole && (integer == nil || sign == UInt8(ascii: "+"))
  }

  /// A number too small for thousands, as degrees are, so that either mark is the decimal one.
  package init?(ungrouped text: Bytes) {
    self.init(text, mark: text.contains(UInt8(ascii: ",")) ? UInt8(ascii: ",") : UInt8(ascii: "."))
    if groupMark != nil { return nil }
  }

  private static func groupMarkWidth(in text: Bytes, at offset: Int) -> Int? {
    switch text[offset] {
    case ",", ".", " ", "'": 1
    case 0..<0x80: nil
    default:
      ["\u{A0}", "\u{202F}", "\u{2009}", "’"].first { text[offset...].starts(with: $0.utf8) }?.utf8.count
    }
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Whether it is what people and programs write for a value that they lack.
  package var isPlaceholder: Bool {
    withLowercased { text in
      switch text {
      case "na", "n/a", "n.a.", "n/r", "nr", "n/d", "n.d.", "nan", "null", "none", "nil", "tbd", "tba", "\\n",
        "unknown", "undefined", "missing", "not available", "not applicable", "not known", "not reported",
        "-", "--", "–", "—", "?", ".", "..", "...", "#n/a", "#value!", "#div/0!", "#ref!", "#num!":
        true
      default: false
      }
    }
  }

  /// Whether `test` holds for the text with small ASCII letters. It is false for more than 16 bytes.
  package func withLowercased(_ test: (Bytes) -> Bool) -> Bool {
    guard count <= 16 else { return false }
    return withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 16) { lowered in
      for (index, byte) in enumerated() { lowered[index] = (65...90).contains(byte) ? byte | 0x20 : byte }
      return test(Bytes(rebasing: lowered[..<count]))
    }
  }

  /// Without the spaces, tabs and no-break spaces at either end.
  @inline(__always)
  package var withoutPadding: Bytes {
    var (start, end) = (0, count)
    while start < end {
      if self[start] == 0x20 || self[start] == 0x09 {
        start &+= 1
      } else if self[end &- 1] == 0x20 || self[end &- 1] == 0x09 {
        end &-= 1
      } else if self[start] == 0xC2, end &- start > 1, self[start &+ 1] == 0xA0 {
        start &+= 2
      } else if self[end &- 1] == 0xA0, end &- start > 1, self[end &- 2] == 0xC2 {
        end &-= 2
      } else {
        break
      }
    }
    return part(start..<end)
  }
}
