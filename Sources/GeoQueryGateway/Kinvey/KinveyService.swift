import GeoQuery

/// Kinvey's REST API, for reading.
final class KinveyService: RESTService {
  typealias Failure = KinveyFailure

  /// The collection that holds the app's users.
  private static let users = "user"

  let database: AppDatabase
  private let replyHeaders: ReplyHeaders
  private let checkedOptions = Memo<Void>()

  private var options: Gateway.Options { database.options }

  init(_ database: AppDatabase) {
    self.database = database
    replyHeaders = ReplyHeaders(
      allowing: ["Authorization", "Content-Type"]
        + [
          "Api-Version", "Device-Information", "Device-Info", "Client-App-Version",
          "Custom-Request-Properties",
          "Request-Id", "Skip-Business-Logic", "Include-Headers-In-Response", "ResponseWrapper",
        ].map { "X-Kinvey-" + $0 },
      exposing: ["X-Kinvey-Request-Start"], options: database.options)
  }

  func headers(for request: Gateway.Request) -> [(name: String, value: String)] {
    replyHeaders.headers(for: request) + [
      ("X-Kinvey-Request-Start", ISODate.text(from: WallClock.milliseconds) ?? "")
    ]
  }

  func checkOptions(within budget: Budget) throws(QueryError) {
    try checkedOptions.value { () throws(QueryError) in
      try database.requireNamedClasses(among: database.collectionNames)
      try database.requireCollections()
    }
  }

  func survey() throws(QueryError) -> AccessSurvey {
    let names = try database.collectionNames()
    var survey = AccessSurvey(collections: Set(names))
    for name in names where !permissions(of: name).isEmpty {
      if let reason = try closure(of: name, forMaster: false, within: Budget()) {
        survey.notes.append(reason)
      }
    }
    survey.note(
      unknown: names.filter {
        !Self.isInternal($0) && options.collectionPermissions[$0] == nil && !options.isPublic
      },
      remedy: "give their collectionPermissions in --config, or give --public")
    if options.userHeader == nil, options.masterKey == nil {
      survey.notes.append("no one can read: give --user-header, or set KINVEY_MASTER_SECRET")
    }
    return survey
  }

  func reply(to request: Gateway.Request, in store: Store) throws -> [UInt8] {
    if request.method == "OPTIONS" { return Array("{}".utf8) }
    let address = try QueryString(target: request.path)
    var path = address.path.dropFirst(address.path.starts(with: options.mount) ? options.mount.count : 0)
    guard request.isRead(route: path, body: Document()) else { throw Declined.write }
    if path == ["health"] { return Array(#"{"status":"ok"}"#.utf8) }
    guard let service = path.popFirst(), let app = path.popFirst(),
      service == "appdata" ? path.count <= 2 : service == "user" && path == ["_me"]
    else { throw Declined.route }
    guard app.isBytewiseEqual(to: options.applicationID) else {
      throw KinveyFailure(.appNotFound, "there is no app with this key")
    }
    guard request.header("X-Kinvey-ResponseWrapper") == nil else {
      throw Declined("this server wraps no reply")
    }
    try checkOptions(within: store.budget)

    var reply = ReplyText(meter: ReplyMeter(store.budget))
    let answer: Document
    if service == "user" {
      answer = try currentUser(of: request, in: store)
    } else if let name = path.popFirst() {
      let collection = try collection(named: name, for: request, in: store)
      switch path.first {
      case nil:
        try reply.appendList(collection.list(address.parameters)) { entity, json in
          json.appendJavaScript(.document(entity))
        }
        return try reply.finished()
      case "_count": answer = ["count": Value(try collection.count(address.parameters))]
      // On this error the SDKs read the whole collection instead.
      case "_deltaset": throw KinveyFailure(.missingConfiguration, "this server keeps no record of changes")
      case let id? where id.hasPrefix("_"): throw Declined.route
      case let id?: answer = try collection.entity(withID: id, address.parameters)
      }
    } else {
      // The SDKs ping with the app secret, which reads no data and so is not checked.
      answer = [
        "version": "4", "kinvey": .string("hello \(app)"), "appName": .string(app),
        "environmentName": .string(app),
      ]
    }
    reply.json.appendJavaScript(.document(answer))
    return try reply.finished()
  }

  private func caller(of request: Gateway.Request) throws(KinveyFailure) -> Gateway.Caller {
    if let caller = request.caller, caller != .anonymous { return caller }
    if request.caller == nil {
      if let basic = request.basicCredentials, basic.name.isBytewiseEqual(to: options.applicationID) {
        do {
          if try request.presents(basic.secret, as: options.masterKey, from: options.masterKeyAddresses) {
            return .master
          }
        } catch {
          throw KinveyFailure(.invalidCredentials, error.message)
        }
      }
      // Two of them would mean that the proxy added its own to a client's.
      let named = request.headers.filter { options.userHeader?.equalsIgnoringASCIICase($0.name) == true }
      if named.count == 1, !named[0].value.isEmpty { return .user(named[0].value) }
    }
    throw KinveyFailure(.invalidCredentials, "the request names no user, and has no master secret")
  }

  /// Users hold credentials, and a name with _ is one of Kinvey's own.
  private static func isInternal(_ name: String) -> Bool {
    name == users || name.utf8.first == UInt8(ascii: "_")
  }

  private func permissions(of name: String) -> [String: KinveyAccess] {
    options.collectionPermissions[name] ?? (options.isPublic && !Self.isInternal(name) ? ["*": .grant] : [:])
  }

  private func closure(of name: String, forMaster isMaster: Bool, within budget: Budget) throws(QueryError)
    -> String?
  {
    try database.audit(of: name, within: budget).closedReason(forMaster: isMaster).map {
      "the collection \(name.quoted) is closed: \($0)"
    }
  }

  private func requireNoBusinessLogic(on name: String) throws(Declined) {
    if options.triggerClasses?.contains(name) == true { throw .triggers(on: name) }
  }

  /// An export of the users may hold what Kinvey sends to no other user.
  private func requireNoCredentials(in name: String, of store: Store) throws {
    guard name == Self.users || name.lowercased() == "users" else { return }
    let query = Query(Field("password").exists || Field("_kmd.authtoken").exists)
    guard try store.count(in: name, query, under: nil) == 0 else {
      throw KinveyFailure(.insufficientCredentials, "the collection holds passwords or tokens")
    }
  }

  private func collection(named name: String, for request: Gateway.Request, in store: Store) throws
    -> KinveyCollection
  {
    let caller = try caller(of: request)
    guard name.utf8.count < 128, !name.utf8.contains(where: ".$\0".utf8.contains) else {
      throw Declined.route
    }
    try requireNoBusinessLogic(on: name)
    var acl: Policy?
    if let id = caller.userID {
      let (user, permissions) = (try entity(ofUser: id, in: store), permissions(of: name))
      let stored = user?["_kmd"]?.documentValue?["roles"]?.arrayValue ?? []
      let roles = caller.roles + stored.compactMap { $0.documentValue?["roleId"]?.stringValue }
      acl = try KinveyUser(id: id, roles: roles, groups: caller.groups).policy(under: permissions)
      guard user != nil || request.caller != nil || !permissions.values.contains(.never) else {
        throw Declined("this server does not know the user's roles, and one of them could forbid the read")
      }
      try requireNoCredentials(in: name, of: store)
    }
    if let reason = try closure(of: name, forMaster: caller.isMaster, within: store.budget) {
      throw KinveyFailure(.insufficientCredentials, reason)
    }
    return KinveyCollection(
      name: name, store: store, acl: acl, appPolicy: caller.isMaster ? nil : options.policy(in: name))
  }

  /// The user's entity, with the token that they sent and no stored secret. The SDKs keep it as the active user, so
  /// a part of it will not do.
  private func currentUser(of request: Gateway.Request, in store: Store) throws -> Document {
    guard let id = try caller(of: request).userID else {
      throw KinveyFailure(.insufficientCredentials, "the master secret is no user")
    }
    try requireNoBusinessLogic(on: Self.users)
    guard var user = try entity(ofUser: id, in: store, under: options.policy(in: Self.users)),
      var metadata = user["_kmd"]?.documentValue, user["_socialIdentity"] == nil
    else { throw Declined("this server cannot give the whole of this user") }
    metadata["authtoken"] = request.authorization(by: "Kinvey").map(Value.string)
    user["_kmd"] = .document(metadata)
    user["password"] = nil
    return user
  }

  private func entity(ofUser id: String, in store: Store, under policy: Policy? = nil) throws(QueryError)
    -> Document?
  {
    let query = Query(whose: "_id", isAmong: KinveyParameters.storedForms(ofID: id))
    return try store.documents(in: Self.users, query, under: policy).first
  }
}
