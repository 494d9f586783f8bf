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
  package var written: Query { restriction?.written ?? self }

  /// Whether a policy has been applied, which may hide the documents that do not match.
  package var isRestricted: Bool { restriction != nil }

  /// Whether a policy hides the field at `path`.
  package func hides(_ path: FieldPath) -> Bool { policy?.allows(path) == false }

  /// Whether a policy hides the field `id`, which otherwise replaces a missing `_id`.
  package var hidesIDField: Bool { hides(FieldPath(literal: "id")) }

  /// The filter without what a policy requires.
  package var clientFilter: FilterNode {
    guard let added = restriction?.policy.requirements.count, added > 0 else { return root }
    return .and(root.conjuncts.dropLast(added))
  }
}
