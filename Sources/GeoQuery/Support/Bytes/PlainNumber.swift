import CByteMasks

/// A number such as `-71.13`: an optional minus, then 1 to 19 digits with an optional point among them.
///
/// It is read with no branch on each digit, since a processor cannot predict how many there are. Its members are
/// transparent because only then are they always inlined, which drops the work for those that a caller does not read.
@usableFromInline
package struct PlainNumber {
  @usableFromInline package let isNegative: Bool
  /// The numbers of digits before and after the point.
  @usableFromInline package let wholeDigits: Int
  @usableFromInline package let decimals: Int
  /// The length of the text, in bytes.
  @usableFromInline package let length: Int
  /// Whether the text starts as `007` does.
  @usableFromInline package let hasLeadingZero: Bool
  /// The digits before the point, as an integer.
  @usableFromInline package let wholePart: UInt64
  /// The digits as one integer.
  @usableFromInline package let mantissa: UInt64

  /// Reads the number at `start`, whatever follows it.
  ///
  /// The text stops at `end`. Memory may be read up to `readableEnd`, which saves a copy.
  @inlinable @_transparent
  package init?(
    at start: UnsafePointer<UInt8>, end: UnsafePointer<UInt8>, readableEnd: UnsafePointer<UInt8>,
    point: UInt8 = 0x2E
  ) {
    let number =
      _fastPath(readableEnd - start >= 40)
      ? Self(padded: start, count: end - start, point: point) : Self.copying(start, end: end, point: point)
    guard let number else { return nil }
    self = number
  }

  @usableFromInline @inline(never)
  static func copying(_ start: UnsafePointer<UInt8>, end: UnsafePointer<UInt8>, point: UInt8) -> Self? {
    start.withPaddedCopy(before: end) { Self(padded: $0, count: end - start, point: point) }
  }

  /// Forty bytes at `start` must be readable.
  @inlinable @_transparent
  init?(padded start: UnsafePointer<UInt8>, count: Int, point: UInt8) {
    let isNegative = start.pointee == UInt8(ascii: "-")
    let sign = isNegative ? 1 : 0
    let first = start + sign
    // The sign counts as a digit here, so that loading the digits need not wait for it.
    let digits = UInt64(mask_of_digits(start) | mask_of_digits(start + 16) &<< 16) | (isNegative ? 1 : 0)
    let others = ~digits | UInt64.max &<< UInt64(truncatingIfNeeded: Swift.min(count, 32))
    let wholeEnd = others.trailingZeroBitCount
    let fractionEnd = start[wholeEnd] == point ? (others & (others &- 1)).trailingZeroBitCount : wholeEnd &+ 1
    let (whole, decimals) = (wholeEnd &- sign, fractionEnd &- wholeEnd &- 1)
    guard count > 0, whole > 0, whole &+ decimals <= 19 else { return nil }
    let wholePart = Self.appending(whole, digitsAt: first, to: 0)
    var mantissa = wholePart
    if decimals > 0 { mantissa = Self.appending(decimals, digitsAt: first + whole + 1, to: mantissa) }
    self.isNegative = isNegative
    self.wholeDigits = whole
    self.decimals = decimals
    self.length = decimals > 0 ? fractionEnd : wholeEnd
    self.hasLeadingZero = first.pointee == UInt8(ascii: "0") && whole > 1
    self.wholePart = wholePart
    self.mantissa = mantissa
  }

  /// The value, if it has no point and fits.
  @inlinable @_transparent
  package var integer: Int64? {
    guard decimals == 0, let magnitude = Int64(exactly: mantissa) else { return nil }
    return isNegative ? 0 &- magnitude : magnitude
  }

  /// Whether the digits before the point are enough to show that it lies outside these bounds, and is a latitude.
  @inlinable @_transparent
  package func isPlainlyOutside(_ low: Double, _ high: Double) -> Bool {
    let magnitude = Double(Int32(truncatingIfNeeded: wholePart))
    let floor = isNegative ? -magnitude - 1 : magnitude
    return wholeDigits < 3 && magnitude < 90 && (floor + 1 < low || floor > high)
  }

  /// The nearest double.
  @inlinable @_transparent
  package var double: Double {
    // Both operands are exact, so the one rounding of the division is the right one.
    let magnitude =
      _fastPath(mantissa <= 1 << 53)
      ? Double(Int64(truncatingIfNeeded: mantissa))
        / Double(Int64(truncatingIfNeeded: power_of_ten(decimals)))
      : Self.nearestQuotient(of: mantissa, by: power_of_ten(decimals))
    return Double(bitPattern: magnitude.bitPattern | (isNegative ? 1 << 63 : 0))
  }

  /// Divides to 63 bits or more, and marks a remainder in the last, so that the conversion rounds correctly.
  @usableFromInline @inline(never)
  static func nearestQuotient(of dividend: UInt64, by divisor: UInt64) -> Double {
    let (up, down) = (dividend.leadingZeroBitCount, divisor.leadingZeroBitCount)
    let (quotient, remainder) = (divisor << down).dividingFullWidth(
      (high: (dividend << up) >> 1, low: (dividend << up) << 63))
    let scale = Double(bitPattern: UInt64(1023 - 63 - up + down) << 52)
    return Double(quotient | (remainder == 0 ? 0 : 1)) * scale
  }

  /// `value` with `count` more digits, at least one.
  @inlinable @_transparent
  static func appending(_ count: Int, digitsAt start: UnsafePointer<UInt8>, to value: UInt64) -> UInt64 {
    guard _fastPath(count <= 8) else { return appendingMany(count, digitsAt: start, to: value) }
    return value &* power_of_ten(count) &+ number(of: count, digitsAt: start)
  }

  /// Marked read-only, so that the optimiser drops the call if only the length is used.
  @usableFromInline @inline(never) @_effects(readonly)
  static func appendingMany(_ count: Int, digitsAt start: UnsafePointer<UInt8>, to value: UInt64) -> UInt64 {
    var (value, cursor, rest) = (value, start, count)
    while rest > 0 {
      let length = Swift.min(rest, 8)
      value = value &* power_of_ten(length) &+ number(of: length, digitsAt: cursor)
      (cursor, rest) = (cursor + length, rest &- length)
    }
    return value
  }

  /// Joins one to eight digits into pairs, then fours, then one number.
  @inlinable @_transparent
  static func number(of count: Int, digitsAt start: UnsafePointer<UInt8>) -> UInt64 {
    let word = UnsafeRawPointer(start).loadUnaligned(as: UInt64.self).littleEndian
    let digits = (word &<< UInt64(truncatingIfNeeded: 64 &- count &* 8)) & 0x0F0F_0F0F_0F0F_0F0F
    let pairs = ((digits &* 0xA01) &>> 8) & 0x00FF_00FF_00FF_00FF
    let fours = ((pairs &* 0x64_0001) &>> 16) & 0x0000_FFFF_0000_FFFF
    return (fours &* 0x2710_0000_0001) &>> 32
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// The number that fills `cell`, if it is one with no grouping, no padding and no exponent, as most are.
  @_transparent
  package func plainNumber(filling cell: Range<Int>, mark: UInt8 = UInt8(ascii: ".")) -> PlainNumber? {
    guard let start = baseAddress,
      let number = PlainNumber(
        at: start + cell.lowerBound, end: start + cell.upperBound, readableEnd: start + count, point: mark),
      number.length == cell.upperBound &- cell.lowerBound
    else { return nil }
    return number
  }
}
