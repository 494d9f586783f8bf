import GeoQuery

/// Who is reading.
struct ParseCaller: Sendable {
  let isMaster: Bool
  let userID: String?
  /// What ACLs and permissions may call them: `*`, their id, and `role:NAME` for each role.
  let names: [String]
  /// Keeps the objects whose ACL lets them read. Master has none.
  let acl: Policy?

  static let master = ParseCaller(isMaster: true, userID: nil, names: [], acl: nil)

  init(userID: String?, roles: some Sequence<String>) throws(QueryError) {
    let names = ["*"] + (userID.map { [$0] } ?? []) + roles.map { "role:" + $0 }
    // An object that still has its ACL in REST form was imported wrongly, and must not pass for one without.
    let readable: Document = ["_rperm": ["$in": .array([.null] + names.map(Value.string))], "ACL": .null]
    self.init(isMaster: false, userID: userID, names: names, acl: try Policy(require: readable))
  }

  private init(isMaster: Bool, userID: String?, names: [String], acl: Policy?) {
    self.isMaster = isMaster
    self.userID = userID
    self.names = names
    self.acl = acl
  }

  var pointer: ParsePointer? { userID.map { ParsePointer(className: "_User", objectId: $0) } }
}

/// Finds sessions and roles. These reads are the server's own, and no permission applies to them.
struct ParseAccounts {
  let store: Store

  /// The session that `token` opens, and its user.
  ///
  /// - Throws: code 209 if there is none, it has expired, or its user is gone.
  func session(for token: String?, requiringExpiry: Bool) throws -> (id: Value, userID: String) {
    guard let token,
      let session = try store.documents(in: "_Session", whose: "_session_token", isAmong: [token]).first,
      let id = session["_id"], let user = session["_p_user"].flatMap(ParsePointer.init(stored:)),
      user.className == "_User"
    else { throw ParseFailure.badToken }
    switch session["expiresAt"] {
    case .date(let milliseconds) where milliseconds > WallClock.milliseconds: break
    case nil where !requiringExpiry: break
    default: throw ParseFailure(.invalidSessionToken, "Session token is expired.")
    }
    guard try !store.documents(in: "_User", whose: "_id", isAmong: [user.objectId]).isEmpty else {
      throw ParseFailure.badToken
    }
    return (id, user.objectId)
  }

  /// The user with their own roles, those of `extraRoles`, and all that these inherit.
  func caller(userID: String, extraRoles: [String] = []) throws -> ParseCaller {
    // Such an id would take on the rights of a role.
    guard !userID.utf8.starts(with: "role:".utf8) else { throw ParseFailure.badToken }
    var ids = try store.owners(inJoin: "_Join:users:_Role", of: [userID])
    ids += try store.documents(in: "_Role", whose: "name", isAmong: extraRoles).compactMap(\.parseID)
    var (names, seen) = (Set(extraRoles), Set<String>())
    while case let fresh = ids.filter({ seen.insert($0).inserted }), !fresh.isEmpty {
      // A row of a join table can outlive its role, and then passes nothing on.
      let roles = try store.documents(in: "_Role", whose: "_id", isAmong: fresh)
      names.formUnion(roles.compactMap { $0["name"]?.stringValue })
      ids = try store.owners(inJoin: "_Join:roles:_Role", of: roles.compactMap(\.parseID))
    }
    return try ParseCaller(userID: userID, roles: names.sorted())
  }
}

extension Store {
  /// The objects whose relation holds any of `relatedIDs`.
  func owners(inJoin table: String, of relatedIDs: [String]) throws(QueryError) -> [String] {
    try documents(in: table, whose: "relatedId", isAmong: relatedIDs).compactMap {
      $0["owningId"]?.stringValue
    }
  }
}

extension Document {
  /// The `objectId` of a stored object.
  var parseID: String? { self["_id"]?.stringValue }
}
