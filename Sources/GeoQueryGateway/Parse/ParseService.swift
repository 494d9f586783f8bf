import GeoQuery

/// Parse Server's REST API, for reading.
final class ParseService: RESTService {
  typealias Failure = ParseFailure

  let database: AppDatabase
  private let catalog: ParseCatalog
  private let mount: [String]
  private let replyHeaders: ReplyHeaders
  private let checkedOptions = Memo<Void>()

  init(_ database: AppDatabase) {
    self.database = database
    catalog = ParseCatalog(database)
    mount = database.options.mount
    replyHeaders = ReplyHeaders(
      allowing: ["Content-Type", "Pragma", "Cache-Control", "X-Requested-With"]
        + [
          "Application-Id", "Master-Key", "REST-API-Key", "Javascript-Key", "Client-Version", "Session-Token",
          "Revocable-Session", "Request-Id",
        ].map { "X-Parse-" + $0 },
      exposing: ["X-Parse-Job-Status-Id", "X-Parse-Push-Status-Id"], options: database.options)
  }

  func headers(for request: Gateway.Request) -> [(name: String, value: String)] {
    replyHeaders.headers(for: request)
  }

  func checkOptions(within budget: Budget) throws(QueryError) {
    try checkedOptions.value { () throws(QueryError) in
      let store = Store(database: database, budget: budget)
      try database.requireNamedClasses { () throws(QueryError) in
        try catalog.definedNames(in: store)
          + database.collectionNames() + ParseClass.system.union(ParseClass.masterOnly).sorted()
      }
      // With no app, as when `batch` only searches, the rest does not matter, and no server need be asked.
      guard !database.options.applicationID.isEmpty else { return }
      try database.requireCollections()
      try catalog.requireUsableDefinitions(in: store)
    }
  }

  func survey() throws(QueryError) -> AccessSurvey {
    let (store, names) = (Store(database: database, budget: Budget()), try database.collectionNames())
    var survey = AccessSurvey(collections: Set(names))
    (survey.defined, survey.hooked) = (
      Set(try catalog.definedNames(in: store)), try catalog.hookedClasses(in: store)
    )
    var unknown: [String] = []
    for name in names where ParseCatalog.mayBeClass(name) {
      guard
        survey.defined.contains(name)
          || database.options.isPublic && catalog.isUndefinedClass(name, among: names)
      else {
        unknown.append(name)
        continue
      }
      let parseClass = try QueryError.wrapping {
        try catalog.parseClass(named: name, for: ParseCaller.anonymous.get(), in: store)
      }
      if let reason = parseClass?.closedReason(forMaster: false) ?? parseClass?.misreading {
        survey.notes.append(reason)
      }
    }
    if database.isUnchanging, case let absent = survey.defined.subtracting(names).sorted(), !absent.isEmpty {
      survey.notes.append("empty, since they have no file: \(absent.joined(separator: ", ").abbreviated)")
    }
    let prefix = names.contains("_SCHEMA") ? nil : ParseCatalog.prefixes(ofSchemasAmong: names).first
    survey.note(
      unknown: unknown,
      remedy: prefix.map { "set collectionPrefix to \((database.options.collectionPrefix + $0).quoted)" }
        ?? "add them to _SCHEMA or --schema, or give --public")
    return survey
  }

  func reply(to request: Gateway.Request, in store: Store) throws -> [UInt8] {
    let address = try QueryString(target: request.path)
    let (path, isMounted) = (address.path.dropFirst(mount.count), address.path.starts(with: mount))
    if isMounted, request.method == "OPTIONS" { return Array("{}".utf8) }
    if address.path == ["health"] || isMounted && path == ["health"] {
      return Array(#"{"status":"ok"}"#.utf8)
    }
    guard isMounted, let route = ParseRoute(path) else { throw Declined.route }
    let sent: Document
    // A body past a limit may be that of a save.
    do { sent = try request.bodyFields() } catch { throw Declined(error.clientMessage) }
    guard request.isRead(route: path, body: sent) else { throw Declined.write }

    let (body, options) = (try sent.asParseServerReadsIt(), database.options)
    let credentials = try ParseCredentials(request, body: body, options: options)
    try checkOptions(within: store.budget)
    let triggered = try catalog.hookedClasses(in: store).union(options.triggerClasses ?? [])
    let accounts = ParseAccounts(store: store, triggered: triggered)
    let caller = try accounts.caller(presenting: credentials, statedBy: request.caller)
    let reading = ParseReading(catalog, store: store, caller: caller, triggered: triggered, request: request)
    let arguments = ParseArguments(address: address, body: body, dropping: credentials.bodyKeys)
    // If the host named the caller, the token was not checked, so do not echo it.
    let token = request.caller == nil ? credentials.sessionToken : nil

    switch route {
    case .find(let className): return try reading.findReply(in: className, arguments.forFind(by: caller))
    case .get(let className, let id):
      return try reading.getReply(in: className, arguments.forGet(id: id), sessionToken: token)
    case .aggregate(let className):
      guard credentials.key == .master else { throw ParseFailure.unauthorized("the master key is required") }
      guard let (key, parameters) = try arguments.forDistinct() else {
        return try reading.aggregateReply(of: arguments.forPipeline(), in: className)
      }
      return try reading.distinctReply(of: key, in: className, parameters)
    case .currentUser:
      let id = try caller.userID ?? accounts.session(for: token).userID
      var extra: Document = ["__type": "Object", "className": "_User"]
      extra["sessionToken"] = token.map(Value.string)
      return try reading.ownReply(in: "_User", id: .string(id), adding: extra)
    case .currentSession: return try reading.ownReply(in: "_Session", id: accounts.session(for: token).id)
    }
  }
}
