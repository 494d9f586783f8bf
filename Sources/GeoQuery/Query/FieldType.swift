/// The type of a top-level field.
package enum FieldType: Hashable, Sendable {
  case string, number, boolean, date, object, array, geoPoint, polygon, file, bytes, acl
  case pointer(targetClass: String?)
  case relation(targetClass: String?)
  /// The field exists, but its stored values do not agree on a type, or its definition names none.
  case unknown

  /// The type that a stored value most likely has. A file cannot be told from its name, and so is a string.
  package init(guessedFrom value: PackedValue) {
    switch value.kind {
    case .string: self = .string
    case .int32, .int64, .double, .decimal: self = .number
    case .bool: self = .boolean
    case .date: self = .date
    case .binary: self = .bytes
    case .array:
      let pair = PlanarPoint(pair: value, allowingMore: false)
      self = pair?.isOnEarth == true ? .geoPoint : .array
    case .document: self = value["type"]?.equals(literal: "Polygon") == true ? .polygon : .object
    case .null, .pattern, .minKey, .maxKey, .timestamp, .objectID: self = .unknown
    }
  }

  package init(guessedFrom value: Value) { self = value.withPacked(FieldType.init(guessedFrom:)) }

  /// Whether this is a pointer to any class.
  package var isPointer: Bool { if case .pointer = self { true } else { false } }

  /// Whether this is a relation to any class.
  package var isRelation: Bool { if case .relation = self { true } else { false } }
}
