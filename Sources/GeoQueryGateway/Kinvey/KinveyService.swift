import GeoQuery

/// Kinvey's REST API, for reading.
final class KinveyService: RESTService {
  private let database: AppDatabase
  private let options: Gateway.Options

  /// The collection that holds the app's users.
  private static let users = "user"
  private static let headers = Gateway.Response.headers(
    allowing: ["Authorization", "Content-Type"]
      + [
        "Api-Version", "Device-Information", "Device-Info", "Client-App-Version", "Custom-Request-Properties",
        "Request-Id", "Skip-Business-Logic", "Include-Headers-In-Response", "ResponseWrapper",
      ].map { "X-Kinvey-" + $0 },
    exposing: ["X-Kinvey-Request-Start"])

  init(_ database: QueryDatabase, _ options: Gateway.Options) {
    self.database = AppDatabase(database, bindsLocation: true)
    self.options = options
  }

  func prepare(within budget: Budget) {}

  func response(to request: Gateway.Request, within budget: Budget) -> Gateway.Response {
    let start = ("X-Kinvey-Request-Start", ISODate.text(from: WallClock.milliseconds) ?? "")
    do {
      let body = try reply(to: request, in: Store(database: database, budget: budget))
      return Gateway.Response(status: 200, headers: Self.headers + [start], body: body)
    } catch {
      return response(to: KinveyFailure(error, within: budget))
    }
  }

  func response(to overrun: Overrun) -> Gateway.Response { response(to: KinveyFailure(overrun)) }

  private func response(to failure: KinveyFailure) -> Gateway.Response {
    let headers = Self.headers + (failure.status == 405 ? [Gateway.Response.allowedMethods] : [])
    return Gateway.Response(
      status: failure.status, headers: headers, json: failure.body, failure: failure.cause)
  }

  private func reply(to request: Gateway.Request, in store: Store) throws -> [UInt8] {
    if request.method == "OPTIONS" { return Array("{}".utf8) }
    try request.checkSize()
    let address = try QueryString(target: request.path)
    var path = address.path.dropFirst(address.path.starts(with: options.mount) ? options.mount.count : 0)
    guard request.isRead(route: path, body: Document()) else {
      throw KinveyFailure(.methodNotAllowed, "this server only reads")
    }
    if path == ["health"] { return Array(#"{"status":"ok"}"#.utf8) }
    let noRoute = KinveyFailure(.routeNotFound, "there is no such route")
    guard let service = path.popFirst(), service == "appdata" || service == "user", let app = path.popFirst(),
      path.count <= 2
    else { throw noRoute }
    guard app == options.applicationID else {
      throw KinveyFailure(.appNotFound, "there is no app with this key")
    }

    var reply = ReplyText(budget: store.budget)
    let answer: Document
    if service == "user" {
      guard path == ["_me"] else { throw noRoute }
      answer = try currentUser(of: request, in: store)
    } else if let name = path.popFirst() {
      let collection = try collection(named: name, for: request, in: store)
      switch path.first {
      case nil:
        try reply.appendList(collection.list(address.parameters)) { entity, json in
          entity.withPacked { json.appendJavaScript($0) }
        }
        return reply.bytes
      case "_count": answer = ["count": Value(try collection.count(address.parameters))]
      case "_deltaset", "_group":
        throw KinveyFailure(.featureUnavailable, "only list, get and _count are offered")
      case let id? where id.hasPrefix("_"):
        throw KinveyFailure(.invalidIdentifier, "an id cannot start with _")
      case let id?: answer = try collection.entity(withID: id, address.parameters)
      }
    } else {
      // The SDKs ping with the app secret, which reads no data and so is not checked.
      answer = ["version": "4", "kinvey": .string("hello \(app)"), "appName": .string(app)]
    }
    answer.withPacked { reply.json.appendJavaScript($0) }
    return reply.bytes
  }

  private func caller(of request: Gateway.Request) throws(KinveyFailure) -> Gateway.Caller {
    if let caller = request.caller, caller != .anonymous { return caller }
    if request.caller == nil {
      if let basic = request.basicCredentials, basic.name == options.applicationID,
        options.isMasterKey(basic.secret)
      {
        guard options.acceptsMasterKey(from: request) else {
          throw KinveyFailure(.invalidCredentials, "the master secret is not accepted from this address")
        }
        return .master
      }
      // Two of them would mean that the proxy added its own to a client's.
      let named = request.headers.filter { options.userHeader?.equalsIgnoringASCIICase($0.name) == true }
      if named.count == 1, !named[0].value.isEmpty { return .user(named[0].value) }
    }
    throw KinveyFailure(.invalidCredentials, "the request names no user, and has no master secret")
  }

  private func collection(named name: String, for request: Gateway.Request, in store: Store) throws
    -> KinveyCollection
  {
    let caller = try caller(of: request)
    guard name.utf8.count < 128, !name.utf8.contains(where: ".$\0".utf8.contains) else {
      throw KinveyFailure(.invalidIdentifier, "\(name.quoted) is no name of a collection")
    }
    guard let id = caller.userID else {
      return KinveyCollection(name: name, store: store, acl: nil, appPolicy: nil)
    }
    // Users hold credentials, and a name with _ is one of Kinvey's own.
    let isInternal = name == Self.users || name.utf8.first == UInt8(ascii: "_")
    let permissions = options.collectionPermissions[name] ?? (isInternal ? [:] : ["*": .grant])
    let stored = try entity(ofUser: id, in: store)?["_kmd"]?.documentValue?["roles"]?.arrayValue ?? []
    let roles = caller.roles + stored.compactMap { $0.documentValue?["roleId"]?.stringValue }
    let acl = try KinveyUser(id: id, roles: roles, groups: caller.groups).policy(under: permissions)
    return KinveyCollection(name: name, store: store, acl: acl, appPolicy: options.policy)
  }

  /// The user's entity without its secrets, or just the id if the data has none.
  private func currentUser(of request: Gateway.Request, in store: Store) throws -> Document {
    guard let id = try caller(of: request).userID else {
      throw KinveyFailure(.insufficientCredentials, "the master secret is no user")
    }
    var user = try entity(ofUser: id, in: store, under: options.policy) ?? ["_id": .string(id)]
    var metadata = user["_kmd"]?.documentValue
    metadata?["authtoken"] = nil
    user["_kmd"] = metadata.map(Value.document)
    user["password"] = nil
    user["_socialIdentity"] = nil
    return user
  }

  private func entity(ofUser id: String, in store: Store, under policy: Policy? = nil) throws(QueryError)
    -> Document?
  {
    let query = Query(whose: "_id", isAmong: KinveyParameters.storedForms(ofID: id))
    return try store.documents(in: Self.users, query, under: policy).first
  }
}
