/// What is known of a class's fields, and so where Parse Server stores each key.
struct ParseSchema {
  enum FieldType: Equatable {
    case array, date, relation, other
    case pointer(targetClass: String?)
  }

  /// A key of a query, resolved.
  struct Field {
    /// The name in storage.
    var path: FieldPath
    var type: FieldType?
    /// Whether it is a timestamp that the server keeps, whose operands may be bare ISO strings.
    var isTimestamp = false
    var isDotted = false
  }

  /// The REST keys that are stored under another name.
  static let storageNames: KeyValuePairs = [
    "objectId": "_id", "createdAt": "_created_at", "updatedAt": "_updated_at",
    "sessionToken": "_session_token",
    "lastUsed": "_last_used", "timesUsed": "times_used",
  ]

  /// What `keys` returns whether asked or not.
  static let alwaysReturned = ["_id", "_created_at", "_updated_at", "_rperm", "_wperm"].map(
    FieldPath.init(literal:))

  private var types: [String: FieldType] = [:]

  init() {}

  init(_ document: Document) throws(QueryError) {
    guard !document.isEmpty else { return }
    for (name, definition) in document { types[name] = try Self.type(of: name, definition.documentValue) }
  }

  private static func type(of name: String, _ definition: Document?) throws(QueryError) -> FieldType {
    let others = ["String", "Number", "Boolean", "Object", "GeoPoint", "Polygon", "File", "Bytes", "ACL"]
    switch definition?["type"]?.stringValue {
    case "Array": return .array
    case "Date": return .date
    case "Relation": return .relation
    case "Pointer": return .pointer(targetClass: definition?["targetClass"]?.stringValue)
    case let type? where others.contains(type): return .other
    case let type:
      let meant = type?.closestMatch(in: others + ["Array", "Date", "Relation", "Pointer"])
      throw QueryError(
        .invalidQuery, "the schema gives \(name.quoted) no type that Parse has",
        hint: meant.map { "did you mean '\($0)'?" } ?? #"write {"type": "Pointer", "targetClass": "_User"}"#)
    }
  }

  mutating func markPointer(_ key: String, targetClass: String) {
    types[key] = .pointer(targetClass: targetClass)
  }

  func field(_ key: Bytes) throws(QueryError) -> Field {
    switch key {
    case "objectId": return Field(path: .id, type: .other)
    case "createdAt": return Field(path: FieldPath(literal: "_created_at"), type: .date, isTimestamp: true)
    case "updatedAt": return Field(path: FieldPath(literal: "_updated_at"), type: .date, isTimestamp: true)
    case "lastUsed": return Field(path: FieldPath(literal: "_last_used"), type: .date, isTimestamp: true)
    case "sessionToken": return Field(path: FieldPath(literal: "_session_token"), type: .other)
    case "timesUsed": return Field(path: FieldPath(literal: "times_used"), type: .other)
    case "_rperm", "_wperm": return Field(path: try FieldPath(key.string), type: .other)
    default: break
    }
    guard Self.isValidKey(key) else { throw Self.invalidKey(key.string) }
    let name = key.string
    if key.contains(UInt8(ascii: ".")) { return Field(path: try Self.dottedPath(name), isDotted: true) }
    let type = types.isEmpty ? nil : types[name]
    if case .pointer = type { return Field(path: try FieldPath("_p_" + name), type: type) }
    return Field(path: try FieldPath(name), type: type)
  }

  func field(named name: String) throws(QueryError) -> Field { try name.withBytes(field) }

  static func isValidKey(_ key: Bytes) -> Bool {
    key.first?.isASCIILetter == true && key.allSatisfy { $0.isIdentifierPart || $0 == UInt8(ascii: ".") }
      && !key.equals(literal: "ACL")
  }

  private static func dottedPath(_ name: String) throws(QueryError) -> FieldPath {
    let path = try FieldPath(name)
    guard name.utf8.starts(with: "authData.".utf8) else { return path }
    let parts = path.parts
    return parts.count == 3 && !parts[1].isEmpty && parts[2] == "id"
      ? try FieldPath("_auth_data_\(parts[1]).id") : path
  }

  /// The key that is stored as `name`, other than a pointer's. It may be one that Parse refuses.
  static func restName(ofStored name: String) -> String {
    if let pair = storageNames.first(where: { $0.value == name }) { return pair.key }
    return name.hasPrefix("_auth_data_") ? "authData." + name.dropFirst("_auth_data_".count) : name
  }

  private static func invalidKey(_ name: String) -> QueryError {
    guard name != "ACL" else {
      return QueryError(.invalidQuery, "Parse cannot query 'ACL'", hint: "test _rperm or _wperm")
    }
    let meant = name.hasPrefix("_p_") ? String(name.dropFirst(3)) : restName(ofStored: name)
    return QueryError(
      .invalidQuery, "Parse refuses the key \(name.quoted)",
      hint: meant != name ? "that is a name in storage; write \(meant.quoted)" : keyRule)
  }

  static var keyRule: String { "a key is a letter, then letters, digits, underscores and dots" }
}
