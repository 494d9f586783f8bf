/// Builds values in the form that ``PackedValue`` reads. In a document, write a key and then its value.
package struct PackedWriter: ~Copyable {
  var buffer: ByteBuffer

  package init(capacity: Int = 240) { buffer = ByteBuffer(capacity: capacity) }

  /// Where the next value will start.
  package var offset: Int { buffer.count }

  /// The finished value that starts at `offset`, valid until the next change.
  package func value(at offset: Int) -> PackedValue { PackedValue(start: buffer.base + offset) }

  /// Forgets everything from `offset` on.
  package mutating func rewind(to offset: Int) { buffer.truncate(to: offset) }

  /// Opens a value that has a length, and returns what ``end(_:)`` needs to close it.
  @inline(__always)
  package mutating func begin(_ kind: PackedValue.Kind) -> Int {
    let mark = buffer.count
    buffer.extend(by: PackedValue.headerSize).pointee = kind.rawValue
    return mark
  }

  @inline(__always)
  package mutating func end(_ mark: Int) {
    let length = UInt32(buffer.count &- mark &- PackedValue.headerSize)
    UnsafeMutableRawPointer(buffer.base + mark + 1).storeBytes(of: length, as: UInt32.self)
  }

  @inline(__always)
  package mutating func key(bytes: Bytes) {
    if _fastPath(bytes.count < PackedValue.longKeyMark) {
      buffer.append(UInt8(truncatingIfNeeded: bytes.count))
    } else {
      buffer.append(PackedValue.longKeyMark)
      buffer.append(raw: UInt32(bytes.count))
    }
    buffer.append(bytes)
  }

  package mutating func key(_ literal: StaticString) { key(bytes: literal.bytes) }

  package mutating func key(text: String) { text.withBytes { key(bytes: $0) } }

  /// `utf8` must be valid.
  @inline(__always)
  package mutating func append(string utf8: Bytes) {
    append(.string, UInt32(utf8.count))
    buffer.append(utf8)
  }

  @inline(__always)
  package mutating func append(double: Double) { append(.double, double) }

  /// Writes 32 bits where they are enough, as JSON readers do.
  @inline(__always)
  package mutating func append(integer: Int64) {
    if let narrow = Int32(exactly: integer) { append(.int32, narrow) } else { append(.int64, integer) }
  }

  /// Appends the pair `[longitude, latitude]`.
  @inline(__always)
  package mutating func append(longitude: Double, latitude: Double) {
    let pair = begin(.array)
    append(double: longitude)
    append(double: latitude)
    end(pair)
  }

  /// `value` must not point into this writer.
  package mutating func append(packed value: PackedValue) { buffer.append(value.bytes) }

  @inline(__always)
  mutating func append(_ kind: PackedValue.Kind, _ payload: some BitwiseCopyable) {
    buffer.append(kind.rawValue)
    buffer.append(raw: payload)
  }
}
