/// An IEEE 754 decimal of up to 34 digits, which Extended JSON writes as `$numberDecimal`.
///
/// It can be stored, compared in queries and printed. It has no arithmetic.
public struct Decimal128: Hashable, Sendable, LosslessStringConvertible {
  private static let maxDigits = 34
  private static let exponents = -6176...6111

  // Two words, because `UInt128` would raise the alignment of `Value`.
  private let high: UInt64
  private let low: UInt64

  /// The number in BSON's encoding.
  package var bits: UInt128 { UInt128(high) << 64 | UInt128(low) }

  package init(bits: UInt128) {
    high = UInt64(bits >> 64)
    low = UInt64(truncatingIfNeeded: bits)
  }

  private init(isNegative: Bool, coefficient: UInt128, exponent: Int) {
    let biased = UInt128(exponent - Self.exponents.lowerBound)
    self.init(bits: (isNegative ? 1 << 127 : 0) | biased << 113 | coefficient)
  }

  init(_ integer: Int64) {
    self.init(isNegative: integer < 0, coefficient: UInt128(integer.magnitude), exponent: 0)
  }

  private static let nan = Decimal128(bits: 0x1F << 122)

  /// Reads text such as `1.50`, `-2E+9`, `NaN` or `Infinity`. Fails if digits would be lost.
  public init?(_ text: String) {
    let isNegative = text.hasPrefix("-")
    let unsigned = (isNegative || text.hasPrefix("+") ? String(text.dropFirst()) : text).lowercased()
    if unsigned == "nan" {
      self = .nan
    } else if unsigned == "inf" || unsigned == "infinity" {
      self.init(bits: (isNegative ? 1 << 127 : 0) | 0x1E << 122)
    } else {
      guard let (coefficient, exponent) = Self.parts(of: unsigned) else { return nil }
      self.init(isNegative: isNegative, coefficient: coefficient, exponent: exponent)
    }
  }

  private static func parts(of text: String) -> (coefficient: UInt128, exponent: Int)? {
    let halves = text.utf8.split(separator: UInt8(ascii: "e"), maxSplits: 1, omittingEmptySubsequences: false)
    let sides = halves[0].split(separator: UInt8(ascii: "."), maxSplits: 1, omittingEmptySubsequences: false)
    let written = sides.flatMap { $0 }
    guard !written.isEmpty, written.allSatisfy(\.isDigit),
      let stated = halves.count == 2 ? Int32(Substring(halves[1])) : 0
    else { return nil }
    var exponent = Int(stated) - (sides.count == 2 ? sides[1].count : 0)
    var digits = Array(written.drop { $0 == UInt8(ascii: "0") })
    if digits.isEmpty { return (0, min(max(exponent, exponents.lowerBound), exponents.upperBound)) }
    while digits.count > maxDigits || exponent < exponents.lowerBound, digits.last == UInt8(ascii: "0") {
      digits.removeLast()
      exponent += 1
    }
    while exponent > exponents.upperBound, digits.count < maxDigits {
      digits.append(UInt8(ascii: "0"))
      exponent -= 1
    }
    guard digits.count <= maxDigits, exponents.contains(exponent) else { return nil }
    return (digits.reduce(0) { $0 * 10 + UInt128($1 - 48) }, exponent)
  }

  var isNaN: Bool { high >> 58 & 0x1F == 0x1F }
  private var isInfinite: Bool { high >> 58 & 0x1F == 0x1E }
  private var isNegative: Bool { high >> 63 == 1 }
  private var isCanonical: Bool { high >> 61 & 3 != 3 }
  private var coefficient: UInt128 { isCanonical ? bits & (1 << 113 - 1) : 0 }
  private var exponent: Int { Int(high >> (isCanonical ? 49 : 47) & 0x3FFF) + Self.exponents.lowerBound }

  /// The nearest double.
  var approximation: Double { Double(description) ?? .nan }

  /// The whole part, if it fits 64 bits.
  var truncated: Int64? {
    guard !isNaN, !isInfinite else { return nil }
    let digits = String(coefficient)
    let whole =
      exponent < 0 ? String(digits.dropLast(-exponent)) : digits + String(repeating: "0", count: exponent)
    return Int64((isNegative ? "-0" : "0") + whole)
  }

  /// Negative, zero or positive by value, with NaN lowest.
  func order(to other: Decimal128) -> Int {
    if isNaN || other.isNaN { return (isNaN ? 0 : 1) - (other.isNaN ? 0 : 1) }
    guard sign == other.sign, sign != 0 else { return sign - other.sign }
    if isInfinite || other.isInfinite { return sign * ((isInfinite ? 1 : 0) - (other.isInfinite ? 1 : 0)) }
    return normalized == other.normalized ? 0 : normalized < other.normalized ? -sign : sign
  }

  /// Negative, zero or positive by exact value, with NaN lowest. No decimal equals the double nearest to 0.1.
  func order(to double: Double) -> Int {
    let order = order(to: Self.leadingDigits(of: double, written: Self.maxDigits).0)
    guard order == 0 else { return order }
    // A double has at most 767 significant digits.
    let (truncated, isInexact) = Self.leadingDigits(of: double, written: 767)
    return !isInexact ? 0 : self.order(to: truncated) == 0 ? -sign : sign
  }

  /// The first 34 of the `count` digits that `double` rounds to, and whether any other is not 0.
  private static func leadingDigits(of double: Double, written count: Int) -> (Decimal128, isInexact: Bool) {
    guard double.isFinite else { return (Decimal128(double.description) ?? .nan, false) }
    let halves = Array(abs(double).printed("%.\(count - 1)e").utf8).split(separator: UInt8(ascii: "e"))
    let digits = halves[0].filter(\.isDigit)
    let exponent = Int(String(decoding: halves[1], as: UTF8.self)) ?? 0
    let leading = Decimal128(
      isNegative: double < 0, coefficient: digits.prefix(maxDigits).reduce(0) { $0 * 10 + UInt128($1 - 48) },
      exponent: exponent - (maxDigits - 1))
    return (leading, digits.dropFirst(maxDigits).contains { $0 != UInt8(ascii: "0") })
  }

  private var sign: Int { !isInfinite && coefficient == 0 ? 0 : isNegative ? -1 : 1 }

  /// A non-zero magnitude with exactly 34 digits.
  private var normalized: (exponent: Int, coefficient: UInt128) {
    var (exponent, coefficient) = (exponent, coefficient)
    while coefficient < 1_000_000_000_000_000_000_000_000_000_000_000 {
      (exponent, coefficient) = (exponent - 1, coefficient * 10)
    }
    return (exponent, coefficient)
  }

  /// The number as MongoDB prints it, trailing zeros included.
  public var description: String {
    let sign = isNegative ? "-" : ""
    if isNaN { return "NaN" }
    if isInfinite { return sign + "Infinity" }
    let digits = String(coefficient)
    let scientific = exponent + digits.count - 1
    if exponent > 0 || scientific < -6 {
      let fraction = digits.count > 1 ? "." + digits.dropFirst() : ""
      return "\(sign)\(digits.prefix(1))\(fraction)E\(scientific < 0 ? "" : "+")\(scientific)"
    }
    let padded = digits.zeroPadded(to: 1 - exponent)
    return exponent == 0 ? sign + digits : "\(sign)\(padded.dropLast(-exponent)).\(padded.suffix(-exponent))"
  }
}
