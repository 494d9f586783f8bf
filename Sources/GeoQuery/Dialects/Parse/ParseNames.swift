/// Turns the names and values of Parse's storage form back into those of its REST form.
struct ParseNames {
  /// A field as a `where` object names it.
  struct Key {
    var name: String
    var isPointer = false
    var isTimestamp = false
    var isDotted = false
  }

  private enum Use {
    case plain
    /// `isMarked` once an operand shows a reader that this is a pointer field.
    case pointer(isMarked: Bool)
  }

  private var uses: [String: Use] = [:]

  /// The types that a reader could not tell from the query.
  var schema: Document {
    let unmarked = uses.filter { if case .pointer(isMarked: false) = $0.value { true } else { false } }
    return Document(unmarked.keys.sorted().map { ($0, ["type": "Pointer"]) })
  }

  mutating func key(for path: FieldPath) throws(QueryError) -> Key {
    let isPointer = path.text.hasPrefix("_p_")
    let name = isPointer ? String(path.text.dropFirst(3)) : ParseSchema.restName(ofStored: path.text)
    // The name is right if the reader takes it to this very path.
    var schema = ParseSchema()
    if isPointer { schema.declare(name, as: .pointer(targetClass: nil)) }
    guard let field = try? schema.field(named: name), field.path == path else { throw Self.refusal(of: path) }
    if !field.isDotted { try note(name, isPointer: isPointer) }
    return Key(name: name, isPointer: isPointer, isTimestamp: field.isTimestamp, isDotted: field.isDotted)
  }

  /// The name for `keys` or `excludeKeys`, where a path through a pointer would mean the whole pointer.
  mutating func projectedName(for path: FieldPath) throws(QueryError) -> String {
    let key = try key(for: path)
    if key.isDotted { try note(path.root, isPointer: false) }
    return key.name
  }

  private mutating func note(_ name: String, isPointer: Bool) throws(QueryError) {
    switch (uses[name], isPointer) {
    case (nil, _): uses[name] = isPointer ? .pointer(isMarked: false) : .plain
    case (.plain, false), (.pointer, true): break
    case (.plain, true), (.pointer, false):
      throw .inexpressible(
        "both \(name.quoted) and \(("_p_" + name).quoted), which are one field to it", in: "Parse")
    }
  }

  private static func refusal(of path: FieldPath) -> QueryError {
    let stored = ParseSchema.storageNames.first { $0.key == path.text }?.value
    let (hint, remedy): (String, Remedy) =
      if path.root == "_geoloc" {
        ("give the field another name", .rename(old: "_geoloc", new: "location"))
      } else if let stored {
        (
          "Parse stores its own \(path.text) as \(stored); if that is meant, rename it",
          .rename(old: path.text, new: stored)
        )
      } else {
        ("\(ParseSchema.keyRule); give the field another name", .rename(old: "OLD", new: "NEW"))
      }
    return QueryError.inexpressible("the field name \(path.text.quoted)", in: "Parse", hint: hint)
      .remedied(by: remedy)
  }

  // MARK: Values

  /// The operand that `key` stores as `value`, if there is one. `marks` is for operators under which a Pointer
  /// shows a reader that the field holds pointers.
  mutating func operand(_ value: Value, on key: Key, marks: Bool) -> Value? {
    switch value {
    case .string where key.isPointer:
      guard let pointer = ParsePointer(stored: value) else { return nil }
      if marks { uses[key.name] = .pointer(isMarked: true) }
      return pointer.parseValue
    case .string: return key.isTimestamp ? nil : value
    case .array, .document: return Self.location(value)
    default: return try? Self.interiorOperand(value)
    }
  }

  /// The GeoPoint or Polygon that is stored as exactly `value`.
  private static func location(_ value: Value) -> Value? {
    func coordinate(_ pair: Value) -> Coordinate? {
      guard let numbers = pair.arrayValue, numbers.allSatisfy({ $0.withPacked(\.isPlainJSON) }) else {
        return nil
      }
      return pair.withPacked { PlanarPoint(pair: $0, allowingMore: false) }.flatMap { try? Coordinate($0) }
    }
    if let point = coordinate(value) { return point.parseValue }
    guard let ring = value.documentValue?["coordinates"]?.arrayValue?.first?.arrayValue,
      let polygon = try? ParsePolygon(ring.compactMap(coordinate)).parseValue,
      (try? polygon.withPacked(ParseStorage.topLevel))?.order(to: value) == 0
    else { return nil }
    return polygon
  }

  /// The operand that an array or an object stores as `value`.
  static func interiorOperand(_ value: Value) throws(QueryError) -> Value {
    try value.withPacked { packed throws(QueryError) in
      let operand = try packed.substituting(restForm)
      guard packed.isContainer else { return operand }
      guard !packed.isOperatorObject, packed["$regex"] == nil,
        (try? operand.withPacked(ParseStorage.interior)) == value
      else {
        throw .inexpressible(
          "a comparison with \(value.json.abbreviated), which it would misread", in: "Parse")
      }
      return operand
    }
  }

  private static func restForm(_ value: PackedValue) throws(QueryError) -> Value? {
    switch value.kind {
    case .date:
      if let iso = ISODate.text(from: value.payload(Int64.self)) {
        return ["__type": "Date", "iso": .string(iso)]
      }
    case .binary where value.contents.first == 0:
      return ["__type": "Bytes", "base64": .string(Base64.encode(value.contents.dropFirst()))]
    // Parse Server holds every number as a double.
    case .int64: if value.integer.flatMap(Double.init(exactly:)) != nil { return nil }
    case .double: if value.payload(Double.self).isFinite { return nil }
    default: if value.isPlainJSON { return nil }
    }
    throw .inexpressible(
      "the value \(Value(copying: value).json.abbreviated), which its JSON lacks", in: "Parse")
  }
}
