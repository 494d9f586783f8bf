/// The objects that replace the pointers at one path of a reply.
package protocol ParseInclusion: AnyObject {
  /// The inclusion for the field `key` of what lies at this path, if an include names it.
  func inclusion(under key: String) -> (any ParseInclusion)?

  /// Writes the object that a pointer names, or returns `false` if it is missing or may not be read.
  func writeObject(at pointer: ParsePointer, to text: inout ByteBuffer) -> Bool
}

/// Writes the stored objects of one class as JSON in Parse's REST form.
///
/// As on Parse Server, a stored key that starts with `_` and has no REST form, such as `_hashed_password`, is never
/// written. If an incomplete schema lacks the field, a pair in range is a GeoPoint.
package struct ParseObjectWriter: Sendable {
  package let schema: ParseSchema
  /// The only fields to write, beside the id, the timestamps, the ACL and the relations. `nil` is all.
  package var selected: NameSet?
  /// Fields to leave out, other than those.
  package var excluded = NameSet()
  /// Fields that the reader may not see, relations among them.
  package var hidden = NameSet()
  /// What a File's `url` has in front of its name. With none, files have no `url`.
  package var fileURLPrefix: String?
  /// Fields to add to each object, such as `className`.
  package var extraFields = Document()

  package init(schema: ParseSchema = ParseSchema()) { self.schema = schema }

  /// Whether the field with this REST name is written, if an object has it.
  @inline(__always)
  package func shows(_ name: String) -> Bool { name.withBytes(shows) }

  func shows(_ name: Bytes) -> Bool {
    name.first != UInt8(ascii: "_") && !hidden.contains(name) && !excluded.contains(name)
      && selected?.contains(name) != false
  }

  /// The object as a document, in which dates, pointers and the like are plain objects with `__type`.
  package func object(_ stored: Document) throws(QueryError) -> Document {
    var text = ByteBuffer()
    stored.withPacked { write($0, to: &text) }
    let object = try Value(jsonBytes: text.bytes, maxBytes: .max, maxDepth: Limits.maxDepth + 2)
    _ = consume text
    return object.documentValue ?? Document()
  }

  /// Appends one object. Pointers at the paths of `inclusion` become the objects that they name.
  package func write(
    _ stored: Document, to text: inout ByteBuffer, including inclusion: (any ParseInclusion)? = nil
  ) {
    stored.withPacked { write($0, to: &text, including: inclusion) }
  }

  private func write(
    _ stored: PackedValue, to text: inout ByteBuffer, including inclusion: (any ParseInclusion)? = nil
  ) {
    var (readers, writers, hasLogins) = (PackedValue?.none, PackedValue?.none, false)
    text.append(UInt8(ascii: "{"))
    for (key, value) in stored.fields {
      guard key.first == UInt8(ascii: "_") else {
        write(field: key, value, of: stored, to: &text, inclusion)
        continue
      }
      switch key {
      case "_id": text.appendField("objectId") { $0.appendParseID(value) }
      case "_created_at": text.appendField("createdAt") { $0.appendJavaScript(value) }
      case "_updated_at": text.appendField("updatedAt") { $0.appendJavaScript(value) }
      case "_rperm": readers = value.kind == .array ? value : nil
      case "_wperm": writers = value.kind == .array ? value : nil
      case "_acl": break
      case "_session_token" where shows(("sessionToken" as StaticString).bytes):
        text.appendField("sessionToken") { $0.appendParseValue(value) }
      case "_last_used" where shows(("lastUsed" as StaticString).bytes):
        text.appendField("lastUsed") { $0.appendJavaScript(value) }
      case _ where key.starts(with: "_p_".utf8):
        write(pointer: key.part(3..<key.count), value, to: &text, inclusion)
      default: hasLogins = hasLogins || Self.provider(of: key, value) != nil
      }
    }
    if hasLogins, shows(("authData" as StaticString).bytes) { writeLogins(of: stored, to: &text) }
    if !schema.relations.isEmpty { writeRelations(to: &text) }
    if readers != nil || writers != nil {
      text.appendField("ACL") { $0.appendParseACL(readers: readers, writers: writers) }
    }
    extraFields.withPacked { extra in
      for (key, value) in extra.fields { text.appendField(key) { $0.appendJSON(value) } }
    }
    text.closeList(with: "}")
  }

  private func write(
    field storedKey: Bytes, _ value: PackedValue, of object: PackedValue, to text: inout ByteBuffer,
    _ inclusion: (any ParseInclusion)?
  ) {
    let key = storedKey.equals(literal: "times_used") ? ("timesUsed" as StaticString).bytes : storedKey
    guard shows(key), !schema.relationNames.contains(key) else { return }
    if value.kind == .null, !showsNull(key.string, of: object) { return }
    if value.kind == .string, schema.fileNames.contains(key) {
      text.appendField(key) { $0.appendParseFile(named: value.contents, urlPrefix: fileURLPrefix) }
    } else if value.kind == .array, let point = PlanarPoint(pair: value, allowingMore: false),
      type(of: key, value) == .geoPoint
    {
      text.appendField(key) { $0.appendParseGeoPoint(point) }
    } else if value.kind == .document, let ring = value["coordinates"]?.firstElement, ring.kind == .array,
      type(of: key, value) == .polygon
    {
      text.appendField(key) { $0.appendParsePolygon(ring: ring) }
    } else {
      text.appendParseField(key, value, including: inclusion?.inclusion(under: key.string))
    }
  }

  /// A pointer that was created as null is stored under its plain name, where it stays once `_p_NAME` is set. Parse
  /// Server reads only `_p_NAME` when fields are selected or excluded.
  private func showsNull(_ name: String, of object: PackedValue) -> Bool {
    if selected != nil || !excluded.names.isEmpty, schema.type(of: name)?.isPointer == true { return false }
    return ("_p_" + name).withBytes { object[bytes: $0] }?.kind != .string
  }

  private func type(of key: Bytes, _ value: PackedValue) -> FieldType? {
    if let type = schema.type(of: key.string), type != .unknown { return type }
    return schema.isComplete ? nil : FieldType(guessedFrom: value)
  }

  private func write(
    pointer key: Bytes, _ value: PackedValue, to text: inout ByteBuffer, _ inclusion: (any ParseInclusion)?
  ) {
    guard shows(key), let (className, id) = ParsePointer.parts(ofStored: value),
      !schema.isComplete || schema.type(of: key.string)?.isPointer == true
    else { return }
    guard let included = inclusion?.inclusion(under: key.string) else {
      return text.appendField(key) { $0.appendParsePointer(className: className, id: id) }
    }
    let pointer = ParsePointer(className: className.string, objectId: id.string)
    text.appendField(key, ifWritten: { included.writeObject(at: pointer, to: &$0) })
  }

  /// The `P` of a login that is stored as `_auth_data_P`. One that was unlinked is null.
  private static func provider(of key: Bytes, _ value: PackedValue) -> Bytes? {
    let prefix = "_auth_data_".utf8
    return key.starts(with: prefix) && value.kind != .null ? key.part(prefix.count..<key.count) : nil
  }

  private func writeLogins(of stored: PackedValue, to text: inout ByteBuffer) {
    text.appendField("authData") { text in
      text.append(UInt8(ascii: "{"))
      for (key, value) in stored.fields {
        guard let provider = Self.provider(of: key, value) else { continue }
        guard provider.equals(literal: "mfa") else {
          text.appendParseField(provider, value)
          continue
        }
        // A second factor's secret, number and recovery codes are never written.
        let isEnabled = value["secret"] != nil || value["mobile"] != nil
        text.appendField(provider) {
          $0.append(literal: isEnabled ? #"{"status":"enabled"}"# : #"{"status":"disabled"}"#)
        }
      }
      text.closeList(with: "}")
    }
  }

  private func writeRelations(to text: inout ByteBuffer) {
    for (name, relation) in schema.relations where !hidden.names.contains(name) {
      name.withBytes { key in
        text.appendField(key) { text in relation.withPacked { text.appendJSON($0) } }
      }
    }
  }
}
