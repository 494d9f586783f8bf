/// Reads BSON, as a MongoDB server sends it and `mongodump` saves it.
///
/// The deprecated types become the objects that Extended JSON spells them with, such as `{$code: "…"}`.
package struct BSONReader {
  private var rest: Slice<Bytes>

  /// A little more than the 180 levels that MongoDB stores.
  private static var maxDepth: Int { 210 }
  private static var malformed: QueryError { QueryError(.invalidData, "the BSON document is malformed") }

  /// - Throws: `invalid-data`, also for text that is not UTF-8.
  package static func document(from bytes: Bytes) throws(QueryError) -> Document {
    var writer = PackedWriter(capacity: bytes.count + 16)
    try read(bytes, into: &writer)
    return writer.finish()
  }

  /// Appends the document. After an error the writer holds a part of it, so rewind it.
  package static func read(_ bytes: Bytes, into writer: inout PackedWriter) throws(QueryError) {
    var reader = BSONReader(rest: bytes[...])
    try reader.container(.document, depth: 1, into: &writer)
    guard reader.rest.isEmpty else { throw malformed }
  }

  private mutating func container(
    _ kind: PackedValue.Kind, depth: Int, into writer: inout PackedWriter
  ) throws(QueryError) {
    let end = try rest.startIndex &+ Int(integer(Int32.self))
    guard depth <= Self.maxDepth else { throw Self.malformed }
    let mark = writer.begin(kind)
    while let type = try nextType() {
      let key = try terminated()
      if kind == .document { writer.key(bytes: key) }
      switch type {
      case .document: try container(.document, depth: depth + 1, into: &writer)
      case .array: try container(.array, depth: depth + 1, into: &writer)
      case .codeWithScope: try codeWithScope(depth: depth + 1, into: &writer)
      default: try scalar(type, into: &writer)
      }
    }
    writer.end(mark)
    guard rest.startIndex == end else { throw Self.malformed }
  }

  private mutating func codeWithScope(depth: Int, into writer: inout PackedWriter) throws(QueryError) {
    _ = try integer(Int32.self)
    let mark = writer.begin(.document)
    writer.key("$code")
    writer.append(string: try string())
    writer.key("$scope")
    try container(.document, depth: depth + 1, into: &writer)
    writer.end(mark)
  }

  private mutating func scalar(_ type: BSONType, into writer: inout PackedWriter) throws(QueryError) {
    switch type {
    case .string: writer.append(string: try string())
    case .double: writer.append(double: Double(bitPattern: try integer(UInt64.self)))
    case .int32: writer.append(Value.int32(try integer(Int32.self)))
    case .int64: writer.append(Value.int64(try integer(Int64.self)))
    case .decimal: writer.append(Value.decimal(Decimal128(bits: try integer(UInt128.self))))
    case .bool: writer.append(Value.bool(try integer(UInt8.self) != 0))
    case .date: writer.append(Value.date(milliseconds: try integer(Int64.self)))
    case .null: writer.append(Value.null)
    case .minKey: writer.append(Value.minKey)
    case .maxKey: writer.append(Value.maxKey)
    case .objectID: writer.append(try objectID())
    case .binary: writer.append(try binary())
    case .timestamp:
      let increment = try integer(UInt32.self)
      writer.append(Value.timestamp(seconds: try integer(UInt32.self), increment: increment))
    case .pattern:
      writer.append(try Value.regularExpression(pattern: terminated().string, options: terminated().string))
    case .undefined: writer.append(["$undefined": true] as Value)
    case .code: writer.append(["$code": .string(try string().string)] as Value)
    case .symbol: writer.append(["$symbol": .string(try string().string)] as Value)
    case .pointer:
      writer.append(try ["$dbPointer": ["$ref": .string(string().string), "$id": objectID()]] as Value)
    case .document, .array, .codeWithScope: preconditionFailure("containers are read by the caller")
    }
  }

  private mutating func objectID() throws(QueryError) -> Value {
    try .objectID(ObjectID(high: integer(UInt32.self).byteSwapped, low: integer(UInt64.self).byteSwapped))
  }

  private mutating func binary() throws(QueryError) -> Value {
    let (length, subtype) = try (integer(Int32.self), integer(UInt8.self))
    let data = try take(Int(length))
    return .binary(Array(data.dropFirst(subtype == BSONType.oldBinarySubtype ? 4 : 0)), subtype: subtype)
  }

  /// `nil` at the end of a container.
  private mutating func nextType() throws(QueryError) -> BSONType? {
    let byte = try integer(UInt8.self)
    guard byte != 0 else { return nil }
    guard let type = BSONType(rawValue: byte) else { throw Self.malformed }
    return type
  }

  private mutating func string() throws(QueryError) -> Bytes {
    try text(length: Int(integer(Int32.self)) &- 1)
  }

  private mutating func terminated() throws(QueryError) -> Bytes {
    try text(length: rest.prefix { $0 != 0 }.count)
  }

  private mutating func text(length: Int) throws(QueryError) -> Bytes {
    let text = try take(length)
    guard try integer(UInt8.self) == 0 else { throw Self.malformed }
    guard text.allSatisfy({ $0 < 0x80 }) || String(validating: text, as: UTF8.self) != nil else {
      throw QueryError(.invalidData, "the BSON document holds text that is not UTF-8: \(text.string.quoted)")
    }
    return text
  }

  private mutating func integer<Number: FixedWidthInteger & BitwiseCopyable>(_: Number.Type)
    throws(QueryError) -> Number
  {
    Number(
      littleEndian: UnsafeRawBufferPointer(try take(MemoryLayout<Number>.size)).loadUnaligned(as: Number.self)
    )
  }

  private mutating func take(_ count: Int) throws(QueryError) -> Bytes {
    guard count >= 0, count <= rest.count else { throw Self.malformed }
    defer { rest = rest.dropFirst(count) }
    return Bytes(rebasing: rest.prefix(count))
  }
}
