/// A view of one value in packed form. It owns nothing: it is valid while the document or
/// ``PackedWriter`` that it came from is alive and unchanged.
///
/// A value is its ``Kind`` in one byte, then its payload. Strings, documents, arrays, binaries and patterns
/// start their payload with its length in four bytes. A document's payload is keys and values in turn; a key
/// is its length in one byte (or 255 and four bytes), then its text. The form never leaves the process.
package struct PackedValue {
  package enum Kind: UInt8, CaseIterable, Sendable {
    case string, document, array, binary, pattern
    case null, minKey, maxKey, bool, int32, int64, double, date, timestamp, objectID, decimal
  }

  /// The bytes of a sized value before its contents.
  static var headerSize: Int { 5 }
  static var longKeyMark: UInt8 { 255 }

  let start: UnsafePointer<UInt8>

  @inline(__always)
  package var kind: Kind { unsafeBitCast(start.pointee, to: Kind.self) }

  /// The length of the whole value in bytes.
  @inline(__always)
  package var size: Int {
    switch kind {
    case .string, .document, .array, .binary, .pattern: Self.headerSize &+ Int(payload(UInt32.self))
    case .null, .minKey, .maxKey: 1
    case .bool: 2
    case .int32: 5
    case .int64, .double, .date, .timestamp: 9
    case .objectID: 13
    case .decimal: 17
    }
  }

  @inline(__always)
  func payload<Number: BitwiseCopyable>(_ type: Number.Type) -> Number { (start + 1).load(type) }

  /// The whole value.
  @inline(__always)
  package var bytes: Bytes { Bytes(start: start, count: size) }

  /// What a sized value holds: for a string, its UTF-8.
  @inline(__always)
  package var contents: Bytes { Bytes(start: start + Self.headerSize, count: Int(payload(UInt32.self))) }

  @inline(__always)
  package var isContainer: Bool { kind == .document || kind == .array }

  @inline(__always)
  var isNumber: Bool { kind == .double || kind == .int32 || kind == .int64 || kind == .decimal }

  /// Any kind of number, as the nearest double.
  @inline(__always)
  package var number: Double? {
    if kind == .double { return payload(Double.self) }
    if let integer { return Double(integer) }
    return kind == .decimal ? decimal.approximation : nil
  }

  /// A 32-bit or 64-bit integer.
  @inline(__always)
  var integer: Int64? {
    kind == .int32 ? Int64(payload(Int32.self)) : kind == .int64 ? payload(Int64.self) : nil
  }

  var decimal: Decimal128 { Decimal128(bits: payload(UInt128.self)) }

  /// A pattern's payload is its options, a NUL, then its text.
  var patternParts: (source: Bytes, options: Bytes) {
    let split = contents.firstIndex(of: 0) ?? 0
    return (contents.part(split + 1..<contents.count), contents.part(0..<split))
  }

  /// Whether this is the string `literal`.
  @inline(__always)
  package func equals(literal: StaticString) -> Bool { kind == .string && contents.equals(literal: literal) }

  /// The keys and values of a document.
  @inline(__always)
  package var fields: Fields { Fields(cursor: start + Self.headerSize, end: sizedEnd) }

  /// The values of an array or of a document.
  @inline(__always)
  package var elements: Elements {
    Elements(cursor: start + Self.headerSize, end: sizedEnd, hasKeys: kind == .document)
  }

  /// The number of values directly in an array or a document.
  package var childCount: Int { elements.reduce(0) { count, _ in count &+ 1 } }

  /// The first value, if this is an array that has one.
  @inline(__always)
  package var firstElement: PackedValue? {
    kind == .array && !contents.isEmpty ? PackedValue(start: start + Self.headerSize) : nil
  }

  /// The first key, if this is a document that has one.
  var firstKey: Bytes? {
    kind == .document && !contents.isEmpty ? Self.field(at: start + Self.headerSize).key : nil
  }

  /// The key and the value, if this is a document of exactly one field.
  @inline(__always)
  var onlyField: (key: Bytes, value: PackedValue)? {
    guard kind == .document else { return nil }
    var fields = fields
    return if let field = fields.next(), fields.next() == nil { field } else { nil }
  }

  @inline(__always)
  private var sizedEnd: UnsafePointer<UInt8> { start + Self.headerSize + Int(payload(UInt32.self)) }

  /// The first value under `key`, if this is a document that has one.
  @inline(__always)
  package subscript(key: StaticString) -> PackedValue? { self[bytes: key.bytes] }

  subscript(bytes key: Bytes) -> PackedValue? {
    guard kind == .document else { return nil }
    for field in fields where field.key.equals(key) { return field.value }
    return nil
  }

  /// Whether it has more than `levels` of documents and arrays, this one included.
  package func isDeeper(than levels: Int) -> Bool {
    guard isContainer, size > levels * Self.headerSize else { return false }
    return levels <= 0 || elements.contains { $0.isDeeper(than: levels - 1) }
  }

  package struct Fields: Sequence, IteratorProtocol {
    var cursor: UnsafePointer<UInt8>
    let end: UnsafePointer<UInt8>

    @inline(__always)
    package mutating func next() -> (key: Bytes, value: PackedValue)? {
      guard cursor < end else { return nil }
      let (key, value) = PackedValue.field(at: cursor)
      cursor = value.start + value.size
      return (key, value)
    }
  }

  package struct Elements: Sequence, IteratorProtocol {
    var cursor: UnsafePointer<UInt8>
    let end: UnsafePointer<UInt8>
    let hasKeys: Bool

    @inline(__always)
    package mutating func next() -> PackedValue? {
      guard cursor < end else { return nil }
      let value = hasKeys ? PackedValue.field(at: cursor).value : PackedValue(start: cursor)
      cursor = value.start + value.size
      return value
    }
  }

  @inline(__always)
  static func field(at cursor: UnsafePointer<UInt8>) -> (key: Bytes, value: PackedValue) {
    var (text, length) = (cursor + 1, Int(cursor.pointee))
    if _slowPath(cursor.pointee == longKeyMark) { (text, length) = (cursor + 5, Int(text.load(UInt32.self))) }
    return (Bytes(start: text, count: length), PackedValue(start: text + length))
  }
}
