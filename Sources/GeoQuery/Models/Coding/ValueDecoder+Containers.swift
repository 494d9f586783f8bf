/// Decodes the fields of a document. If a key is repeated, the first is read.
struct FieldDecoder<Key: CodingKey>: KeyedDecodingContainerProtocol {
  private let parent: ValueDecoder
  /// Only for a document so wide, such as a large dictionary, that a pass for each key would be slow.
  private let fieldsByKey: [[UInt8]: PackedValue]?

  init(_ parent: ValueDecoder) {
    self.parent = parent
    let isWide = parent.value.size > 1024 && parent.value.childCount > 128
    fieldsByKey =
      isWide ? Dictionary(parent.value.fields.map { (Array($0.key), $0.value) }) { first, _ in first } : nil
  }

  var codingPath: [any CodingKey] { parent.codingPath }
  var allKeys: [Key] { parent.value.fields.compactMap { Key(stringValue: $0.key.string) } }

  private func field(_ key: some CodingKey) -> PackedValue? {
    if let fieldsByKey { return fieldsByKey[Array(key.stringValue.utf8)] }
    return key.stringValue.withBytes { parent.value[bytes: $0] }
  }

  private func requiredField(_ key: some CodingKey) throws -> PackedValue {
    guard let value = field(key) else {
      throw DecodingError.keyNotFound(key, parent.context("the field \(key.stringValue.quoted) is missing"))
    }
    return value
  }

  private func decoder(for key: some CodingKey) throws -> ValueDecoder {
    parent.child(try requiredField(key), at: key)
  }

  func contains(_ key: Key) -> Bool { field(key) != nil }
  func decodeNil(forKey key: Key) throws -> Bool { try requiredField(key).kind == .null }

  func decode<Model: Decodable>(_ type: Model.Type, forKey key: Key) throws -> Model {
    try parent.decode(requiredField(key), at: key)
  }

  func decodeIfPresent<Model: Decodable>(_ type: Model.Type, forKey key: Key) throws -> Model? {
    guard let value = field(key), value.kind != .null else { return nil }
    return try parent.decode(value, at: key) as Model
  }

  // These four do what the generic method does, without its tests of the type.

  func decode(_ type: String.Type, forKey key: Key) throws -> String {
    try field(key)?.decodedText ?? decoder(for: key).decode(type)
  }

  func decode(_ type: Double.Type, forKey key: Key) throws -> Double {
    try field(key)?.number ?? decoder(for: key).decode(type)
  }

  func decode(_ type: Int.Type, forKey key: Key) throws -> Int {
    try field(key)?.whole(as: type) ?? decoder(for: key).decode(type)
  }

  func decode(_ type: Bool.Type, forKey key: Key) throws -> Bool {
    try field(key)?.decodedFlag ?? decoder(for: key).decode(type)
  }

  func superDecoder() throws -> any Decoder { try decoder(for: PathKey(stringValue: "super")) }
  func superDecoder(forKey key: Key) throws -> any Decoder { try decoder(for: key) }

  func nestedContainer<Nested>(keyedBy type: Nested.Type, forKey key: Key) throws
    -> KeyedDecodingContainer<Nested>
  {
    try decoder(for: key).container(keyedBy: type)
  }

  func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
    try decoder(for: key).unkeyedContainer()
  }
}

/// Decodes the elements of an array, in order.
struct ElementDecoder: UnkeyedDecodingContainer {
  private let parent: ValueDecoder
  private var rest: PackedValue.Elements
  private let length: Int
  private(set) var currentIndex = 0

  init(_ parent: ValueDecoder) {
    self.parent = parent
    rest = parent.value.elements
    length = parent.value.childCount
  }

  var codingPath: [any CodingKey] { parent.codingPath }
  var count: Int? { length }
  var isAtEnd: Bool { currentIndex == length }

  /// Moves on only if `read` succeeds, so that a model can try another type.
  private mutating func next<Output>(_ read: (ValueDecoder, PackedValue, PathKey) throws -> Output) throws
    -> Output
  {
    var after = rest
    guard let element = after.next() else {
      throw DecodingError.valueNotFound(Output.self, parent.context("the array has too few elements"))
    }
    let output = try read(parent, element, PathKey(intValue: currentIndex))
    (rest, currentIndex) = (after, currentIndex + 1)
    return output
  }

  mutating func decodeNil() throws -> Bool {
    var after = rest
    guard after.next()?.kind == .null else { return false }
    (rest, currentIndex) = (after, currentIndex + 1)
    return true
  }

  mutating func decode<Model: Decodable>(_ type: Model.Type) throws -> Model {
    try next { try $0.decode($1, at: $2) }
  }

  mutating func superDecoder() throws -> any Decoder { try next { $0.child($1, at: $2) } }

  mutating func nestedContainer<Nested>(keyedBy type: Nested.Type) throws -> KeyedDecodingContainer<Nested> {
    try next { try $0.child($1, at: $2).container(keyedBy: type) }
  }

  mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
    try next { try $0.child($1, at: $2).unkeyedContainer() }
  }
}
