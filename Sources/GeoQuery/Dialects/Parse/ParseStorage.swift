/// Converts Parse's REST form to the form in which Parse Server stores it in MongoDB.
package enum ParseStorage {
  /// An object of a REST reply or an export, as it is stored.
  ///
  /// Relations and `className` are not stored with an object, so they are left out. Locations are converted but not
  /// validated: one that is out of range stays so.
  ///
  /// - Throws: `invalid-data`, naming the field, for a `__type` value or an ACL that is malformed.
  package static func document(fromREST object: Document) throws(QueryError) -> Document {
    // Parse Server writes the id first, and the permissions and timestamps last.
    var (id, fields, permissions, timestamps) = (Fields(), Fields(), Fields(), Fields())
    try object.withPacked { packed throws(QueryError) in
      for (key, value) in packed.fields {
        do throws(QueryError) {
          switch key {
          case "objectId": id.append(("_id", Value(copying: value)))
          case "className", "__type": break
          case "ACL": permissions += try Self.permissions(value)
          case "createdAt", "updatedAt": timestamps += try stored(key.string, timestamp: value)
          case "lastUsed": fields += try stored(key.string, timestamp: value)
          case "authData" where value.kind == .document:
            for login in value.fields {
              fields.append(("_auth_data_" + login.key.string, try interior(login.value)))
            }
          default: fields += try stored(key.string, value)
          }
        } catch {
          throw error.recoded(as: .invalidData).at("field \(key.string.quoted)")
        }
      }
    }
    return Document(id + fields + permissions + timestamps)
  }

  private typealias Fields = [(String, Value)]

  private static func stored(_ key: String, timestamp value: PackedValue) throws(QueryError) -> Fields {
    value.kind == .string ? [(storageName(key), try date(value))] : try stored(key, value)
  }

  private static func stored(_ key: String, _ value: PackedValue) throws(QueryError) -> Fields {
    let type = value["__type"]
    if type?.equals(literal: "Relation") == true { return [] }
    // An included object is stored as the pointer that it came from.
    if type?.equals(literal: "Pointer") == true || type?.equals(literal: "Object") == true {
      return [("_p_" + key, try ParsePointer(value).stored)]
    }
    guard let converted = try topLevel(value) else { return [(storageName(key), try interior(value))] }
    return [(storageName(key), converted)]
  }

  /// The name under which a key other than a pointer is stored: `_id` for `objectId`.
  package static func storageName(_ key: String) -> String {
    ParseSchema.storageNames.first { $0.key == key }?.value ?? key
  }

  private static func permissions(_ acl: PackedValue) throws(QueryError) -> Fields {
    if acl.kind == .null { return [] }
    guard acl.kind == .document, acl.elements.allSatisfy({ $0.kind == .document }) else {
      throw malformed("an ACL", #"{"*": {"read": true}}"#)
    }
    var (readers, writers, legacy) = ([Value](), [Value](), Document())
    for (holder, rights) in acl.fields {
      var granted = Document()
      if rights["read"].map(Value.init(copying:)) == true {
        readers.append(.string(holder.string))
        granted.append("r", true)
      }
      if rights["write"].map(Value.init(copying:)) == true {
        writers.append(.string(holder.string))
        granted.append("w", true)
      }
      if !granted.isEmpty { legacy.append(holder.string, .document(granted)) }
    }
    return [("_wperm", .array(writers)), ("_rperm", .array(readers)), ("_acl", .document(legacy))]
  }
}

// MARK: Values

extension ParseStorage {
  /// A `__type` object as a field stores it, or `nil` for any other value.
  static func topLevel(_ object: PackedValue) throws(QueryError) -> Value? {
    guard let type = object["__type"], type.kind == .string else { return nil }
    switch type.contents {
    case "Pointer": return try ParsePointer(object).stored
    case "GeoPoint":
      guard let latitude = object["latitude"], let longitude = object["longitude"], latitude.isNumber,
        longitude.isNumber
      else { throw malformed("a GeoPoint", geoPointExample, code: .invalidGeometry) }
      return [Value(copying: longitude), Value(copying: latitude)]
    case "Polygon": return try polygon(object)
    case "File":
      guard let name = object["name"], name.kind == .string else {
        throw malformed("a File", #"{"__type": "File", "name": "map.png"}"#)
      }
      return Value(copying: name)
    default: return try dateOrBytes(object)
    }
  }

  /// A value as an array or an object holds it: only dates and bytes are converted.
  static func interior(_ value: PackedValue) throws(QueryError) -> Value {
    guard value.isContainer else { return Value(copying: value) }
    return try value.substituting { part throws(QueryError) in
      part["__type"]?.equals(literal: "Pointer") == true
        ? try ParsePointer(part).parseValue : try dateOrBytes(part)
    }
  }

  static var geoPointExample: String { #"{"__type": "GeoPoint", "latitude": 40, "longitude": -30}"# }

  static func date(_ iso: PackedValue?) throws(QueryError) -> Value {
    guard let iso, iso.kind == .string, let milliseconds = ISODate.milliseconds(from: iso.contents.string)
    else {
      throw malformed("a Date", #"{"__type": "Date", "iso": "2024-01-31T09:30:00.000Z"}"#)
    }
    return .date(milliseconds: milliseconds)
  }

  private static func dateOrBytes(_ object: PackedValue) throws(QueryError) -> Value? {
    guard let type = object["__type"] else { return nil }
    if type.equals(literal: "Date") { return try date(object["iso"]) }
    guard type.equals(literal: "Bytes") else { return nil }
    guard let text = object["base64"], text.kind == .string, let bytes = Base64.decode(text.contents.string)
    else {
      throw malformed("a Bytes value", #"{"__type": "Bytes", "base64": "AQI="}"#)
    }
    return .binary(bytes)
  }

  /// `[latitude, longitude]` pairs become a closed GeoJSON ring, which is longitude first.
  private static func polygon(_ object: PackedValue) throws(QueryError) -> Value {
    guard let pairs = object["coordinates"], pairs.kind == .array,
      pairs.elements.allSatisfy({ $0.kind == .array && PlanarPoint(pair: $0, allowingMore: false) != nil })
    else {
      let example = #"{"__type": "Polygon", "coordinates": [[0, 0], [0, 1], [1, 1]]}, latitude first"#
      throw malformed("a Polygon", example, code: .invalidGeometry)
    }
    var ring = pairs.elements.map { Value.array($0.elements.map(Value.init(copying:)).reversed()) }
    if let first = ring.first, let last = ring.last, first.order(to: last) != 0 { ring.append(first) }
    return ["type": "Polygon", "coordinates": [.array(ring)]]
  }

  static func malformed(_ what: String, _ example: String, code: QueryError.Code = .invalidQuery)
    -> QueryError
  {
    QueryError(code, "\(what) is malformed", hint: "write \(example)")
  }
}
