/// What a client that is not trusted may ask for.
///
/// A policy is checked on the syntax tree, so it applies whichever dialect the query came in.
///
///     let policy = try Policy(fields: ["name", "_geoloc"], maxLimit: 100, require: ["tenant": "acme"])
///     let safe = try query.restricted(by: policy)
public struct Policy: Hashable, Sendable {
  var fields: AllowedFields?
  var allowsPatterns = true
  package internal(set) var maxLimit: Int?
  package internal(set) var defaultLimit: Int?
  var maxMeters: Double?
  var maxVertices: Int?
  var maxConditions: Int?
  /// Every result passes all of these.
  package internal(set) var requirements: [FilterNode]

  init(requirements: [FilterNode]) { self.requirements = requirements }

  /// Whether a client may read the field at `path`.
  package func allows(_ path: FieldPath) -> Bool { fields?.allows(path) ?? true }

  /// The same for a name in the data. One that is no path is not allowed.
  func allows(name: String) -> Bool { (try? FieldPath(name)).map(allows) == true }

  /// The fields that `require` tests, outside `$elemMatch`.
  package var requiredPaths: [FieldPath] { FilterNode.and(requirements).paths }

  package var hidesFields: Bool { fields != nil }

  /// Whether any document or field is hidden from clients.
  package var hidesData: Bool { fields != nil || !requirements.isEmpty }
}
