/// The types that stored documents show their fields to have.
package struct FieldTypes: Equatable, Sendable {
  /// By the name that clients use: `owner` for a pointer that is stored as `_p_owner`.
  var byName: [String: FieldType] = [:]
  /// Whether a pointer is a bare id under its own name, as in a table that Parse Dashboard exported.
  package var storesPointersAsIDs = false

  package init() {}

  /// The keys under which the field `name` may be stored.
  static func storedKeys(of name: String) -> [String] { ["_p_" + name, name] }
}
