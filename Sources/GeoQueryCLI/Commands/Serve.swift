import GeoQuery
import GeoQueryGateway
import GeoQueryHTTP

extension Command {
  private static let host = Option<String>("--host", "ADDRESS", "where to listen (default: 127.0.0.1)")
  private static let port = Option<UInt16>("--port", "N", "the port; 0 picks a free one (default: 1337)") {
    text in
    guard let port = UInt16(text) else { throw QueryError.usage("expected 0 to 65535, not \(text.quoted)") }
    return port
  }
  private static let maxConnections = Option<Int>("--max-connections", "the most at one time (default: 1000)")
  private static let log = Switch("--log", "print a line for each request, without its query, keys or tokens")

  static var serve: Command {
    Command(
      name: "serve", summary: "answer the read requests of a Parse or Kinvey app over HTTP",
      forms: ["FOLDER", "--mongo URI"],
      discussion: """
        FOLDER holds one data file for each collection, as mongodump and mongoexport leave them. The master key \
        comes from $PARSE_SERVER_MASTER_KEY or $KINVEY_MASTER_SECRET. SIGHUP reads the folder again, and SIGTERM \
        stops the server once the requests in hand are answered.
        """,
      sections: [
        Section("Options", [host, port, maxConnections, log]), GatewayOptions.section, DataOptions.section,
      ],
      examples: ["dump/app --app-id app", "--mongo - --config parse-server.json --host 0.0.0.0"]
    ) { arguments, console in
      var options = try GatewayOptions.options(arguments, console)
      let isOnMongo = arguments.has(ServerOptions.mongo)
      guard isOnMongo || arguments.operands.count == 1 else {
        throw QueryError.usage(
          "one folder is needed", hint: "name the folder of collections, or give --mongo URI")
      }
      guard !options.applicationID.isEmpty else {
        throw QueryError.usage(
          "an application id is needed", hint: "give --app-id ID, or set PARSE_SERVER_APPLICATION_ID")
      }
      let connectionLimit = try arguments.value(of: maxConnections) ?? 1000
      guard connectionLimit > 0 else { throw QueryError.usage("--max-connections must be at least 1") }

      let listener = try HTTPListener(
        host: arguments.value(of: host) ?? "127.0.0.1", port: arguments.value(of: port) ?? 1337)
      let showsMount = options.api == .parse || arguments.has(GatewayOptions.mount)
      let address = ([listener.origin] + (showsMount ? options.mount : [])).joined(separator: "/")
      options.publicServerURL = options.publicServerURL ?? address
      var folder = isOnMongo ? nil : ServedFolder(path: arguments.operands[0], options: options)
      // A server that is down as this one starts may come up later, so it is not asked yet.
      let service = ServedGateway(
        try folder?.load(arguments, console)
          ?? Gateway(GatewayOptions.mongoDatabase(arguments, timeout: options.timeLimit), options: options),
        logsRequests: arguments.has(log))
      var notes: [String] = []
      if options.api == .kinvey, options.userHeader == nil, options.masterKey == nil {
        notes.append("no one can read: give --user-header, or set KINVEY_MASTER_SECRET")
      } else if options.api == .parse, folder?.hasSchema == false, !options.definesPermissions {
        notes.append("the folder has no _SCHEMA, so every class is open to all, but for its objects' ACLs")
      }
      let signals = SignalWatch()
      let grace = (options.timeLimit ?? .zero) + .seconds(1)
      try listener.serve(connectionLimit: connectionLimit, grace: grace, service.response) {
        console.note("listening on \(address)")
        for note in notes { console.note(note) }
        while signals.next() == .reload {
          do {
            guard let gateway = try folder?.load(arguments, console) else { continue }
            service.replace(with: gateway)
            console.note("reloaded \(arguments.operands[0])")
          } catch {
            console.report(QueryError(anyError: error))
            console.note("the reload failed, so the old data is still served")
          }
        }
      }
      return .done
    }
  }
}
