import GeoQuery

/// How far a role may read a Kinvey collection.
public enum KinveyAccess: String, Hashable, Sendable {
  /// Every entity, whatever its `_acl`.
  case always
  /// Every entity, unless its `_acl` has `gr: false` and does not name the user. This is the level Shared.
  case grant
  /// Only entities whose `_acl` has `gr: true` or names the user. This is the level Private.
  case entity
  /// Nothing, whatever the user's other roles allow.
  case never
}

/// A user who is reading.
struct KinveyUser {
  let id: String
  let roles: [String]
  let groups: [String]

  /// Keeps the entities that the user may read, or is `nil` if that is all of them.
  ///
  /// - Throws: `InsufficientCredentials` if the collection is closed to them.
  func policy(under permissions: [String: KinveyAccess]) throws -> Policy? {
    let held = permissions.filter { (["*"] + roles).contains(where: $0.key.isBytewiseEqual) }.values
    guard !held.isEmpty, !held.contains(.never) else {
      throw KinveyFailure(.insufficientCredentials, "this user may not read the collection")
    }
    if held.contains(.always) { return nil }
    var tests: [Value] = [["_acl.gr": true], ["_acl.creator": .string(id)], ["_acl.r": .string(id)]]
    for (path, names) in [("_acl.roles.r", roles), ("_acl.groups.r", groups)] where !names.isEmpty {
      tests.append([path: ["$in": .array(names.map(Value.string))]])
    }
    // An `_acl` that is text, as in a table, cannot be applied, and so grants nothing.
    if held.contains(.grant) { tests.append(["_acl.gr": .null, "_acl": ["$not": ["$type": "string"]]]) }
    return try Policy(require: ["$or": .array(tests)])
  }
}
