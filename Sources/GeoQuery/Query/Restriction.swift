/// What a client that is not trusted may ask for.
///
/// A policy is checked on the syntax tree, so it holds whichever dialect the query came in.
///
///     let policy = try Policy(fields: ["name", "_geoloc"], maxLimit: 100, require: ["tenant": "acme"])
///     let safe = try query.restricted(by: policy)
public struct Policy: Hashable, Sendable {
  var fields: AllowedFields?
  var allowsPatterns: Bool
  package internal(set) var maxLimit: Int?
  package internal(set) var defaultLimit: Int?
  var maxMeters: Double?
  var maxVertices: Int?
  var maxConditions: Int?
  /// Every result passes all of these.
  package internal(set) var requirements: [FilterNode]

  /// Whether a client may read the field at `path`.
  package func allows(_ path: FieldPath) -> Bool { fields?.allows(path) ?? true }

  package var hidesFields: Bool { fields != nil }

  /// Whether any document or field is out of a client's sight.
  package var hidesData: Bool { fields != nil || !requirements.isEmpty }
}

/// The policy that a query is under, and the query as its client wrote it.
///
/// A restricted query is never edited. A change is made to ``written``, and the policy is applied again.
final class Restriction: Hashable, Sendable {
  let policy: Policy
  let written: Query

  init(_ policy: Policy, of written: Query) {
    self.policy = policy
    self.written = written
  }

  static func == (a: Restriction, b: Restriction) -> Bool { a.policy == b.policy && a.written == b.written }

  func hash(into hasher: inout Hasher) { hasher.combine(policy) }
}

extension Query {
  /// The policy that has been applied.
  package var policy: Policy? { restriction?.policy }

  /// The query before any policy.
  var written: Query { restriction?.written ?? self }

  /// Whether a policy has been applied, which may hide the documents that do not match.
  package var isRestricted: Bool { restriction != nil }

  /// Whether a policy hides the field at `path`.
  package func hides(_ path: FieldPath) -> Bool { policy?.allows(path) == false }

  /// Whether a policy hides the field `id`, which otherwise stands in for a missing `_id`.
  package var hidesIDField: Bool { hides(FieldPath(literal: "id")) }

  /// The filter without what a policy requires.
  package var clientFilter: FilterNode {
    guard let added = restriction?.policy.requirements.count, added > 0 else { return root }
    return .and(root.conjuncts.dropLast(added))
  }
}
