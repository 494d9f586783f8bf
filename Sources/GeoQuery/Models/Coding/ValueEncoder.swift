/// Encodes a model straight to a ``Value``, with its keys in the order that it writes them.
///
/// One object is the encoder and each kind of container for one value, since `Encodable` may come back to a
/// container after it has moved on to another.
final class ValueEncoder: Encoder {
  private enum Slot {
    case value(Value)
    case nested(ValueEncoder)

    var value: Value {
      switch self {
      case .value(let value): value
      case .nested(let encoder): encoder.value
      }
    }
  }

  let codingPath: [any CodingKey]
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  private var single: Value?
  private var isArray = false
  private var keys: [String] = []
  private var slots: [Slot] = []
  /// A dictionary's keys are sorted, since its own order changes from run to run.
  private var sortsKeys = false

  private init(codingPath: [any CodingKey]) { self.codingPath = codingPath }

  static func encode<Model: Encodable>(_ model: Model, at path: @autoclosure () -> [any CodingKey] = [])
    throws
    -> Value
  {
    if let value = Value(storing: model) { return value }
    let encoder = ValueEncoder(codingPath: path())
    guard encoder.codingPath.count <= Limits.maxDepth else { throw Limits.tooDeep("the model") }
    try model.encode(to: encoder)
    encoder.sortsKeys = !encoder.keys.isEmpty && Model.self is any UnorderedKeys.Type
    return encoder.value
  }

  private var value: Value {
    if let single { return single }
    if isArray { return .array(slots.map(\.value)) }
    let fields = zip(keys, slots.lazy.map(\.value))
    guard sortsKeys else { return .document(Document(fields)) }
    return .document(Document(fields.sorted { $0.0.utf8.lexicographicallyPrecedes($1.0.utf8) }))
  }

  func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    KeyedEncodingContainer(Keyed(encoder: self))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    isArray = true
    return Unkeyed(encoder: self)
  }

  func singleValueContainer() -> any SingleValueEncodingContainer { Single(encoder: self) }

  private func add(_ slot: Slot, under key: some CodingKey) {
    if !isArray { keys.append(key.stringValue) }
    slots.append(slot)
  }

  private func add(_ model: some Encodable, under key: some CodingKey) throws {
    add(.value(try Self.encode(model, at: codingPath + [key])), under: key)
  }

  private func nested(under key: some CodingKey) -> ValueEncoder {
    if !isArray, let index = keys.lastIndex(of: key.stringValue), case .nested(let encoder) = slots[index] {
      return encoder
    }
    let encoder = ValueEncoder(codingPath: codingPath + [key])
    add(.nested(encoder), under: key)
    return encoder
  }

  private struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let encoder: ValueEncoder
    var codingPath: [any CodingKey] { encoder.codingPath }

    func encodeNil(forKey key: Key) { encoder.add(.value(.null), under: key) }
    func encode(_ model: some Encodable, forKey key: Key) throws { try encoder.add(model, under: key) }
    func superEncoder() -> any Encoder { encoder.nested(under: PathKey(stringValue: "super")) }
    func superEncoder(forKey key: Key) -> any Encoder { encoder.nested(under: key) }

    func nestedContainer<Nested>(keyedBy type: Nested.Type, forKey key: Key) -> KeyedEncodingContainer<Nested>
    {
      encoder.nested(under: key).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
      encoder.nested(under: key).unkeyedContainer()
    }
  }

  private struct Unkeyed: UnkeyedEncodingContainer {
    let encoder: ValueEncoder
    var codingPath: [any CodingKey] { encoder.codingPath }
    var count: Int { encoder.slots.count }
    private var next: PathKey { PathKey(intValue: count) }

    func encodeNil() { encoder.add(.value(.null), under: next) }
    func encode(_ model: some Encodable) throws { try encoder.add(model, under: next) }
    func superEncoder() -> any Encoder { encoder.nested(under: next) }
    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer {
      encoder.nested(under: next).unkeyedContainer()
    }

    func nestedContainer<Nested>(keyedBy type: Nested.Type) -> KeyedEncodingContainer<Nested> {
      encoder.nested(under: next).container(keyedBy: type)
    }
  }

  private struct Single: SingleValueEncodingContainer {
    let encoder: ValueEncoder
    var codingPath: [any CodingKey] { encoder.codingPath }

    func encodeNil() { encoder.single = .null }
    func encode(_ model: some Encodable) throws {
      encoder.single = try ValueEncoder.encode(model, at: codingPath)
    }
  }
}

private protocol UnorderedKeys {}
extension Dictionary: UnorderedKeys {}

/// A key or a position that no model declares.
struct PathKey: CodingKey {
  private let name: String?
  let intValue: Int?

  init(stringValue: String) { (name, intValue) = (stringValue, nil) }
  init(intValue: Int) { (name, self.intValue) = (nil, intValue) }

  var stringValue: String { name ?? String(intValue ?? 0) }
}
