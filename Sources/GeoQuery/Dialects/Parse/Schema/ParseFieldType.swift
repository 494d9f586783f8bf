/// The type of a field of a Parse class.
package enum ParseFieldType: Hashable, Sendable {
  case string, number, boolean, date, object, array, geoPoint, polygon, file, bytes, acl
  case pointer(targetClass: String?)
  case relation(targetClass: String?)
  /// The field exists, but its stored values do not agree on a type, or its definition names none.
  case unknown

  /// Each type without a target class, as the REST API names it. `_SCHEMA` has the same names in lower case.
  private static let plainTypes: [(name: String, type: ParseFieldType)] = [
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

  /// Whether this is a pointer to any class.
  package var isPointer: Bool { if case .pointer = self { true } else { false } }

  /// Whether this is a relation to any class.
  package var isRelation: Bool { if case .relation = self { true } else { false } }
}
