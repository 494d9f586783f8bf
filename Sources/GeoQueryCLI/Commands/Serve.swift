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
  private static let maxMemory = Option<Int>(
    "--max-memory", "the MiB that all requests together may take (default: 384)")
  private static let log = Switch("--log", "print a line for each request, without its query, keys or tokens")

  static var serve: Command {
    Command(
      name: "serve", summary: "answer the read requests of a Parse or Kinvey app over HTTP",
      forms: ["FOLDER --triggers LIST", "--mongo URI --triggers LIST"],
      discussion: """
        FOLDER holds one data file for each collection, as mongodump and mongoexport leave them. The master key \
        comes from $PARSE_SERVER_MASTER_KEY or $KINVEY_MASTER_SECRET. SIGHUP reads the folder again, and SIGTERM \
        stops the server once the requests in hand are answered. A request whose reply is not known for certain \
        gets status 405, so that a proxy can ask the old server.
        """,
      sections: [
        Section("Options", [host, port, maxConnections, maxMemory, log]), GatewayOptions.section,
        DataOptions.section,
      ],
      examples: [
        "dump/app --app-id app --triggers none",
        "--mongo - --config parse-server.json --triggers Order,_User",
      ]
    ) { arguments, console in
      var options = try GatewayOptions.options(arguments)
      let isOnMongo = arguments.has(ServerOptions.mongo)
      guard isOnMongo || arguments.operands.count == 1 else {
        throw QueryError.usage(
          "one folder is needed", hint: "name the folder of collections, or give --mongo URI")
      }
      guard !options.applicationID.isEmpty else {
        throw QueryError.usage(
          "an application id is needed", hint: "give --app-id ID, or set PARSE_SERVER_APPLICATION_ID")
      }
      guard options.triggerClasses != nil else {
        throw QueryError.usage(
          "serve must be told which classes have triggers, since those can hide objects and do not run here",
          hint:
            "give --triggers A,B for those with beforeFind, afterFind or business logic, or --triggers none")
      }
      if let mebibytes = try arguments.value(of: maxMemory) {
        guard (1...1 << 30).contains(mebibytes) else {
          throw QueryError.usage("--max-memory must be from 1 to \(1 << 30)")
        }
        options.memoryLimit = mebibytes << 20
      }
      let connectionLimit = try arguments.value(of: maxConnections) ?? 1000
      guard connectionLimit > 0 else { throw QueryError.usage("--max-connections must be at least 1") }

      let listener = try HTTPListener(
        host: arguments.value(of: host) ?? "127.0.0.1", port: arguments.value(of: port) ?? 1337)
      let showsMount = options.api == .parse || arguments.has(GatewayOptions.mount)
      let address = ([listener.origin] + (showsMount ? options.mount : [])).joined(separator: "/")
      var folder = isOnMongo ? nil : ServedFolder(path: arguments.operands[0], options: options)
      let (gateway, notes) = try folder?.load(arguments, console) ?? mongoGateway(arguments, options: options)
      let service = ServedGateway(gateway, logsRequests: arguments.has(log))
      let signals = SignalWatch(grace: options.timeLimit ?? .zero)
      try listener.serve(connectionLimit: connectionLimit, options: options, service.response) {
        console.note("listening on \(address)")
        notes.forEach(console.note)
        while signals.next() == .reload {
          do {
            guard let (gateway, notes) = try folder?.load(arguments, console) else { continue }
            service.replace(with: gateway)
            console.note("reloaded \(arguments.operands[0])")
            notes.forEach(console.note)
          } catch {
            console.report(QueryError(anyError: error))
            console.note("the reload failed, so the old data is still served")
          }
        }
      }
      return .done
    }
  }

  /// A server that is down as this one starts may come up later. The first request after that checks the options.
  private static func mongoGateway(_ arguments: Arguments, options: Gateway.Options) throws
    -> (gateway: Gateway, notes: [String])
  {
    let gateway = Gateway(
      try GatewayOptions.mongoDatabase(arguments, timeout: options.timeLimit), options: options)
    do {
      try gateway.checkOptions()
      return (gateway, try gateway.survey().notes)
    } catch {
      guard error.code == .backend else { throw error }
      return (gateway, ["reads are declined until MongoDB has the data: \(error.message)"])
    }
  }
}
