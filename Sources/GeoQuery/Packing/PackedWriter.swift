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

  /// The document that was written first.
  package consuming func finish() -> Document { Document(DocumentStorage(self), offset: 0) }

  /// The documents that start at `offsets`. They share one allocation.
  package consuming func finish(documentsAt offsets: [Int], origin: DocumentOrigin? = nil) -> [Document] {
    let storage = DocumentStorage(self, origin: origin)
    return offsets.map { Document(storage, offset: $0) }
  }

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

  /// `value` must not point into this writer.
  package mutating func append(packed value: PackedValue) { buffer.append(value.bytes) }

  @inline(__always)
  mutating func append(_ kind: PackedValue.Kind, _ payload: some BitwiseCopyable) {
    buffer.append(kind.rawValue)
    buffer.append(raw: payload)
  }

  package mutating func append(_ value: Value) {
    switch value {
    case .null: buffer.append(PackedValue.Kind.null.rawValue)
    case .minKey: buffer.append(PackedValue.Kind.minKey.rawValue)
    case .maxKey: buffer.append(PackedValue.Kind.maxKey.rawValue)
    case .bool(let flag): append(.bool, flag)
    case .int32(let number): append(.int32, number)
    case .int64(let number): append(.int64, number)
    case .double(let number): append(.double, number)
    case .decimal(let number): append(.decimal, number.bits)
    case .date(let milliseconds): append(.date, milliseconds)
    case .timestamp(let seconds, let increment): append(.timestamp, UInt64(seconds) << 32 | UInt64(increment))
    case .string(let text): text.withBytes { append(string: $0) }
    case .document(let document): document.withPacked { append(packed: $0) }
    case .array(let elements):
      let mark = begin(.array)
      for element in elements { append(element) }
      end(mark)
    case .objectID(let id):
      append(.objectID, id.high.bigEndian)
      buffer.append(raw: id.low.bigEndian)
    case .binary(let bytes, let subtype):
      let mark = begin(.binary)
      buffer.append(subtype)
      bytes.withUnsafeBufferPointer { buffer.append($0) }
      end(mark)
    case .regularExpression(let pattern, let options):
      let mark = begin(.pattern)
      buffer.append(String(String.UnicodeScalarView(options.unicodeScalars.filter { $0 != "\0" }.sorted())))
      buffer.append(0)
      buffer.append(pattern)
      end(mark)
    }
  }
}

/// Owns the bytes of one or many documents. It changes only while uniquely referenced.
final class DocumentStorage: @unchecked Sendable {
  @exclusivity(unchecked) var writer: PackedWriter

  let origin: DocumentOrigin?

  init(_ writer: consuming PackedWriter, origin: DocumentOrigin? = nil) {
    self.writer = writer
    self.origin = origin
  }
}
