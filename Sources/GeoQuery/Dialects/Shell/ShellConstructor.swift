#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A call by which MongoDB's shell spells a value, such as `ObjectId("…")`.
enum ShellConstructor {
  case objectID, date, dateWithoutNew, now, int32, int64, double, decimal
  case uuid, binary, binaryFromBase64, timestamp, pattern, reference, minKey, maxKey

  static let constants: [String: Value] = [
    "true": true, "false": false, "null": .null, "undefined": .null, "NaN": .double(.nan),
    "Infinity": .double(.infinity), "Math.PI": .double(.pi), "MinKey": .minKey, "MaxKey": .maxKey,
    "True": true, "False": false, "None": .null, "ASCENDING": 1, "DESCENDING": -1, "pymongo.ASCENDING": 1,
    "pymongo.DESCENDING": -1,
  ]

  /// The names of the old shell, of mongosh and of Compass.
  private static let byName: [String: ShellConstructor] = [
    "ObjectId": .objectID, "ObjectID": .objectID, "ObjectId.createFromHexString": .objectID,
    "ISODate": .date, "Date": .date, "Date.now": .now,
    "NumberInt": .int32, "Int32": .int32, "NumberLong": .int64, "Long": .int64, "Long.fromString": .int64,
    "Double": .double, "Number": .double,
    "NumberDecimal": .decimal, "Decimal128": .decimal, "Decimal128.fromString": .decimal,
    "UUID": .uuid, "BinData": .binary, "Binary.createFromBase64": .binaryFromBase64, "Timestamp": .timestamp,
    "RegExp": .pattern, "BSONRegExp": .pattern, "DBRef": .reference, "MinKey": .minKey, "MaxKey": .maxKey,
  ]

  static var names: [String] { byName.keys.sorted() }

  init?(named name: String, isNew: Bool) {
    guard let constructor = Self.byName[name] else { return nil }
    self = name == "Date" && !isNew ? .dateWithoutNew : constructor
  }

  /// A call that is right, for the message about one that is not.
  var example: String {
    switch self {
    case .objectID: "ObjectId('<24 hexadecimal digits>')"
    case .date, .dateWithoutNew: "ISODate('2024-01-31T09:30:00Z'), or new Date(milliseconds)"
    case .now: "Date.now()"
    case .int32: "NumberInt(42), within 32 bits"
    case .int64: "NumberLong('42'), within 64 bits"
    case .double: "Double(4.2)"
    case .decimal: "NumberDecimal('4.2'), with at most 34 digits"
    case .uuid: "UUID('<8-4-4-4-12 hexadecimal digits>')"
    case .binary, .binaryFromBase64: "BinData(0, 'AQI=')"
    case .timestamp: "Timestamp(1700000000, 1)"
    case .pattern: "RegExp('^a', 'i')"
    case .reference: "DBRef('collection', id)"
    case .minKey, .maxKey: "MinKey() or MaxKey()"
    }
  }

  /// The value that the call spells, or `nil` if the arguments do not fit.
  func value(of arguments: [Value]) -> Value? {
    let only = arguments.count == 1 ? arguments[0] : nil
    let text = only?.stringValue
    let whole = text.flatMap { Int64($0) } ?? only?.withPacked(\.exactInteger)
    switch self {
    case .objectID: return text.flatMap(ObjectID.init).map(Value.objectID)
    case .date: return Self.date(arguments)
    // In JavaScript this is today's date as text, whatever the arguments; old exports mean a date by it.
    case .dateWithoutNew: return text == nil ? whole.map(Value.date) : nil
    case .now: return arguments.isEmpty ? .int64(Int64(Date().timeIntervalSince1970 * 1000)) : nil
    case .int32: return whole.flatMap(Int32.init(exactly:)).map(Value.int32)
    case .int64: return whole.map(Value.int64)
    case .double:
      return (text.flatMap { Double($0) } ?? only?.doubleValue).map { .double($0.isNaN ? .nan : $0) }
    case .decimal: return (text ?? only?.json).flatMap { Decimal128($0) }.map(Value.decimal)
    case .uuid: return text.flatMap(Self.uuid)
    case .binary: return arguments.count == 2 ? Self.binary(arguments[1], subtype: arguments[0]) : nil
    case .binaryFromBase64:
      return arguments.count == 2
        ? Self.binary(arguments[0], subtype: arguments[1]) : only.flatMap { Self.binary($0, subtype: 0) }
    case .timestamp:
      let parts: Value? = arguments.count == 2 ? ["t": arguments[0], "i": arguments[1]] : only
      return parts.flatMap { try? ExtendedJSON.interpret(["$timestamp": $0]) }
    case .pattern:
      guard let source = arguments.first?.stringValue,
        let flags = arguments.count == 2 ? arguments[1].stringValue : only.map({ _ in "" })
      else { return nil }
      return Value(pattern: source, javaScriptFlags: flags)
    case .reference:
      guard (2...3).contains(arguments.count), arguments[0].stringValue != nil else { return nil }
      return .document(Document(zip(["$ref", "$id", "$db"], arguments)))
    case .minKey: return arguments.isEmpty ? .minKey : nil
    case .maxKey: return arguments.isEmpty ? .maxKey : nil
    }
  }

  /// The present, ISO text, milliseconds, or a year, a month from 0, and so on. With no zone it is UTC.
  private static func date(_ arguments: [Value]) -> Value? {
    guard let first = arguments.first else { return Value(Date()) }
    if arguments.count == 1 {
      if case .date = first { return first }
      return (first.stringValue.flatMap(ISODate.milliseconds) ?? first.withPacked(\.truncatedInteger))
        .map(Value.date)
    }
    let parts = arguments.compactMap { $0.intValue.flatMap(Int32.init(exactly:)) }.map(Int64.init)
    guard parts.count == arguments.count, parts.count <= 7, parts[0] >= 100 else { return nil }
    let months = parts[0] * 12 + parts[1]
    let month = String(months / 12).zeroPadded(to: 4) + "-" + String(months % 12 + 1).zeroPadded(to: 2)
    guard var time = ISODate.milliseconds(from: month + "-01") else { return nil }
    let units: [Int64] = [86_400_000, 3_600_000, 60_000, 1000, 1]
    for (part, unit) in zip(parts.dropFirst(2), units) { time += part * unit }
    return .date(milliseconds: parts.count > 2 ? time - units[0] : time)
  }

  /// The old shell leaves out the hyphens.
  private static func uuid(_ text: String) -> Value? {
    let digits = text.utf8.filter { $0 != UInt8(ascii: "-") }.map(\.hexValue)
    let values = digits.compactMap { $0 }
    guard digits.count == 32, values.count == 32 else { return nil }
    return .binary(stride(from: 0, to: 32, by: 2).map { values[$0] << 4 | values[$0 + 1] }, subtype: 4)
  }

  private static func binary(_ base64: Value, subtype: Value) -> Value? {
    guard let bytes = base64.stringValue.flatMap(Base64.decode),
      let subtype = subtype.intValue.flatMap(UInt8.init(exactly:))
    else { return nil }
    return .binary(bytes, subtype: subtype)
  }
}
