import GeoQuery

/// A client's stages as Parse Server sends them to MongoDB.
///
/// It gives fields their stored names, and pointers and dates their stored values, but only in `$match`, `$project`,
/// `$group` and the query of `$geoNear`. What its versions do in different ways is declined.
struct StoredPipeline {
  private static let storedNames = [
    "objectId": "_id", "createdAt": "_created_at", "updatedAt": "_updated_at",
  ]

  private let schema: ParseSchema
  private(set) var stages: [Document] = []
  /// Whether a group's key is a pointer, so that each `_id` of the results loses its class.
  private(set) var groupsByPointer = false

  init(_ written: [Document], of schema: ParseSchema) throws {
    self.schema = schema
    guard written.allSatisfy({ $0.withPacked(\.isPlainJSON) }) else {
      throw Declined("Parse Server reads no Extended JSON")
    }
    for var stage in written {
      if let filter = stage["$match"] { stage["$match"] = try stored(inFilter: filter) }
      if let fields = stage["$project"]?.documentValue {
        stage["$project"] = try stored(fields: fields, isProjection: true)
      }
      if var options = stage["$geoNear"]?.documentValue {
        options["query"] = try options["query"].map(stored(inFilter:))
        options["key"] = try locationKey(options["key"])
        stage["$geoNear"] = .document(options)
      }
      if var group = stage["$group"]?.documentValue {
        if group["_id"] == .null { group["_id"] = [:] }
        stage["$group"] = try stored(inGroup: .document(group))
        groupsByPointer =
          groupsByPointer || stage["$group"]?.documentValue?["_id"]?.stringValue?.contains("$_p_") == true
      }
      stages.append(stage)
    }
  }

  /// The server has an index only on a field of places.
  private func locationKey(_ written: Value?) throws -> Value {
    let keys = schema.names.filter { [.geoPoint, .polygon].contains(schema.type(of: $0)) }.map(Value.string)
    guard let key = written ?? (keys.count == 1 ? keys[0] : nil), keys.contains(key) else {
      throw Declined("$geoNear needs the 'key' of a GeoPoint or a Polygon")
    }
    return key
  }

  private func stored(inFilter value: Value) throws -> Value {
    if let fields = value.documentValue { return try stored(fields: fields, isProjection: false) }
    return try value.arrayValue.map { .array(try $0.map(stored(inFilter:))) } ?? value
  }

  private func stored(fields: Document, isProjection: Bool) throws -> Value {
    var result = Document()
    for (key, value) in fields {
      let (name, stored): (String, Value)
      switch schema.type(of: key) {
      case .pointer(let target):
        name = "_p_" + key
        if isProjection || value == .null || value.withPacked(\.isContainer) {
          stored = value
        } else if let target, let id = value.stringValue {
          stored = .string("\(target)$\(id)")
        } else {
          throw Declined("a pointer is matched by its id, as text")
        }
      case .date where !isProjection: (name, stored) = (Self.storedNames[key] ?? key, try dates(in: value))
      default: (name, stored) = (Self.storedNames[key] ?? key, try self.stored(inFilter: value))
      }
      guard result[name] == nil else { throw Declined("a stage names \(key.quoted) twice") }
      result.append(name, stored)
    }
    return .document(result)
  }

  /// JavaScript reads a time with no zone as local, and guesses at any other text that has a digit.
  private func dates(in value: Value) throws -> Value {
    if let fields = value.documentValue {
      return .document(Document(try fields.map { ($0.key, try dates(in: $0.value)) }))
    }
    if let text = value.stringValue {
      if !text.utf8.contains(where: \.isDigit) { return value }
      let hasZone =
        text.utf8.count == 10 || text.hasSuffix("Z") || text.dropFirst(10).contains { $0 == "+" || $0 == "-" }
      if hasZone, let time = ISODate.milliseconds(from: text) { return .date(milliseconds: time) }
    }
    throw Declined("in a stage, this server compares a Date only with ISO 8601 text that has a zone")
  }

  private func stored(inGroup value: Value) throws -> Value {
    switch value {
    case .null: throw Declined("Parse Server has an answer of its own to null in $group")
    case .array(let items): return .array(try items.map(stored(inGroup:)))
    case .document(let fields):
      return .document(Document(try fields.map { ($0.key, try stored(inGroup: $0.value)) }))
    case .string(let text):
      let name = String(text.dropFirst())
      if schema.type(of: name)?.isPointer == true { return .string("$_p_" + name) }
      return name == "objectId" ? value : Self.storedNames[name].map { .string("$" + $0) } ?? value
    default: return value
    }
  }
}

extension PackedValue {
  fileprivate var isPlainJSON: Bool {
    isContainer
      ? elements.allSatisfy(\.isPlainJSON) : [.null, .bool, .string, .int32, .int64, .double].contains(kind)
  }
}
