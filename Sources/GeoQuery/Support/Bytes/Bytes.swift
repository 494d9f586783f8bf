import LibC

extension UInt8 {
  /// Lets a `switch` over a byte name its cases as characters.
  @inlinable @inline(__always)
  package static func ~= (pattern: Unicode.Scalar, byte: UInt8) -> Bool { pattern.value == UInt32(byte) }

  @inlinable @inline(__always)
  package var isDigit: Bool { self &- 48 < 10 }

  /// The value of a hexadecimal digit.
  package var hexValue: UInt8? {
    if isDigit { return self - 48 }
    return (self | 0x20) &- 97 < 6 ? (self | 0x20) - 87 : nil
  }
}

extension UnsafePointer<UInt8> {
  @inline(__always)
  func load<Word: BitwiseCopyable>(_ type: Word.Type) -> Word {
    UnsafeRawPointer(self).loadUnaligned(as: type)
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Negative, zero or positive as these bytes sort before, with or after `other`.
  func order(to other: Bytes) -> Int {
    guard let mine = baseAddress, let theirs = other.baseAddress else { return count - other.count }
    let difference = memcmp(mine, theirs, Swift.min(count, other.count))
    return difference != 0 ? Int(difference) : count - other.count
  }

  @inline(__always)
  package func equals(_ other: Bytes) -> Bool {
    // Most keys are so short that a call of `memcmp` would cost more than the comparing.
    count == other.count
      && (count <= 4 ? indices.allSatisfy { self[$0] == other[$0] } : order(to: other) == 0)
  }

  /// Whether these are the bytes of `literal`.
  @inline(__always)
  package func equals(literal: StaticString) -> Bool {
    guard count == literal.utf8CodeUnitCount, let baseAddress else { return false }
    return memcmp(baseAddress, literal.utf8Start, literal.utf8CodeUnitCount) == 0
  }

  /// Lets a `switch` over a key name its cases as text.
  @inline(__always)
  package static func ~= (pattern: StaticString, bytes: Bytes) -> Bool { bytes.equals(literal: pattern) }

  @inlinable @inline(__always)
  package func part(_ range: Range<Int>) -> Self { Self(rebasing: self[range]) }

  /// The bytes as text.
  package var string: String { String(decoding: self, as: UTF8.self) }
}

extension StaticString {
  @inline(__always)
  package var bytes: Bytes { Bytes(start: utf8Start, count: utf8CodeUnitCount) }
}

extension String {
  /// Calls `body` with the text's UTF-8.
  @inlinable @inline(__always)
  package func withBytes<Output, Failure>(_ body: (Bytes) throws(Failure) -> Output) throws(Failure) -> Output
  {
    var text = self
    return try text.withUTF8 { bytes in Result { () throws(Failure) in try body(bytes) } }.get()
  }

  /// Equality as MongoDB has it. `==` would also equate composed and decomposed accents.
  package func isBytewiseEqual(to other: String) -> Bool {
    withBytes { mine in other.withBytes { mine.equals($0) } }
  }
}
