/// A run of bytes that something else owns.
@usableFromInline package typealias Bytes = UnsafeBufferPointer<UInt8>

/// Growable bytes at a stable address, without the uniqueness and bounds checks of `Array`.
///
/// At least ``slack`` readable bytes follow the contents, so a short run can be loaded as one word.
package struct ByteBuffer: ~Copyable {
  static var slack: Int { 16 }

  private(set) var base: UnsafeMutablePointer<UInt8>
  package private(set) var count = 0
  private var capacity: Int

  package init(capacity: Int = 240) {
    self.capacity = capacity
    base = .allocate(capacity: capacity + Self.slack)
  }

  /// A buffer of whole large pages, where the system has those.
  init(largePages count: Int) {
    capacity = count << 21 - Self.slack
    base = UnsafeMutableRawPointer.allocate(byteCount: count << 21, alignment: 1 << 21)
      .bindMemory(to: UInt8.self, capacity: count << 21)
    askForLargePages(at: base, byteCount: count << 21)
  }

  /// How many more bytes it takes before its address changes.
  var room: Int { capacity - count }

  deinit { base.deallocate() }

  /// The contents, valid until the next change.
  package var bytes: Bytes { Bytes(start: base, count: count) }

  /// The contents as text.
  package var string: String { String(decoding: bytes, as: UTF8.self) }

  /// Drops everything after the first `count` bytes.
  package mutating func truncate(to count: Int) {
    precondition(count <= self.count)
    self.count = count
  }

  /// Lengthens the buffer by `length` bytes, which the caller fills in.
  @inline(__always)
  mutating func extend(by length: Int) -> UnsafeMutablePointer<UInt8> {
    if _slowPath(capacity &- count < length) { grow(by: length) }
    defer { count &+= length }
    return base + count
  }

  @inline(never)
  private mutating func grow(by length: Int) {
    capacity = max(capacity * 2, count + length)
    let larger = UnsafeMutablePointer<UInt8>.allocate(capacity: capacity + Self.slack)
    larger.update(from: base, count: count)
    base.deallocate()
    base = larger
  }

  @inline(__always)
  package mutating func append(_ byte: UInt8) { extend(by: 1).pointee = byte }

  @inline(__always)
  package mutating func append(_ bytes: Bytes) {
    guard let source = bytes.baseAddress else { return }
    copyBytes(from: source, to: extend(by: bytes.count), count: bytes.count)
  }

  @inline(__always)
  package mutating func append(literal: StaticString) { append(literal.bytes) }

  package mutating func append(_ text: String) { text.withBytes { append($0) } }

  /// Appends the number's bytes in the machine's order.
  @inline(__always)
  mutating func append<Number: BitwiseCopyable>(raw number: Number) {
    UnsafeMutableRawPointer(extend(by: MemoryLayout<Number>.size)).storeBytes(of: number, as: Number.self)
  }
}

/// `memcpy`, with the short runs that keys and words make done in line.
@inline(__always)
private func copyBytes(from source: UnsafePointer<UInt8>, to target: UnsafeMutablePointer<UInt8>, count: Int)
{
  func copyEnds<Word: BitwiseCopyable>(_: Word.Type) {
    let tail = count &- MemoryLayout<Word>.size
    UnsafeMutableRawPointer(target).storeBytes(of: source.load(Word.self), as: Word.self)
    UnsafeMutableRawPointer(target + tail).storeBytes(of: (source + tail).load(Word.self), as: Word.self)
  }
  if count > 16 {
    UnsafeMutableRawPointer(target).copyMemory(from: source, byteCount: count)
  } else if count >= 8 {
    copyEnds(UInt64.self)
  } else if count >= 4 {
    copyEnds(UInt32.self)
  } else if count > 0 {
    target[0] = source[0]
    target[count >> 1] = source[count >> 1]
    target[count &- 1] = source[count &- 1]
  }
}
