/// The types that stored documents show their fields to have.
package struct FieldTypes: Equatable, Sendable {
  /// By the name that clients use: `owner` for a pointer that is stored as `_p_owner`.
  var byName: [String: FieldType] = [:]
  /// The types that an export states by its `__type`s and lists, which their stored forms no longer show.
  package internal(set) var stated: [String: FieldType] = [:]
  /// What stands before a name in the `url`s of its Files. No more than two are kept.
  var fileURLPrefixes = Set<String>()
  /// Whether a pointer is a bare id under its own name, as in a table that Parse Dashboard exported.
  package var storesPointersAsIDs = false

  package init() {}

  /// The keys under which the field `name` may be stored.
  static func storedKeys(of name: String) -> [String] { ["_p_" + name, name] }
}
