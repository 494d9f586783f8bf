import GeoQuery
import GeoQueryFiles
import GeoQueryMongo
import GeoQueryOutput

extension Command {
  static var find: Command {
    Command(
      name: "find", summary: "print the documents that match, from files or from a server",
      forms: [
        "QUERY FILE...", "QUERY FOLDER --collection NAME", "QUERY --mongo URI --collection NAME",
        "QUERY --postgres URI --collection NAME [--table FILE]",
      ],
      discussion: QueryOptions.discussion
        + " A FILE is JSON Lines, JSON, a Parse export, GeoJSON, CSV, BSON or a GeoNames dump, also in gzip;"
        + " - is standard input."
        + " A FOLDER has a file for each collection, which $lookup can name."
        + " The URI names the database, and may come from $MONGODB_URI.",
      sections: [
        Section("Results", [Find.output, Find.count, Find.distanceField, Find.exactText, Find.basemap])
      ]
        + QueryOptions.sections + [
          DataOptions.section,
          Section(
            "Servers",
            [
              ServerOptions.mongo, PostgresOptions.postgres, ServerOptions.collection, PostgresOptions.table,
              CurrentPosition.gpsd, ServerOptions.timeout,
            ]),
        ],
      examples: [
        "'_geoloc = %@ AND population >= 150000' --circle 42.3133,-71.1271,70km cities.jsonl",
        "--near 48.85,2.35 --limit 5 --distance-field metres --output table places.csv",
        "'_geoloc = %@' --polygon @france.geojson --count --mongo mongodb://host/app --collection cities",
      ]
    ) { arguments, console in
      try Find(arguments, console).run()
      return .done
    }
  }
}

private final class Find {
  static let output = Option(
    "--output", "FORM", "jsonl (the default), json, csv, geojson, parse, table or svg",
    choices: OutputFormat.allCases.map { ($0.rawValue, $0) })
  static let count = Switch("--count", "print only how many match, whatever the skip and limit")
  static let distanceField = Option<String>(
    "--distance-field", "NAME", "add the metres from near's point, or from the circle's centre")
  static let basemap = Option<DataFile>(
    "--basemap", "FILE", "outlines to draw under the svg map", completion: .files
  ) {
    try DataOptions.open($0)
  }
  static let exactText = Switch(
    "--exact-text", "write CSV text as it is, for a database; by default it is safe for a spreadsheet")

  private let arguments: Arguments
  private let console: Console
  private let input: QueryInput
  private let isCount: Bool
  private var options = OutputOptions()
  /// Off while results go to the same terminal as they are read.
  private var showsProgress = true

  init(_ arguments: Arguments, _ console: Console) throws {
    (self.arguments, self.console) = (arguments, console)
    options.format = try arguments.value(of: Self.output) ?? .jsonl
    if options.format != .svg { try arguments.refuse(Self.basemap, because: "needs --output svg") }
    if options.format != .csv { try arguments.refuse(Self.exactText, because: "needs --output csv") }
    options.terminalWidth = console.outputWidth
    options.keepsTextExact = arguments.has(Self.exactText)
    let needsNoQuery =
      arguments.has(Self.count) || arguments.has(Self.output) || arguments.has(ServerOptions.collection)
    input = try QueryInput(
      arguments, takesFiles: true, isOptional: needsNoQuery, writesParse: options.format == .parse)
    options.parseSchema = input.parseSchema ?? options.parseSchema
    isCount = arguments.has(Self.count) || input.statement?.isCount == true
    if isCount {
      try arguments.refuse(Self.distanceField, because: "has no effect with --count")
      if options.format.needsLocation {
        throw QueryError.usage("a count is a number, which cannot be mapped")
      }
      console.warn(
        ofIgnored: QueryOptions.sort, QueryOptions.fields, in: arguments, because: "a count has no documents")
      if ![.json, .jsonl].contains(options.format) {
        console.warn(ofIgnored: Self.output, in: arguments, because: "a count is a bare number")
      }
    }
    options.distanceField = try arguments.value(of: Self.distanceField)
    options.basemap = try arguments.value(of: Self.basemap)
  }

  func run() throws {
    let folder = try openFolder()
    let name =
      try arguments.value(of: ServerOptions.collection)
      ?? (namesServer || folder != nil ? input.collection : nil)
    let server = folder == nil ? try server(for: name) : nil
    let isStrict = arguments.has(QueryOptions.strict)
    var files = try folder.map { [try Self.file(named: name, in: $0)] } ?? (server == nil ? openFiles() : [])
    let readsTwice = isStrict || input.wantsCount || options.format == .svg
    files = try files.map { file in
      !isCount && (readsTwice || options.format == .parse && file.holdsParseObjects)
        ? try file.rereadable() : file
    }

    var request = try input.request(console)
    // With a server or gpsd, the flag bounds the wait for them.
    if server == nil, !input.asksGpsd { request.timeLimit = try arguments.value(of: ServerOptions.timeout) }
    let engine = QueryEngine(server?.database ?? joinable(folder))
    func search(_ request: QueryRequest) throws -> Search {
      try engine.search(for: request, on: server?.collection ?? fileSearch(files))
    }
    let results = isCount ? nil : try search(request.forWriting(options))
    request.result = .count
    let counting = isCount || isStrict && server == nil ? try search(request) : nil
    let known = (results ?? counting)?.queryWarnings ?? []
    try console.raise(known, under: arguments)

    // The data's warnings are known only at its end, and --strict must fail before any result is printed.
    if let reply = try counting?.reply() {
      console.clearProgress()
      try console.raise(Array(reply.warnings.dropFirst(known.count)), under: arguments)
      if isCount { try console.output.write(line: String(reply.total ?? 0)) }
    }
    guard let results else { return }
    let isOrdered = results.query.near != nil || !results.query.sort.isEmpty
    showsProgress = !console.isOutputTerminal || isOrdered && !input.files.allSatisfy { $0 == "-" }
    let reply =
      try writeDistinctValues(of: results)
      ?? results.write(to: console.output, options: options, surroundings: files)
    reply.warnings.dropFirst(known.count).forEach(console.warn)
    if let total = reply.total { console.note("count: \(total)") }
  }

  /// In JSON, the values of `distinct` need no documents around them. Returns `nil` for any other output.
  private func writeDistinctValues(of search: Search) throws -> QueryReply? {
    guard search.pipeline.isDistinct else { return nil }
    for option in [QueryOptions.fields, Self.distanceField] as [any FlagProviding] {
      try arguments.refuse(option, because: "has no effect on the values of distinct")
    }
    guard ![.parse, .geojson, .svg].contains(options.format) else {
      throw QueryError.usage(
        "distinct gives values, which are no \(options.format == .parse ? "Parse objects" : "places")")
    }
    guard options.format == .jsonl || options.format == .json else { return nil }
    let reply = try search.reply()
    let values = reply.documents.compactMap { $0["_id"] }
    console.clearProgress()
    for value in options.format == .json ? [.array(values)] : values {
      try console.output.write(line: value.json)
    }
    return reply
  }

  private func openFiles() throws -> [DataFile] {
    try DataOptions.concealing(by: input.policy) {
      try DataOptions.openOrPiped(input.files, arguments, schema: input.parseSchema)
    }
  }

  private func openFolder() throws -> DataFolder? {
    guard input.files.count == 1, DataFolder.isFolder(input.files[0]), !namesServer
    else { return nil }
    return try DataOptions.concealing(by: input.policy) {
      try GatewayOptions.open(folder: input.files[0], arguments)
    }
  }

  private static func file(named name: String?, in folder: DataFolder) throws(QueryError) -> DataFile {
    if let file = name.flatMap({ folder.files[$0] }) { return file }
    throw .usage(
      name.map { "the folder has no collection \($0.quoted)" } ?? "a folder needs --collection NAME",
      hint: (name ?? "").suggestion(among: folder.files.keys.sorted()))
  }

  /// What `$lookup` can name. Each is loaded when it is first joined, and then has its indexes.
  private func joinable(_ folder: DataFolder?) -> QueryDatabase {
    let (loaded, policy) = (Cache<String, LocalCollection>(capacity: .max), input.policy)
    return QueryDatabase {
      folder?.files.keys.sorted() ?? []
    } collection: { name throws(QueryError) in
      guard let folder else {
        throw .usage(
          "\(name.quoted) is no collection, since only files are named",
          hint: "name their folder, and the one to start from with --collection")
      }
      guard let file = folder.files[name] else { return nil }
      return try loaded.value(for: name) { () throws(QueryError) in
        do throws(QueryError) { return try file.load() } catch { throw error.concealed(by: policy) }
      }
    }
  }

  private var namesServer: Bool {
    arguments.has(ServerOptions.mongo) || arguments.has(PostgresOptions.postgres)
  }

  private func server(for name: String?) throws -> (database: QueryDatabase, collection: any QueryBackend)? {
    let isPostgres = arguments.has(PostgresOptions.postgres)
    if !isPostgres { try arguments.refuse(PostgresOptions.table, because: "needs --postgres") }
    guard name != nil || arguments.has(PostgresOptions.table) else {
      try arguments.refuse(ServerOptions.mongo, PostgresOptions.postgres, because: "needs --collection NAME")
      return nil
    }
    guard !isPostgres, let name else {
      try refuseFiles()
      let (database, table) = try PostgresOptions.open(
        arguments, named: name, timeout: arguments.value(of: ServerOptions.timeout))
      return table.map { (database, $0) }
    }
    return try mongoServer(collection: name)
  }

  private func mongoServer(collection name: String) throws -> (QueryDatabase, any QueryBackend) {
    let uri = try ServerOptions.mongoURI(arguments)
    try refuseFiles()
    for option in DataOptions.all {
      try arguments.refuse(option, because: "is for data files, not for MongoDB")
    }
    let database = try MongoDatabase(uri: uri, timeout: arguments.value(of: ServerOptions.timeout))
    return (QueryDatabase(database), try database.collection(named: name))
  }

  private func refuseFiles() throws(QueryError) {
    guard !input.files.isEmpty else { return }
    throw .usage(
      "find searches either files or --collection, not both", hint: "beside --collection, name a folder")
  }

  private func fileSearch(_ files: [DataFile]) -> FileSearch {
    FileSearch(files) { [self] reached in
      // Results from a pipe are shown as they come.
      if reached.totalBytes == nil { console.output.flushDeferringFailure() }
      if showsProgress { console.progress(reading: reached) }
    }
  }
}
