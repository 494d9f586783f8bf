#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Value {
  /// Creates a 32-bit integer where that is enough, and a 64-bit one otherwise.
  public init(_ integer: Int) {
    self = Int32(exactly: integer).map(Value.int32) ?? .int64(Int64(integer))
  }

  /// Creates a date, rounded to the millisecond.
  public init(_ date: Date) {
    let milliseconds = (date.timeIntervalSince1970 * 1000).rounded()
    self = .date(milliseconds: Int64(exactly: milliseconds) ?? (milliseconds < 0 ? .min : .max))
  }

  /// The text, if this is a string.
  public var stringValue: String? { if case .string(let text) = self { text } else { nil } }

  /// The flag, if this is a Boolean.
  public var boolValue: Bool? { if case .bool(let flag) = self { flag } else { nil } }

  /// The document, if this is one.
  public var documentValue: Document? { if case .document(let document) = self { document } else { nil } }

  /// The elements, if this is an array.
  public var arrayValue: [Value]? { if case .array(let elements) = self { elements } else { nil } }

  /// The instant, if this is a date.
  public var dateValue: Date? {
    guard case .date(let milliseconds) = self else { return nil }
    return Date(timeIntervalSince1970: Double(milliseconds) / 1000)
  }

  /// Any kind of number, as the nearest double.
  public var doubleValue: Double? {
    switch self {
    case .int32(let number): Double(number)
    case .int64(let number): Double(number)
    case .double(let number): number
    case .decimal(let number): number.approximation
    default: nil
    }
  }

  /// Any kind of number, if it is whole and fits.
  public var intValue: Int? {
    if case .int64(let number) = self { return Int(exactly: number) }
    return doubleValue.flatMap { Int(exactly: $0) }
  }

  /// The type with its article, for messages: "a string".
  package var typeDescription: String { withPacked { $0.typeDescription } }
}

extension PackedValue {
  /// The type with its article, for messages: "a string".
  package var typeDescription: String {
    switch kind {
    case .null: "null"
    case .bool: "a Boolean"
    case .int32, .int64, .double, .decimal: "a number"
    case .string: "a string"
    case .document: "an object"
    case .array: "an array"
    case .date: "a date"
    case .objectID: "an ObjectId"
    case .binary: "binary data"
    case .pattern: "a regular expression"
    case .timestamp: "a timestamp"
    case .minKey: "MinKey"
    case .maxKey: "MaxKey"
    }
  }
}

extension Value: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral,
  ExpressibleByStringInterpolation, ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
  /// Creates a Boolean.
  public init(booleanLiteral flag: Bool) { self = .bool(flag) }

  /// Creates an integer of the narrowest width.
  public init(integerLiteral number: Int) { self.init(number) }

  /// Creates a double.
  public init(floatLiteral number: Double) { self = .double(number) }

  /// Creates a string.
  public init(stringLiteral text: String) { self = .string(text) }

  /// Creates an array.
  public init(arrayLiteral elements: Value...) { self = .array(elements) }

  /// Creates a document with the keys in the order written.
  public init(dictionaryLiteral fields: (String, Value)...) { self = .document(Document(fields)) }
}

extension Value {
  /// Fails with `limit` if it is nested deeper than a query or a document may be.
  package func requireShallow() throws(QueryError) {
    guard !withPacked({ $0.isDeeper(than: Limits.maxDepth) }) else { throw Limits.tooDeep("a value") }
  }
}

extension Value {
  /// About how much memory it takes.
  package var byteCount: Int { withPacked(\.size) }
}
