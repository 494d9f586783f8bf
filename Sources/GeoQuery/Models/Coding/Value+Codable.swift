#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

// ``Document/init(encoding:)`` keeps these three types as they are. Other coders see plain JSON.

extension Value: Codable {
  /// Decodes plain JSON. Foundation's decoders do not tell the order of keys, so they come sorted;
  /// ``init(json:)`` keeps the order, and reads Extended JSON.
  public init(from decoder: any Decoder) throws {
    guard decoder.codingPath.count <= Limits.maxDepth else { throw Limits.tooDeep("the value") }
    if (try? decoder.container(keyedBy: PathKey.self)) != nil {
      self = .document(try Document(from: decoder))
    } else if (try? decoder.unkeyedContainer()) != nil {
      self = .array(try [Value](from: decoder))
    } else {
      self = try Self.scalar(in: decoder.singleValueContainer())
    }
  }

  private static func scalar(in container: any SingleValueDecodingContainer) throws -> Value {
    if container.decodeNil() { return .null }
    if let flag = try? container.decode(Bool.self) { return .bool(flag) }
    if let integer = try? container.decode(Int64.self) {
      return Int32(exactly: integer).map(Value.int32) ?? .int64(integer)
    }
    if let number = try? container.decode(Double.self) { return .double(number) }
    return .string(try container.decode(String.self))
  }

  /// Encodes plain JSON, with dates and bytes as the encoder writes `Date` and `Data`, and an ObjectId or a
  /// decimal as text. ``json`` writes Extended JSON, which loses nothing.
  ///
  /// - Throws: `EncodingError` for a pattern, a timestamp, MinKey or MaxKey, which have no plain form, and `limit`
  ///   past 100 levels.
  public func encode(to encoder: any Encoder) throws {
    guard encoder.codingPath.count <= Limits.maxDepth else { throw Limits.tooDeep("the value") }
    var container = encoder.singleValueContainer()
    switch self {
    case .null: try container.encodeNil()
    case .bool(let flag): try container.encode(flag)
    case .int32(let number): try container.encode(number)
    case .int64(let number): try container.encode(number)
    case .double(let number): try container.encode(number)
    case .decimal(let number): try container.encode(number.description)
    case .string(let text): try container.encode(text)
    case .document(let document): try container.encode(document)
    case .array(let elements): try container.encode(elements)
    case .date: try container.encode(dateValue)
    case .objectID(let id): try container.encode(id)
    case .binary(let bytes, _): try container.encode(Data(bytes))
    case .regularExpression, .timestamp, .minKey, .maxKey:
      let problem = "\(typeDescription) has no form in plain JSON"
      throw EncodingError.invalidValue(self, .init(codingPath: encoder.codingPath, debugDescription: problem))
    }
  }
}

extension Document: Codable {
  /// Decodes an object as ``Value/init(from:)`` does.
  public init(from decoder: any Decoder) throws {
    let object = try decoder.container(keyedBy: PathKey.self)
    let keys = object.allKeys.sorted { $0.stringValue.utf8.lexicographicallyPrecedes($1.stringValue.utf8) }
    self.init(try keys.map { ($0.stringValue, try object.decode(Value.self, forKey: $0)) })
  }

  /// Encodes an object as ``Value/encode(to:)`` does.
  public func encode(to encoder: any Encoder) throws {
    var object = encoder.container(keyedBy: PathKey.self)
    for (key, value) in self { try object.encode(value, forKey: PathKey(stringValue: key)) }
  }
}

extension ObjectID: Codable {
  /// Decodes 24 hexadecimal digits.
  public init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    guard let id = ObjectID(try container.decode(String.self)) else {
      throw DecodingError.dataCorruptedError(
        in: container, debugDescription: "expected 24 hexadecimal digits")
    }
    self = id
  }

  /// Encodes 24 hexadecimal digits.
  public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}
