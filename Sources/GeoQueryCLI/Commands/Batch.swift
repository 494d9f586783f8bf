import GeoQuery
import GeoQueryFiles
import GeoQueryGateway
import GeoQueryOutput

extension Command {
  static var batch: Command {
    Command(
      name: "batch", summary: "answer one JSON request a line, until the input ends",
      forms: ["[FILE...]", "FOLDER", "--mongo URI", "--postgres URI [--table FILE]"],
      discussion: """
        The documents of the files are loaded once. A request such as {"op":"find","query":{"kinvey":{"format": \
        "stars >= 4"}}} gets {"ok":...} or {"error":...}. The ops are translate, load, find, ids, count; \
        request, which gives what serve would answer; and watch, unwatch and change, for standing queries.
        """,
      sections: [
        GatewayOptions.section, Section("On PostgreSQL", [PostgresOptions.postgres, PostgresOptions.table]),
        Section("With files", [SchemaOptions.className]), DataOptions.section,
      ],
      examples: ["places.jsonl --policy policy.yaml < requests.jsonl", "dump/app --app-id app"]
    ) { arguments, console in
      try StandardInput.claim()
      var session = try BatchSession(arguments, console)
      try session.serve(reading: StandardInput.read(into:)) { replies in
        try console.output.write(replies)
        try console.output.flush()
      }
      return .done
    }
  }
}

extension BatchSession {
  /// Only the session keeps the documents, so a later `load` frees them.
  fileprivate init(_ arguments: Arguments, _ console: Console) throws {
    let (options, paths) = (try GatewayOptions.options(arguments), arguments.operands)
    let timeLimit = try arguments.value(of: GatewayOptions.timeout)
    let database: QueryDatabase
    var schema: ParseSchema?
    if arguments.has(PostgresOptions.postgres) {
      if let extra = paths.first { throw QueryError.usage("unexpected \(extra.quoted) beside --postgres") }
      database = try PostgresOptions.open(arguments, named: nil, timeout: timeLimit).database
    } else if arguments.has(PostgresOptions.table) {
      throw QueryError.usage("--table needs --postgres", hint: "to translate, put \"table\" into the request")
    } else if arguments.has(ServerOptions.mongo) || (paths.count == 1 && DataFolder.isFolder(paths[0])) {
      try arguments.refuse(SchemaOptions.className, because: "is for files; a request names its collection")
      database =
        try arguments.has(ServerOptions.mongo)
        ? GatewayOptions.mongoDatabase(arguments, timeout: timeLimit ?? .seconds(30))
        : GatewayOptions.load(folder: paths[0], for: options, arguments, console)
      do throws(QueryError) { try Gateway(database, options: options).checkOptions() } catch {
        // A server may come up later, and each request checks again.
        guard error.code == .backend else { throw error }
      }
    } else {
      // With no files, the classes may be for collections that are yet to be loaded.
      if !paths.isEmpty || options.classes.count <= 1 || arguments.has(SchemaOptions.className) {
        schema = try SchemaOptions.definition(arguments, files: paths)?.schema
      }
      database = QueryDatabase(
        try DataOptions.load(
          paths, arguments, schema: schema, under: options.policy, console, onWarning: console.warn))
    }
    self.init(database, options: options, unnamedSchema: schema, timeLimit: timeLimit)
  }
}
