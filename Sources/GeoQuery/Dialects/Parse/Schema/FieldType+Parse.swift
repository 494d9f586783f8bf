// How Parse spells the types of fields.
extension FieldType {
  /// Each type without a target class, as the REST API names it. `_SCHEMA` has the same names in lower case.
  private static let plainTypes: [(name: String, type: FieldType)] = [
    ("String", .string), ("Number", .number), ("Boolean", .boolean), ("Date", .date), ("Object", .object),
    ("Array", .array), ("GeoPoint", .geoPoint), ("Polygon", .polygon), ("File", .file), ("Bytes", .bytes),
    ("ACL", .acl),
  ]

  /// Reads the REST form, such as `{"type": "Pointer", "targetClass": "_User"}`, for the field `name`.
  init(definition: Document?, of name: String) throws(QueryError) {
    let (word, target) = (definition?["type"]?.stringValue, definition?["targetClass"]?.stringValue)
    if word == "Pointer" {
      self = .pointer(targetClass: target)
    } else if word == "Relation" {
      self = .relation(targetClass: target)
    } else if let plain = Self.plainTypes.first(where: { $0.name == word }) {
      self = plain.type
    } else {
      let meant = word?.closestMatch(in: Self.plainTypes.map(\.name) + ["Relation", "Pointer"])
      throw QueryError(
        .invalidQuery, "the schema gives \(name.quoted) no type that Parse has",
        hint: meant.map { "did you mean '\($0)'?" } ?? #"write {"type": "Pointer", "targetClass": "_User"}"#)
    }
  }

  /// Reads the form that `_SCHEMA` holds: `string`, `*_User` or `relation<_Role>`.
  init(storedName: String) {
    if storedName.hasPrefix("*") {
      self = .pointer(targetClass: String(storedName.dropFirst()))
    } else if storedName.hasPrefix("relation<"), storedName.hasSuffix(">") {
      self = .relation(targetClass: String(storedName.dropFirst("relation<".count).dropLast()))
    } else {
      self = Self.plainTypes.first { $0.name.lowercased() == storedName }?.type ?? .unknown
    }
  }

  /// The REST form, or `nil` for ``unknown``.
  var definition: Document? {
    func reference(_ type: Value, _ target: String?) -> Document {
      target.map { ["type": type, "targetClass": .string($0)] } ?? ["type": type]
    }
    switch self {
    case .pointer(let target): return reference("Pointer", target)
    case .relation(let target): return reference("Relation", target)
    default: return Self.plainTypes.first { $0.type == self }.map { ["type": .string($0.name)] }
    }
  }
}
