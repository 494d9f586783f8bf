import GeoQuery

/// Parse Server's REST API, for reading.
final class ParseService: RESTService {
  let options: Gateway.Options
  let catalog: ParseCatalog
  let fileURLPrefix: String
  private let database: AppDatabase
  private let mount: [String]
  private let anonymous = Result { () throws(QueryError) in try ParseCaller(userID: nil, roles: []) }

  private static let headers = Gateway.Response.headers(
    allowing: ["Content-Type", "Pragma", "Cache-Control", "X-Requested-With"]
      + [
        "Application-Id", "Master-Key", "REST-API-Key", "Javascript-Key", "Client-Version", "Session-Token",
        "Revocable-Session", "Request-Id",
      ].map { "X-Parse-" + $0 },
    exposing: ["X-Parse-Job-Status-Id", "X-Parse-Push-Status-Id"])

  init(_ database: QueryDatabase, _ options: Gateway.Options) {
    self.options = options
    self.database = AppDatabase(database)
    catalog = ParseCatalog(options, for: self.database)
    mount = options.mount
    let server = options.publicServerURL ?? (["http://127.0.0.1:1337"] + options.mount).joined(separator: "/")
    fileURLPrefix =
      "\(server.hasSuffix("/") ? String(server.dropLast()) : server)/files/\(options.applicationID)/"
  }

  func prepare(within budget: Budget) throws(QueryError) {
    try catalog.refresh(from: Store(database: database, budget: budget))
  }

  func response(to request: Gateway.Request, within budget: Budget) -> Gateway.Response {
    do {
      return Gateway.Response(
        status: 200, headers: Self.headers, body: try reply(to: request, within: budget))
    } catch {
      return response(to: ParseFailure(error, within: budget))
    }
  }

  func response(to overrun: Overrun) -> Gateway.Response { response(to: ParseFailure(overrun)) }

  private func response(to failure: ParseFailure) -> Gateway.Response {
    let headers = Self.headers + (failure.status == 405 ? [Gateway.Response.allowedMethods] : [])
    return Gateway.Response(
      status: failure.status, headers: headers, json: failure.body, failure: failure.cause)
  }

  private func reply(to request: Gateway.Request, within budget: Budget) throws -> [UInt8] {
    if request.method == "OPTIONS" { return Array("{}".utf8) }
    guard request.mayBeRead else { throw ParseFailure.write }
    try request.checkSize()
    let address = try ParseFailure.readingParameters { try QueryString(target: request.path) }
    let path = address.path.dropFirst(mount.count)
    let isMounted = address.path.starts(with: mount)
    if address.path == ["health"] || (isMounted && path == ["health"]) {
      return Array(#"{"status":"ok"}"#.utf8)
    }
    guard isMounted else { throw ParseFailure.noRoute }

    let body: Document
    do { body = try request.bodyFields() } catch {
      throw ParseFailure(status: 400, nil, "the body cannot be read: \(error.message)")
    }
    guard request.isRead(route: path, body: body) else { throw ParseFailure.write }
    let credentials = try ParseCredentials(request, body: body, options: options)
    let store = Store(database: database, budget: budget)
    let identity = try identify(credentials, statedBy: request.caller, in: store)
    let reading = ParseReading(self, store: store, caller: identity)
    let arguments = ParseArguments(address: address, body: body, dropping: credentials.bodyKeys)
    // A token that the host's word stood in for was never checked, and so is not handed back.
    let token = request.caller == nil ? credentials.sessionToken : nil

    switch ParseRoute(path) {
    case nil: throw ParseFailure.noRoute
    case .find(let className): return try reading.findReply(in: className, arguments.forFind())
    case .get(let className, let id):
      return try reading.getReply(in: className, arguments.forGet(id: id), sessionToken: token)
    case .distinct(let className):
      guard identity.isMaster else { throw ParseFailure.unauthorized("the master key is required") }
      let (key, parameters) = try arguments.forDistinct()
      return try reading.distinctReply(of: key, in: className, parameters)
    case .currentUser:
      let id = try identity.userID ?? session(for: token, in: store).userID
      var extra: Document = ["__type": "Object", "className": "_User"]
      extra["sessionToken"] = token.map(Value.string)
      return try reading.ownReply(in: "_User", id: .string(id), adding: extra)
    case .currentSession: return try reading.ownReply(in: "_Session", id: session(for: token, in: store).id)
    }
  }

  private func identify(_ credentials: ParseCredentials, statedBy stated: Gateway.Caller?, in store: Store)
    throws
    -> ParseCaller
  {
    if credentials.isMaster { return .master }
    let userID =
      if let stated { stated.userID } else {
        try credentials.sessionToken.map { try session(for: $0, in: store).userID }
      }
    guard let userID else { return try anonymous.get() }
    return try ParseAccounts(store: store).caller(userID: userID, extraRoles: stated?.roles ?? [])
  }

  private func session(for token: String?, in store: Store) throws -> (id: Value, userID: String) {
    try ParseAccounts(store: store).session(for: token, requiringExpiry: options.requiresSessionExpiry)
  }
}
