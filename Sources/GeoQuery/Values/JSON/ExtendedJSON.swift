#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The objects, such as `{"$date": …}`, by which Extended JSON spells the types that JSON lacks.
///
/// `{$regex, $options}` is an operator, not one of these. The deprecated types (`$code`, `$symbol`,
/// `$dbPointer`, `$undefined`) stay ordinary objects.
package enum ExtendedJSON {
  enum Wrapper: String, Error {
    case date = "$date"
    case objectID = "$oid"
    case int32 = "$numberInt"
    case int64 = "$numberLong"
    case double = "$numberDouble"
    case decimal = "$numberDecimal"
    case binary = "$binary"
    case uuid = "$uuid"
    case regularExpression = "$regularExpression"
    case timestamp = "$timestamp"
    case minKey = "$minKey"
    case maxKey = "$maxKey"

    @inline(__always)
    init?(key: Bytes) {
      switch key {
      case "$date": self = .date
      case "$oid": self = .objectID
      case "$numberInt": self = .int32
      case "$numberLong": self = .int64
      case "$numberDouble": self = .double
      case "$numberDecimal": self = .decimal
      case "$binary": self = .binary
      case "$uuid": self = .uuid
      case "$regularExpression": self = .regularExpression
      case "$timestamp": self = .timestamp
      case "$minKey": self = .minKey
      case "$maxKey": self = .maxKey
      default: return nil
      }
    }

    var error: QueryError {
      QueryError(.syntax, "malformed \(rawValue) value", hint: "write {\"\(rawValue)\": \(example)}")
    }

    private var example: String {
      switch self {
      case .date: #""2024-01-31T09:30:00Z""#
      case .objectID: #""<24 hexadecimal digits>""#
      case .int32, .int64: #""42""#
      case .double, .decimal: #""4.2""#
      case .binary: #"{"base64": "AQI=", "subType": "00"}"#
      case .uuid: #""<8-4-4-4-12 hexadecimal digits>""#
      case .regularExpression: #"{"pattern": "^a", "options": "i"}"#
      case .timestamp: #"{"t": 1700000000, "i": 1}"#
      case .minKey, .maxKey: "1"
      }
    }
  }

  /// The value that `document` encodes: a scalar if it is a wrapper, and otherwise itself.
  ///
  /// For readers of other notations, which call it on each mapping from the inside out.
  package static func interpret(_ document: Document) throws(QueryError) -> Value {
    do {
      return try document.withPacked(scalar(wrappedIn:)) ?? .document(document)
    } catch {
      throw error.error
    }
  }

  @inline(__always)
  static func mayBeWrapper(_ object: PackedValue) -> Bool {
    object.contents.count > 2 && object.contents[1] == UInt8(ascii: "$")
  }

  /// Whether `object` has the form of the inner object of a binary, pattern or timestamp.
  static func isWrapperBody(_ object: PackedValue) -> Bool {
    !object.isDeeper(than: 1) && (object["base64"] ?? object["options"] ?? object["i"]) != nil
  }

  static func scalar(wrappedIn object: PackedValue) throws(Wrapper) -> Value? {
    var fields = object.fields
    guard let (key, body) = fields.next(), let wrapper = Wrapper(key: key) else { return nil }
    var value: Value?
    if let second = fields.next() {
      if wrapper == .binary, second.key.equals(literal: "$type"), fields.next() == nil {
        value = binary(body, second.value)
      }
    } else {
      value = scalar(wrapper, body)
    }
    guard let value else { throw wrapper }
    return value
  }

  private static func scalar(_ wrapper: Wrapper, _ body: PackedValue) -> Value? {
    switch wrapper {
    case .date:
      let whole = body.integer ?? body.number.flatMap { Int64(exactly: $0) }
      return (whole ?? text(body).flatMap(ISODate.milliseconds)).map(Value.date)
    case .objectID: return text(body).flatMap(ObjectID.init).map(Value.objectID)
    case .int32: return text(body).flatMap { Int32($0) }.map(Value.int32)
    case .int64: return text(body).flatMap { Int64($0) }.map(Value.int64)
    case .double: return text(body).flatMap { Double($0) }.map { .double($0.isNaN ? .nan : $0) }
    case .decimal: return text(body).flatMap { Decimal128($0) }.map(Value.decimal)
    case .binary: return pair(body, "base64", "subType").flatMap(binary)
    case .uuid:
      let uuid = text(body).flatMap(UUID.init(uuidString:))
      return uuid.map { .binary(withUnsafeBytes(of: $0.uuid, Array.init), subtype: 4) }
    case .regularExpression:
      guard let (pattern, options) = pair(body, "pattern", "options"), let pattern = text(pattern),
        let options = text(options), !options.utf8.contains(0)
      else { return nil }
      return .regularExpression(pattern: pattern, options: options)
    case .timestamp:
      guard let (t, i) = pair(body, "t", "i"), let seconds = t.integer.flatMap(UInt32.init(exactly:)),
        let increment = i.integer.flatMap(UInt32.init(exactly:))
      else { return nil }
      return .timestamp(seconds: seconds, increment: increment)
    case .minKey: return body.integer == 1 ? .minKey : nil
    case .maxKey: return body.integer == 1 ? .maxKey : nil
    }
  }

  private static func text(_ value: PackedValue) -> String? {
    value.kind == .string ? value.contents.string : nil
  }

  /// The values of an object that has just these two keys.
  private static func pair(_ body: PackedValue, _ a: StaticString, _ b: StaticString) -> (
    PackedValue, PackedValue
  )? {
    guard let first = body[a], let second = body[b], body.childCount == 2 else {
      return nil
    }
    return (first, second)
  }

  private static func binary(_ base64: PackedValue, _ subtype: PackedValue) -> Value? {
    guard let bytes = text(base64).flatMap(Base64.decode),
      let subtype = text(subtype).flatMap({ UInt8($0, radix: 16) })
    else { return nil }
    return .binary(bytes, subtype: subtype)
  }
}

/// RFC 4648 base 64, with padding.
package enum Base64 {
  package static func decode(_ text: String) -> [UInt8]? { Data(base64Encoded: text).map(Array.init) }

  package static func encode(_ bytes: some Sequence<UInt8>) -> String { Data(bytes).base64EncodedString() }
}
