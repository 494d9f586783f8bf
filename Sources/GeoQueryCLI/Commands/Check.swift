import GeoQuery
import GeoQueryFiles
import GeoQueryMongo
import GeoQueryOutput

extension Command {
  static var check: Command {
    Command(
      name: "check", summary: "list the documents whose location a geo index would refuse",
      forms: ["FILE... [--field NAME]", "--mongo URI --collection NAME [--field NAME]"],
      discussion:
        "Each is printed with its place, its id and the reason that MongoDB's 2dsphere index would "
        + "refuse it. The exit status is 1 if there are any.",
      sections: [
        Section("Options", [Check.field, QueryOptions.strict]), DataOptions.section,
        Section("Servers", [ServerOptions.mongo, ServerOptions.collection, ServerOptions.timeout]),
      ],
      examples: [
        "countries.geojson", "export.jsonl --field address.point",
        "--mongo mongodb://host/app --collection places",
      ], statusIfCutShort: .failed
    ) { arguments, console in
      try Check(arguments: arguments, console: console).refusedCount() > 0 ? .failed : .done
    }
  }
}

private struct Check {
  static let field = Option<String>("--field", "NAME", "the location field (default: found from the data)")

  let arguments: Arguments
  let console: Console

  func refusedCount() throws -> Int {
    if let name = try arguments.value(of: ServerOptions.collection) { return try check(collection: name) }
    try arguments.refuse(ServerOptions.mongo, because: "needs --collection NAME")
    try arguments.refuse(ServerOptions.timeout, because: "needs --collection NAME")
    return try DataOptions.openOrPiped(arguments.operands, arguments).reduce(0) { try $0 + check($1) }
  }

  private func check(_ file: DataFile) throws -> Int {
    let check = try LocationCheck(file, field: arguments.value(of: Self.field))
    var refused = 0
    let (count, warnings) = try check.run(progress: console.progress(reading:)) { refusal in
      refused += 1
      try report(refusal.description)
    }
    try summarize(file.name, field: check.field, refused: refused, of: count, warnings: warnings)
    return refused
  }

  private func check(collection name: String) throws -> Int {
    guard arguments.operands.isEmpty else {
      throw QueryError.usage("check reads either files or --collection, not both")
    }
    for option in DataOptions.all {
      try arguments.refuse(option, because: "is for data files, not for MongoDB")
    }
    let collection = try MongoCollection(
      uri: ServerOptions.mongoURI(arguments), collection: name,
      timeout: arguments.value(of: ServerOptions.timeout))
    let field = try arguments.value(of: Self.field) ?? locationField(of: collection, named: name)
    let judge = LocationValidator(try FieldPath(strict: field))
    // It notices a field that no document has, and objects that read `{lat, lng}`.
    var advisor = StreamAdvisor(for: try Query().near(Coordinate(latitude: 0, longitude: 0), on: field))
    var (count, refused) = (0, 0)
    try collection.forEach(matching: Query()) { document in
      count += 1
      document.withPacked { advisor.observe($0, matched: true) }
      guard let reason = document.withPacked(judge.reason(toRefuse:)) else { return }
      refused += 1
      try report(
        "\(name): \((document["_id"] ?? Value(count)).json.abbreviated): \(reason)".escapingControlCharacters)
    }
    try summarize(name, field: field, refused: refused, of: count, warnings: advisor.warnings)
    return refused
  }

  /// The field that a file of the first documents would be checked on.
  private func locationField(of collection: MongoCollection, named name: String) throws -> String {
    let lines = try collection.find(Query().limit(1000)).map(\.json).joined(separator: "\n")
    var options = ReadOptions()
    options.format = .jsonLines
    return try LocationCheck(DataFile(bytes: lines.utf8, name: name, options: options)).field
  }

  private func report(_ line: String) throws {
    console.clearProgress()
    try console.output.write(line: line)
    if console.isOutputTerminal { try console.output.flush() }
  }

  private func summarize(
    _ source: String, field: String, refused: Int, of count: Int, warnings: [QueryWarning]
  ) throws {
    try console.output.flush()
    try console.raise(warnings, under: arguments)
    console.note(
      "\(source): an index on \(field.quoted) would refuse \(refused) of \(count.counted("document"))")
  }
}
