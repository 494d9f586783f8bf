/// What is known of a class's fields, and so where Parse Server stores each key.
package struct ParseSchema: Sendable {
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
  package static let storageNames: KeyValuePairs = [
    "objectId": "_id", "createdAt": "_created_at", "updatedAt": "_updated_at",
    "sessionToken": "_session_token",
    "lastUsed": "_last_used", "timesUsed": "times_used",
  ]

  /// What `keys` returns whether asked or not.
  package static let alwaysReturned = ["_id", "_created_at", "_updated_at", "_rperm", "_wperm"].map(
    FieldPath.init(literal:))

  /// Whether the class has no other fields than the declared ones, as when `_SCHEMA` defines it.
  package var isComplete = false
  package private(set) var declaredTypes: [String: FieldType] = [:]
  /// What the stored objects show. A declared type wins.
  package var stored = FieldTypes()
  /// Each relation, with the value that every object has for it in a reply.
  private(set) var relations: [(name: String, value: Document)] = []
  private(set) var relationNames = NameSet()
  package private(set) var fileNames = NameSet()

  package init() {}

  /// Declares the types of a query's `schema`: `{"owner": {"type": "Pointer", "targetClass": "_User"}}`.
  mutating func declare(_ definitions: Document) throws(QueryError) {
    guard !definitions.isEmpty else { return }
    for (name, field) in definitions {
      declare(name, as: try FieldType(definition: field.documentValue, of: name))
    }
  }

  package mutating func declare(_ name: String, as type: FieldType) {
    let isNew = declaredTypes.updateValue(type, forKey: name) == nil
    if isNew, type == .file { fileNames.insert(name) }
    if isNew, case .relation(let targetClass?) = type {
      relations.append((name, ["__type": "Relation", "className": .string(targetClass)]))
      relationNames.insert(name)
    }
  }

  /// Declares the types that an export states, unless the schema says otherwise.
  package mutating func declare(stated: [String: FieldType]) {
    for (name, type) in stated.sorted(by: { $0.key < $1.key }) where !isComplete && declaredTypes[name] == nil
    {
      declare(name, as: type)
    }
  }

  /// The type of the field with this REST name, if it is declared or some object has it.
  package func type(of name: String) -> FieldType? {
    declaredTypes[name] ?? (stored.byName.isEmpty ? nil : stored.byName[name])
  }

  /// The REST names of the fields, in no order.
  package var names: Set<String> { Set(declaredTypes.keys).union(stored.byName.keys) }

  /// The types that decide how a query is read, as a query's `schema` spells them.
  package var document: Document {
    Document(
      names.sorted().compactMap { name in storageType(of: name)?.definition.map { (name, .document($0)) } })
  }

  /// The type used to read a query. Of inferred types, only pointers and arrays are reliable enough.
  private func storageType(of name: String) -> FieldType? {
    if let type = declaredTypes.isEmpty ? nil : declaredTypes[name] { return type == .unknown ? nil : type }
    guard !stored.byName.isEmpty, let type = stored.byName[name] else { return nil }
    return type.isPointer || type == .array ? type : nil
  }

  /// Resolves a key of a query. Unless `checksName`, a name that Parse refuses is taken as it is stored.
  func field(_ key: Bytes, checksName: Bool = true) throws(QueryError) -> Field {
    switch key {
    case "objectId": return Field(path: .id, type: .string)
    case "createdAt": return Field(path: FieldPath(literal: "_created_at"), type: .date, isTimestamp: true)
    case "updatedAt": return Field(path: FieldPath(literal: "_updated_at"), type: .date, isTimestamp: true)
    case "lastUsed": return Field(path: FieldPath(literal: "_last_used"), type: .date, isTimestamp: true)
    case "sessionToken": return Field(path: FieldPath(literal: "_session_token"), type: .string)
    case "timesUsed": return Field(path: FieldPath(literal: "times_used"), type: .number)
    case "_rperm", "_wperm": return Field(path: try FieldPath(key.string), type: .acl)
    default: break
    }
    guard !checksName || Self.isValidKey(key) else { throw Self.invalidKey(key.string) }
    let name = key.string
    if key.contains(UInt8(ascii: ".")) { return Field(path: try Self.dottedPath(name), isDotted: true) }
    let type = storageType(of: name)
    if case .pointer = type, !stored.storesPointersAsIDs {
      return Field(path: try FieldPath("_p_" + name), type: type)
    }
    return Field(path: try FieldPath(name), type: type)
  }

  func field(named name: String) throws(QueryError) -> Field {
    try name.withBytes { key throws(QueryError) in try field(key) }
  }

  package static func isValidKey(_ key: String) -> Bool { key.withBytes(isValidKey) }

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
  package static func restName(ofStored name: String) -> String {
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

  package static var keyRule: String { "a key is a letter, then letters, digits, underscores and dots" }
}
