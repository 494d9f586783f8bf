/// What a client that is not trusted may ask for.
///
/// A policy is checked on the syntax tree, so it holds whichever dialect the query came in.
///
///     let policy = try Policy(fields: ["name", "_geoloc"], maxLimit: 100, require: ["tenant": "acme"])
///     let safe = try query.restricted(by: policy)
public struct Policy: Hashable, Sendable {
  struct Parts: Hashable {
    var fields: AllowedFields?
    var allowsPatterns: Bool
    var maxLimit: Int?
    var defaultLimit: Int?
    var maxMeters: Double?
    var maxVertices: Int?
    var maxConditions: Int?
    var requirements: [FilterNode]
  }

  private var parts: CopyOnWrite<Parts>

  init(_ parts: Parts) { self.parts = CopyOnWrite(parts) }

  var fields: AllowedFields? {
    get { parts.value.fields }
    set { parts.value.fields = newValue }
  }

  var allowsPatterns: Bool {
    get { parts.value.allowsPatterns }
    set { parts.value.allowsPatterns = newValue }
  }

  package internal(set) var maxLimit: Int? {
    get { parts.value.maxLimit }
    set { parts.value.maxLimit = newValue }
  }

  package internal(set) var defaultLimit: Int? {
    get { parts.value.defaultLimit }
    set { parts.value.defaultLimit = newValue }
  }

  var maxMeters: Double? {
    get { parts.value.maxMeters }
    set { parts.value.maxMeters = newValue }
  }

  var maxVertices: Int? {
    get { parts.value.maxVertices }
    set { parts.value.maxVertices = newValue }
  }

  var maxConditions: Int? {
    get { parts.value.maxConditions }
    set { parts.value.maxConditions = newValue }
  }

  /// Every result passes all of these.
  package internal(set) var requirements: [FilterNode] {
    get { parts.value.requirements }
    set { parts.value.requirements = newValue }
  }

  /// Whether a client may read the field at `path`.
  package func allows(_ path: FieldPath) -> Bool { fields?.allows(path) ?? true }

  /// The fields that `require` tests, outside `$elemMatch`.
  package var requiredPaths: [FieldPath] {
    var paths: [FieldPath] = []
    FilterNode.and(requirements).forEachField { path, _ in paths.append(path) }
    return paths
  }

  package var hidesFields: Bool { fields != nil }

  /// Whether any document or field is out of a client's sight.
  package var hidesData: Bool { fields != nil || !requirements.isEmpty }
}
