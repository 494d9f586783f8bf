/// Decodes a model straight from a document's packed bytes.
struct ValueDecoder: Decoder, SingleValueDecodingContainer {
  /// The way to a value. It keeps the document alive, and becomes a coding path only for an error.
  final class Trail {
    let document: Document
    let step: (parent: Trail, key: any CodingKey)?

    init(in document: Document, step: (parent: Trail, key: any CodingKey)? = nil) {
      self.document = document
      self.step = step
    }

    var codingPath: [any CodingKey] { step.map { $0.parent.codingPath + [$0.key] } ?? [] }
  }

  let value: PackedValue
  private let trail: Trail

  init(_ document: Document) { self.init(document.packed, at: Trail(in: document)) }

  private init(_ value: PackedValue, at trail: Trail) {
    self.value = value
    self.trail = trail
  }

  var codingPath: [any CodingKey] { trail.codingPath }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  /// The decoder of `part`, which must lie inside this value.
  func child(_ part: PackedValue, at key: some CodingKey) -> ValueDecoder {
    ValueDecoder(part, at: Trail(in: trail.document, step: (trail, key)))
  }

  func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
    guard value.kind == .document else { throw mismatch(Document.self, wanted: "an object") }
    return KeyedDecodingContainer(FieldDecoder(self))
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
    guard value.kind == .array else { throw mismatch([Value].self, wanted: "an array") }
    return ElementDecoder(self)
  }

  func singleValueContainer() -> any SingleValueDecodingContainer { self }

  func decodeNil() -> Bool { value.kind == .null }

  func decode<Whole: FixedWidthInteger & Decodable>(_ type: Whole.Type) throws -> Whole {
    guard let whole = value.whole(as: type) else { throw mismatch(type, wanted: "\(type)") }
    return whole
  }

  func decode<Model: Decodable>(_ type: Model.Type) throws -> Model {
    if value.kind != .document, let model = value.plain(as: type) { return model }
    guard let read = reader(of: type) else { return try Model(from: self) }
    guard let stored = read(self), let model = stored as? Model else {
      throw mismatch(type, wanted: "\(type)")
    }
    return model
  }

  /// Decodes a part of this value. The usual types need no decoder of their own.
  func decode<Model: Decodable>(_ part: PackedValue, at key: some CodingKey) throws -> Model {
    try part.plain(as: Model.self) ?? child(part, at: key).decode(Model.self)
  }

  /// The value, unpacked. Documents in it share the bytes of the whole.
  var unpacked: Value { trail.document.value(of: value) }

  func context(_ problem: String) -> DecodingError.Context {
    DecodingError.Context(codingPath: codingPath, debugDescription: problem)
  }

  private func mismatch<Model>(_ type: Model.Type, wanted: String) -> DecodingError {
    .typeMismatch(type, context("expected \(wanted), found \(unpacked.json.abbreviated)"))
  }
}

extension PackedValue {
  /// The text, if this is a string.
  @inline(__always)
  var decodedText: String? { kind == .string ? contents.string : nil }

  /// The flag, if this is a Boolean.
  @inline(__always)
  var decodedFlag: Bool? { kind == .bool ? payload(Bool.self) : nil }

  /// Any kind of number, if `Whole` holds it exactly.
  @inline(__always)
  func whole<Whole: FixedWidthInteger>(as type: Whole.Type) -> Whole? {
    if let integer { return Whole(exactly: integer) }
    if kind == .decimal { return Whole(decimal.description) ?? exactInteger.flatMap { Whole(exactly: $0) } }
    return number.flatMap { Whole(exactly: $0) }
  }

  /// The value as one of the types that most fields have, if `Model` is one and the value is in its usual form.
  fileprivate func plain<Model>(as type: Model.Type) -> Model? {
    func read<Known>(_: Known.Type, _ value: @autoclosure () -> Known?) -> Model? {
      Model.self == Known.self ? value().map { unsafeBitCast($0, to: Model.self) } : nil
    }
    switch kind {
    case .string: return read(String.self, decodedText)
    case .bool: return read(Bool.self, decodedFlag)
    case .int32, .int64, .double: return read(Double.self, number) ?? read(Int.self, whole(as: Int.self))
    case .array:
      return read(
        Coordinate.self, PlanarPoint(pair: self, allowingMore: true).flatMap { try? Coordinate($0) })
        ?? read([String].self, all(\.decodedText)) ?? read([Double].self, all(\.number))
        ?? read([Int].self, all { $0.whole(as: Int.self) })
    default: return nil
    }
  }

  /// The elements of an array, if `read` takes every one.
  @inline(__always)
  private func all<Element>(_ read: (PackedValue) -> Element?) -> [Element]? {
    var list: [Element] = []
    list.reserveCapacity(childCount)
    for part in elements {
      guard let element = read(part) else { return nil }
      list.append(element)
    }
    return list
  }
}
