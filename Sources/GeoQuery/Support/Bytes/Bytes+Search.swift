import CByteMasks
import LibC

extension UnsafePointer<UInt8> {
  /// The first byte from here on that `mask` marks, or `end`. `mask` tests the sixteen bytes at its argument.
  @inlinable @inline(__always)
  package func first(before end: Self, markedBy mask: (Self) -> UInt32) -> Self {
    var cursor = self
    while _fastPath(end - cursor >= 16) {
      let marks = mask(cursor)
      if _fastPath(marks != 0) { return cursor + marks.trailingZeroBitCount }
      cursor += 16
    }
    guard cursor < end else { return end }
    return cursor + Swift.min(end - cursor, cursor.withPaddedCopy(before: end, mask).trailingZeroBitCount)
  }

  /// Calls `body` with up to 64 of the bytes before `end`, and zeros after them.
  @inlinable @inline(__always)
  func withPaddedCopy<Output>(before end: Self, _ body: (Self) -> Output) -> Output {
    var copy = SIMD64<UInt8>()
    return withUnsafeMutablePointer(to: &copy) { copy in
      UnsafeMutableRawPointer(copy).copyMemory(from: self, byteCount: Swift.min(end - self, 64))
      return body(UnsafeRawPointer(copy).assumingMemoryBound(to: UInt8.self))
    }
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// The first place at or after `start` that `mask` marks, or ``count``. `mask` tests sixteen bytes.
  @inlinable @inline(__always)
  package func offset(from start: Int, markedBy mask: (UnsafePointer<UInt8>) -> UInt32) -> Int {
    guard let baseAddress else { return 0 }
    return (baseAddress + start).first(before: baseAddress + count, markedBy: mask) - baseAddress
  }

  /// The first place at or after `start` that holds `byte`.
  @inlinable @inline(__always)
  package func offset(of byte: UInt8, from start: Int = 0) -> Int? {
    guard let baseAddress, start < count, let found = memchr(baseAddress + start, Int32(byte), count &- start)
    else { return nil }
    return UnsafeRawPointer(found) - UnsafeRawPointer(baseAddress)
  }

  package func occurrences(of byte: UInt8) -> Int {
    guard let baseAddress else { return 0 }
    var (total, offset) = (0, 0)
    while case let runs = Swift.min((count &- offset) / 16, 255), runs > 0 {
      total &+= count_of_byte(baseAddress + offset, runs, byte)
      offset &+= runs &* 16
    }
    return total + self[offset...].count { $0 == byte }
  }

  /// Whether `needle`, which is not empty, occurs here.
  package func includes(_ needle: [UInt8]) -> Bool {
    var next = 0
    while let found = offset(of: needle[0], from: next) {
      if self[found...].starts(with: needle) { return true }
      next = found + 1
    }
    return false
  }

  /// The first run of bytes past ASCII at or after `start`.
  private func nonASCIIRun(from start: Int) -> Range<Int>? {
    let first = offset(from: start) { mask_of_non_ascii($0) }
    guard first < count else { return nil }
    return first..<offset(from: first) { mask_of_non_ascii($0) ^ 0xFFFF }
  }

  package var isUTF8: Bool {
    var next = 0
    while let run = nonASCIIRun(from: next) {
      var (parser, input) = (Unicode.UTF8.ForwardParser(), part(run).makeIterator())
      scalars: while true {
        switch parser.parseScalar(from: &input) {
        case .valid: continue
        case .emptyInput: break scalars
        case .error: return false
        }
      }
      next = run.upperBound
    }
    return true
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// The first place from `start` that is neither white space nor the RS that starts a record of a sequence.
  @inline(__always)
  package func skippingJSONSpace(from start: Int) -> Int {
    var offset = start
    while offset < count, self[offset] <= 0x20, (1 as UInt64) &<< self[offset] & 0x1_4000_2600 != 0 {
      offset &+= 1
    }
    return offset
  }
}
