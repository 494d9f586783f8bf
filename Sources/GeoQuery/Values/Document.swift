/// Keys and values in order, as MongoDB stores them.
///
///     var place: Document = ["_id": 1, "name": "Meetup"]
///     place["stars"] = 4
///
/// A document is one compact run of bytes, so copying it is cheap and finding a key takes a pass over its
/// fields. Keys are compared by their UTF-8. If a key is repeated, both fields are kept and look-ups find the
/// first.
public struct Document: @unchecked Sendable {
  private var storage: DocumentStorage

  /// The packed form, valid while this document is alive and unchanged. ``withPacked(_:)`` ensures that.
  package private(set) var packed: PackedValue

  init(_ storage: DocumentStorage, _ packed: PackedValue) {
    self.storage = storage
    self.packed = packed
  }

  init(_ storage: DocumentStorage, offset: Int) { self.init(storage, storage.writer.value(at: offset)) }

  /// Copies a packed document into storage of its own.
  package init(copying packed: PackedValue) {
    var writer = PackedWriter(capacity: packed.size)
    writer.append(packed: packed)
    self = writer.finish()
  }

  /// Creates an empty document.
  public init() { self = Self.empty }

  private static let empty = Document(EmptyCollection())

  /// Creates a document from keys and values, in their order.
  public init(_ fields: some Sequence<(String, Value)>) {
    var writer = PackedWriter()
    let mark = writer.begin(.document)
    for (key, value) in fields {
      writer.key(text: key)
      writer.append(value)
    }
    writer.end(mark)
    self = writer.finish()
  }

  /// Calls `body` with the packed form.
  @inline(__always)
  package func withPacked<Output, Failure>(
    _ body: (PackedValue) throws(Failure) -> Output
  ) throws(Failure) -> Output {
    defer { withExtendedLifetime(storage) {} }
    return try body(packed)
  }

  /// The value of `part`, which must lie inside this document. Embedded documents are shared, not copied.
  package func value(of part: PackedValue) -> Value { Value(part, in: storage) }

  var isTooDeep: Bool { !storage.isKnownShallow && withPacked { $0.isDeeper(than: Limits.maxDepth) } }

  func requireShallow() throws(QueryError) {
    if isTooDeep { throw Limits.tooDeep("a document") }
  }

  /// Whether there are no fields.
  public var isEmpty: Bool { withPacked { $0.contents.isEmpty } }

  /// The number of fields.
  public var count: Int { withPacked(\.childCount) }

  /// The keys, in order.
  public var keys: [String] { withPacked { $0.fields.map(\.key.string) } }

  /// The value under `key`. A new key goes at the end, and `nil` removes the field.
  public subscript(key: String) -> Value? {
    get { withPacked { fields in key.withBytes { fields[bytes: $0] }.map(value(of:)) } }
    set {
      let exists = withPacked { fields in key.withBytes { fields[bytes: $0] != nil } }
      if exists {
        self = replacing(key, with: newValue)
      } else if let newValue {
        append(key, newValue)
      }
    }
  }

  /// Becomes a copy of `other` with room for a further field, in its present storage if nothing else shares that.
  mutating func assign(copying other: Document) {
    if !isKnownUniquelyReferenced(&storage) {
      storage = DocumentStorage(PackedWriter(capacity: other.packed.size + 128))
    }
    storage.isKnownShallow = other.storage.isKnownShallow
    storage.writer.rewind(to: 0)
    other.withPacked { storage.writer.append(packed: $0) }
    packed = storage.writer.value(at: 0)
  }

  /// Adds a field at the end without looking for its key, in amortised constant time.
  package mutating func append(_ key: String, _ value: Value) {
    key.withBytes { append(key: $0) { $0.append(value) } }
  }

  @inline(__always)
  mutating func append(key: Bytes, writeValue: (inout PackedWriter) -> Void) {
    let isWholeStorage = packed.size == storage.writer.offset
    if !isKnownUniquelyReferenced(&storage) || !isWholeStorage { assign(copying: self) }
    storage.isKnownShallow = false
    storage.writer.key(bytes: key)
    writeValue(&storage.writer)
    storage.writer.end(0)
    packed = storage.writer.value(at: 0)
  }

  private func replacing(_ key: String, with replacement: Value?) -> Document {
    var writer = PackedWriter(capacity: packed.size)
    var replacement = replacement
    let mark = writer.begin(.document)
    withPacked { document in
      for field in document.fields {
        if !key.withBytes(field.key.equals) {
          writer.key(bytes: field.key)
          writer.append(packed: field.value)
        } else if let value = replacement.take() {
          writer.key(bytes: field.key)
          writer.append(value)
        }
      }
    }
    writer.end(mark)
    return writer.finish()
  }
}

extension Document: Sequence {
  /// Yields the fields of a document in order.
  public struct Iterator: IteratorProtocol {
    let document: Document
    var fields: PackedValue.Fields

    /// Returns the next field.
    public mutating func next() -> (key: String, value: Value)? {
      fields.next().map { ($0.key.string, document.value(of: $0.value)) }
    }
  }

  /// Returns an iterator over the fields.
  public func makeIterator() -> Iterator { Iterator(document: self, fields: packed.fields) }
}

extension Document: Hashable, ExpressibleByDictionaryLiteral {
  /// Creates a document with the keys in the order written.
  public init(dictionaryLiteral fields: (String, Value)...) { self.init(fields) }

  /// Whether the two have the same keys in the same order, with values of the same type and contents.
  public static func == (a: Document, b: Document) -> Bool { Value.document(a) == .document(b) }

  /// Hashes the keys and values.
  public func hash(into hasher: inout Hasher) { Value.document(self).hash(into: &hasher) }
}
