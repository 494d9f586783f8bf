import GeoQuery

/// Finds sessions and roles. These reads are the server's own, and no permission applies to them.
struct ParseAccounts {
  let store: Store
  /// The classes that have triggers, which the old server runs on its own reads of sessions and roles too.
  let triggered: Set<String>

  func caller(presenting credentials: ParseCredentials, statedBy stated: Gateway.Caller?) throws
    -> ParseCaller
  {
    guard credentials.key == .client else { return credentials.key == .master ? .master : .maintenance }
    let userID =
      if let stated { stated.userID } else {
        try credentials.sessionToken.map { try session(for: $0).userID }
      }
    guard let userID else { return try ParseCaller.anonymous.get() }
    return try caller(userID: userID, extraRoles: stated?.roles ?? [])
  }

  /// The session for `token`, and its user.
  ///
  /// - Throws: code 209 if there is none, it has expired, or its user is gone.
  func session(for token: String?) throws -> (id: Value, userID: String) {
    guard let token else { throw ParseFailure.badToken }
    guard !triggered.contains("_Session") else { throw Declined.triggers(on: "_Session") }
    let sessions = try store.documents(
      in: "_Session", whose: "_session_token", isAmong: [token], using: "_p_user", "expiresAt")
    guard let session = sessions.first else { throw try absence(from: "_Session") }
    guard let id = session["_id"], let user = session["_p_user"].flatMap(ParsePointer.init(stored:)),
      user.className == "_User"
    else { throw Declined("the session's user cannot be read") }
    switch session["expiresAt"] {
    case nil, .null:
      let columns = try store.database.statedSchema(of: "_Session").columns
      if !columns.isEmpty, !columns.contains("expiresAt") {
        throw Declined("the table of sessions has no column expiresAt")
      }
    case .date(let milliseconds):
      guard milliseconds > WallClock.milliseconds else {
        throw ParseFailure(.invalidSessionToken, "Session token is expired.")
      }
    default: throw Declined("the session's expiresAt is no date")
    }
    guard try !store.documents(in: "_User", whose: "_id", isAmong: [user.objectId]).isEmpty else {
      throw try absence(from: "_User")
    }
    return (id, user.objectId)
  }

  /// The SDKs log a user out on code 209, which must not happen only because an export lacks a collection.
  private func absence(from collection: String) throws -> any Error {
    try store.database.hasCollection(named: collection)
      ? ParseFailure.badToken : Declined("this server has no \(collection) to check a token with")
  }

  /// The user with their own roles, those of `extraRoles`, and all that these inherit.
  private func caller(userID: String, extraRoles: [String]) throws -> ParseCaller {
    // Such an id would take on the rights of a role.
    guard !userID.utf8.starts(with: "role:".utf8) else { throw ParseFailure.badToken }
    guard !triggered.contains("_Role") else { throw Declined.triggers(on: "_Role") }
    var ids = try store.owners(inJoin: "_Join:users:_Role", of: [userID])
    ids += try store.documents(in: "_Role", whose: "name", isAmong: extraRoles).compactMap(\.parseID)
    var (names, seen) = (extraRoles, Set<ExactString>())
    while case let fresh = ids.filter({ seen.insert(ExactString($0)).inserted }), !fresh.isEmpty {
      // A row of a join table can outlive its role, and then passes nothing on.
      let roles = try store.documents(in: "_Role", whose: "_id", isAmong: fresh, using: "name")
      names += roles.compactMap { $0["name"]?.stringValue }
      ids = try store.owners(inJoin: "_Join:roles:_Role", of: roles.compactMap(\.parseID))
    }
    return try ParseCaller(userID: userID, roles: names)
  }
}

extension Store {
  /// The objects whose relation holds any of `relatedIDs`.
  func owners(inJoin table: String, of relatedIDs: [String]) throws(QueryError) -> [String] {
    try documents(in: table, whose: "relatedId", isAmong: relatedIDs, using: "owningId").compactMap {
      $0["owningId"]?.stringValue
    }
  }
}
