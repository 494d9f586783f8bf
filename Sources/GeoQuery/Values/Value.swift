/// Anything that a MongoDB document can hold.
///
///     let place: Value = ["name": "Meetup", "stars": 4, "_geoloc": [-71.127, 42.313]]
///
/// `==` is exact: the types must agree, so `5` differs from `5.0`, and text is compared by its bytes.
/// Queries follow MongoDB's rules instead.
///
/// A value that is nested more than 100 levels deep is a `limit` error in any query or collection. Read back out
/// of a ``Document``, arrays in arrays end at level 256.
public enum Value: Sendable {
  /// An explicit null. A missing field is `nil`.
  case null
  /// True or false.
  case bool(Bool)
  /// A 32-bit integer, which is what a small whole number in JSON becomes.
  case int32(Int32)
  /// A 64-bit integer.
  case int64(Int64)
  /// A binary floating-point number.
  case double(Double)
  /// A decimal floating-point number.
  case decimal(Decimal128)
  /// Text.
  case string(String)
  /// An embedded document.
  case document(Document)
  /// A list.
  case array([Value])
  /// An instant, counted from 1970-01-01T00:00:00Z.
  case date(milliseconds: Int64)
  /// MongoDB's twelve-byte identifier.
  case objectID(ObjectID)
  /// Bytes, with their BSON subtype.
  case binary([UInt8], subtype: UInt8 = 0)
  /// A regular expression held as a value.
  indirect case regularExpression(pattern: String, options: String = "")
  /// MongoDB's internal clock value.
  case timestamp(seconds: UInt32, increment: UInt32)
  /// The value that sorts before all others.
  case minKey
  /// The value that sorts after all others.
  case maxKey
}

extension Value: Hashable {
  /// Whether the two have the same type and the same contents, byte for byte.
  public static func == (a: Value, b: Value) -> Bool {
    a.withPacked { mine in b.withPacked { mine.bytes.equals($0.bytes) } }
  }

  /// Hashes the type and the contents.
  public func hash(into hasher: inout Hasher) {
    withPacked { hasher.combine(bytes: UnsafeRawBufferPointer($0.bytes)) }
  }
}

extension Value {
  /// Calls `body` with this value in packed form.
  package func withPacked<Output, Failure>(
    _ body: (PackedValue) throws(Failure) -> Output
  ) throws(Failure) -> Output {
    if case .document(let document) = self { return try document.withPacked(body) }
    var writer = PackedWriter()
    writer.append(self)
    let output = try body(writer.value(at: 0))
    _ = consume writer
    return output
  }

  /// Negative, zero or positive as this value sorts before, with or after `other` in MongoDB.
  package func order(to other: Value) -> Int {
    switch (self, other) {
    case (.int32(let a), .int32(let b)): compare(a, b)
    case (.double(let a), .double(let b)) where !a.isNaN && !b.isNaN: compare(a, b)
    case (.string(let a), .string(let b)): a.withBytes { mine in b.withBytes { mine.order(to: $0) } }
    default: withPacked { mine in other.withPacked { mine.order(to: $0) } }
    }
  }

  /// Copies a packed value out. Documents inside it share `owner`, if that owns the bytes.
  init(_ packed: PackedValue, in owner: DocumentStorage?) {
    switch packed.kind {
    case .null: self = .null
    case .minKey: self = .minKey
    case .maxKey: self = .maxKey
    case .bool: self = .bool(packed.payload(Bool.self))
    case .int32: self = .int32(packed.payload(Int32.self))
    case .int64: self = .int64(packed.payload(Int64.self))
    case .double: self = .double(packed.payload(Double.self))
    case .decimal: self = .decimal(packed.decimal)
    case .date: self = .date(milliseconds: packed.payload(Int64.self))
    case .string: self = .string(packed.contents.string)
    case .document: self = .document(owner.map { Document($0, packed) } ?? Document(copying: packed))
    case .array: self = .array(Self.elements(of: packed, in: owner))
    case .binary: self = .binary(Array(packed.contents.dropFirst()), subtype: packed.contents[0])
    case .objectID:
      let low = (packed.start + 5).load(UInt64.self).bigEndian
      self = .objectID(ObjectID(high: packed.payload(UInt32.self).bigEndian, low: low))
    case .timestamp:
      let bits = packed.payload(UInt64.self)
      self = .timestamp(seconds: UInt32(bits >> 32), increment: UInt32(truncatingIfNeeded: bits))
    case .pattern:
      let (source, options) = packed.patternParts
      self = .regularExpression(pattern: source.string, options: options.string)
    }
  }

  /// Arrays that were built by hand may be nested to any depth, and Swift frees them by recursion. So those
  /// past level 256, which every query and collection refuses anyway, come back empty.
  private static func elements(of array: PackedValue, in owner: DocumentStorage?) -> [Value] {
    var outer: [(values: [Value], rest: PackedValue.Elements)] = []
    var current = (values: [Value](), rest: array.elements)
    while true {
      if let element = current.rest.next() {
        if element.kind == .array, outer.count >= 255 {
          current.values.append([])
        } else if element.kind == .array {
          outer.append(exchange(&current, with: ([], element.elements)))
        } else {
          current.values.append(Value(element, in: owner))
        }
      } else if let parent = outer.popLast() {
        let finished = exchange(&current, with: parent).values
        current.values.append(.array(finished))
      } else {
        return current.values
      }
    }
  }

  /// Copies a packed value out.
  package init(copying packed: PackedValue) { self.init(packed, in: nil) }
}
