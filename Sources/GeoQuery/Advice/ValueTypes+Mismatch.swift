extension ValueTypes {
  static var text: ValueTypes { ValueTypes(.string) }
  static var number: ValueTypes { ValueTypes(.double) }
  static var pattern: ValueTypes { ValueTypes(.pattern) }

  init(_ kind: PackedValue.Kind) {
    let isNumber = kind == .int32 || kind == .int64 || kind == .decimal
    self.init(rawValue: 1 << UInt32((isNumber ? .double : kind).rawValue))
  }

  /// The types that a comparison with `operand` sees. `nil` for null, MinKey and MaxKey, which see a missing field.
  init?(matching operand: Value) {
    switch operand {
    case .null, .minKey, .maxKey: return nil
    case .int32, .int64, .double, .decimal: self = .number
    case .string: self = .text
    case .bool: self.init(.bool)
    case .document: self.init(.document)
    case .array: self.init(.array)
    case .date: self.init(.date)
    case .objectID: self.init(.objectID)
    case .binary: self.init(.binary)
    case .regularExpression: self = .pattern
    case .timestamp: self.init(.timestamp)
    }
  }

  /// The type of `value`, and those of the elements of an array.
  init(in value: PackedValue) {
    self.init(value.kind)
    guard value.kind == .array else { return }
    for element in value.elements { formUnion(ValueTypes(in: element)) }
  }

  private static let names: KeyValuePairs<PackedValue.Kind, String> = [
    .string: "text", .double: "numbers", .bool: "Booleans", .date: "dates", .objectID: "ObjectIds",
    .document: "objects", .binary: "binary data", .timestamp: "timestamps", .array: "arrays",
    .pattern: "patterns", .minKey: "MinKey", .maxKey: "MaxKey", .null: "null",
  ]

  /// The names, without null, arrays and patterns where there is more to say.
  var phrase: String {
    let telling = subtracting([ValueTypes(.null), ValueTypes(.array), .pattern])
    let shown = telling.isEmpty ? self : telling
    return Self.names.filter { shown.contains(ValueTypes($0.key)) }.map(\.value).joined(separator: " and ")
  }

  /// How to compare with these stored types, for a query that gave one of `given`.
  fileprivate func remedy(for given: ValueTypes) -> String {
    if contains(ValueTypes(.objectID)) {
      return
        #"write the id as {"$oid": "<24 hexadecimal digits>"}, in a MongoDB filter or as the argument of a "#
        + "predicate's %@; a Parse query has no form for it"
    }
    if contains(ValueTypes(.date)) {
      return
        #"write the date as {"$date": "2024-01-31T00:00:00Z"} in a MongoDB filter, or as a Date in a Parse "#
        + "query; Kinvey's queries turn every date into text"
    }
    if contains(.number), given.contains(.text) { return "write the number without quotes" }
    if contains(ValueTypes(.bool)) { return "write true or false, without quotes" }
    if contains(.text) {
      return given.contains(.number)
        ? "put the value in quotes, or store numbers, since text sorts \"10\" before \"9\""
        : "write the value as text, in the form that is stored"
    }
    return contains(ValueTypes(.document))
      ? "test one of its fields by a dotted path, or a location with a shape"
      : "give a value of the stored type"
  }
}

extension QueryWarning {
  static func typeMismatch(at path: FieldPath, stored: ValueTypes, given: ValueTypes) -> QueryWarning {
    QueryWarning(
      .typeMismatch,
      "nothing matches: \(path.text.quoted) holds \(stored.phrase), but is compared with \(given.phrase); "
        + stored.remedy(for: given))
  }
}
