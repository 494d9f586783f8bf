/// A class as `_SCHEMA` or a reply of `/schemas` defines it.
package struct ParseClassDefinition: Sendable {
  package let name: String
  package var schema: ParseSchema
  /// The class-level permissions as they were written, or `nil` if there are none.
  package let permissions: Value?
  /// Whether it says who may read. `_SCHEMA` leaves out the permissions of an open class, but `/schemas` never does.
  package let statesPermissions: Bool

  /// Reads a document of `_SCHEMA`, or one class of a reply of `/schemas`.
  ///
  /// - Throws: `invalid-data` if it is neither.
  package init(_ document: Document) throws(QueryError) {
    var schema = ParseSchema()
    schema.isComplete = true
    let permissions: Value?
    if let name = document["className"]?.stringValue, let fields = document["fields"]?.documentValue {
      for (key, field) in fields {
        do {
          schema.declare(key, as: try FieldType(definition: field.documentValue, of: key))
        } catch {
          throw error.recoded(as: .invalidData).at("class \(name.quoted)")
        }
      }
      self.name = name
      permissions = document["classLevelPermissions"]
      statesPermissions = permissions ?? .null != .null
    } else if let name = document["_id"]?.stringValue {
      for (key, type) in document where !key.hasPrefix("_") {
        schema.declare(key, as: type.stringValue.map(FieldType.init(storedName:)) ?? .unknown)
      }
      self.name = name
      // Metadata that is not an object may contain unreadable permissions, so do not treat it as absent.
      let metadata = document["_metadata"]
      permissions = metadata?.documentValue.map { $0["class_permissions"] } ?? metadata
      statesPermissions = true
    } else {
      throw QueryError(
        .invalidData, "\(document.json.abbreviated) defines no Parse class",
        hint: "give documents of _SCHEMA; a reply of /schemas goes in --schema")
    }
    self.schema = schema
    self.permissions = permissions == .null ? nil : permissions
  }

  /// Reads definitions, each of which may also be a whole reply of `/schemas`.
  package static func list(_ documents: [Document]) throws(QueryError) -> [ParseClassDefinition] {
    try documents.flatMap { $0["results"]?.arrayValue?.compactMap(\.documentValue) ?? [$0] }
      .map(ParseClassDefinition.init)
  }
}
