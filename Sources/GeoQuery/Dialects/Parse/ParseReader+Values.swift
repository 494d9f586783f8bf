extension ParseReader {
  /// `{key: value}`, with no operator.
  mutating func equality(with operand: PackedValue, on field: Field) throws(QueryError) -> Condition {
    if field.isDotted { return .equals(try interiorValue(of: operand, on: field)) }
    guard field.type == .array else { return .equals(try value(of: operand, on: field)) }
    guard operand.kind != .array else { throw Self.notAValue(operand) }
    return .allOf([.value(try interiorValue(of: operand, on: field))])
  }

  /// An operand as `field` would store it.
  mutating func value(of operand: PackedValue, on field: Field) throws(QueryError) -> Value {
    switch operand.kind {
    case .int32, .int64, .double, .bool, .null: return Value(copying: operand)
    case .string:
      if field.isTimestamp { return try ParseStorage.date(operand) }
      guard case .pointer(let targetClass) = field.type, !schema.stored.storesPointersAsIDs else {
        return .string(operand.contents.string)
      }
      guard let targetClass else {
        throw QueryError(
          .invalidQuery, "a bare id needs the field's class", hint: "give 'targetClass' in the schema")
      }
      return ParsePointer(className: targetClass, objectId: operand.contents.string).stored
    default:
      if field.type == .array { return try interiorValue(of: operand, on: field) }
      if schema.stored.storesPointersAsIDs, operand["__type"]?.equals(literal: "Pointer") == true {
        return .string(try ParsePointer(operand).objectId)
      }
      if let point = try checkLocation(operand, on: field) { return point.planar.value }
      guard let stored = try ParseStorage.topLevel(operand) else { throw Self.notAValue(operand) }
      return stored
    }
  }

  /// An operand as an array or an object would hold it.
  mutating func interiorValue(of operand: PackedValue, on field: Field) throws(QueryError) -> Value {
    if let stranger = operand.firstNested(where: { !$0.isPlainJSON }) { throw Self.notAValue(stranger) }
    guard !operand.isOperatorObject else { throw Self.notAValue(operand) }
    try checkLocation(operand, on: field)
    return try ParseStorage.interior(operand)
  }

  private static func notAValue(_ operand: PackedValue) -> QueryError {
    if operand["$relativeTime"] != nil { return misplacedRelativeTime }
    let hint =
      switch operand.kind {
      case .array: "test a list with $in, $all or $containedBy"
      case .document: "test its fields with dotted keys; a Date, Pointer or GeoPoint needs its __type"
      case .date: #"write {"__type": "Date", "iso": "2024-01-31T09:30:00.000Z"}"#
      case .pattern: #"write {"$regex": "^a", "$options": "i"}"#
      default: "Parse takes plain JSON, not Extended JSON"
      }
    return QueryError(.invalidQuery, "Parse cannot compare with \(operand.typeDescription) here", hint: hint)
  }
}

extension PackedValue {
  /// Whether JSON has this type without the help of Extended JSON.
  var isPlainJSON: Bool {
    switch kind {
    case .string, .document, .array, .null, .bool, .int32, .int64, .double: true
    case .binary, .pattern, .minKey, .maxKey, .date, .timestamp, .objectID, .decimal: false
    }
  }
}
