/// MongoDB's twelve-byte identifier.
public struct ObjectID: Hashable, Sendable, LosslessStringConvertible {
  package let high: UInt32
  package let low: UInt64

  package init(high: UInt32, low: UInt64) {
    self.high = high
    self.low = low
  }

  /// Creates an identifier from 24 hexadecimal digits.
  public init?(_ hex: String) {
    guard hex.utf8.count == 24 else { return nil }
    var bits: UInt128 = 0
    for byte in hex.utf8 {
      guard let digit = byte.hexValue else { return nil }
      bits = bits << 4 | UInt128(digit)
    }
    self.init(high: UInt32(bits >> 64), low: UInt64(truncatingIfNeeded: bits))
  }

  /// The 24 hexadecimal digits, in lower case.
  public var description: String {
    String(high, radix: 16).zeroPadded(to: 8) + String(low, radix: 16).zeroPadded(to: 16)
  }
}

extension String {
  package func zeroPadded(to width: Int) -> String {
    String(repeating: "0", count: Swift.max(0, width - utf8.count)) + self
  }
}
