import GeoQuery

/// Who is reading.
struct ParseCaller: Sendable {
  private let key: ParseCredentials.Key
  let userID: String?
  /// What ACLs and permissions may call them: `*`, their id, and `role:NAME` for each role.
  let names: [ExactString]
  /// Keeps the objects whose ACL lets them read. Master has none.
  let acl: Policy?

  static let master = ParseCaller(key: .master)
  static let maintenance = ParseCaller(key: .maintenance)
  static let anonymous = Result { () throws(QueryError) in try ParseCaller(userID: nil, roles: []) }

  init(userID: String?, roles: [String]) throws(QueryError) {
    let names = ["*"] + (userID.map { [$0] } ?? []) + roles.map { "role:" + $0 }
    // An object that still has its ACL in REST form was imported wrongly, and must not count as public.
    let readable: Document = ["_rperm": ["$in": .array([.null] + names.map(Value.string))], "ACL": .null]
    (key, self.userID, self.names, acl) = (
      .client, userID, names.map(ExactString.init(_:)), try Policy(require: readable)
    )
  }

  private init(key: ParseCredentials.Key) { (self.key, userID, names, acl) = (key, nil, [], nil) }

  /// Whether they pass every check.
  var isMaster: Bool { key != .client }

  /// Whether the old server shows them the fields that it keeps for itself.
  var seesInternalFields: Bool { key == .maintenance }

  var pointer: ParsePointer? { userID.map { ParsePointer(className: "_User", objectId: $0) } }
}

extension Document {
  /// The `objectId` of a stored object.
  var parseID: String? { self["_id"]?.stringValue }
}
