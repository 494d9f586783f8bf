import GeoQuery
import GeoQueryFiles

/// The flags that spell a QUERY, which `translate`, `find` and `explain` share.
enum QueryOptions {
  static let circle = Option<PredicateArgument>(
    "--circle", "LAT,LNG,RADIUS", "a circle; the radius is in metres, or has a unit: 7km, 5mi",
    isRepeatable: true
  ) { .area(try Circle(notation: $0).kinveyArgument) }

  static let polygon = Option<PredicateArgument>(
    "--polygon", "POINTS",
    "a flat polygon, 'LAT,LNG LAT,LNG ...'; WKT or GeoJSON; or @FILE for those or a document",
    isRepeatable: true
  ) { text in
    if text.hasPrefix("@") { return .area(try OutlineFile.outline(in: TextSource(argument: text).text())) }
    if text.hasPrefix("{") { return .area(try OutlineFile.outline(in: text)) }
    if let geometry = try Document(wellKnownText: text) { return .area(.document(geometry)) }
    return .area(try FlatPolygon(Coordinate.list(notation: text)).kinveyArgument)
  }

  static let box = Option<PredicateArgument>(
    "--box", "SOUTH,WEST,NORTH,EAST", "a flat box; alone, it may cross the antimeridian", isRepeatable: true,
    parse: PredicateArgument.init(boxNotation:))

  static let point = Option<PredicateArgument>("--point", "LAT,LNG", "a point", isRepeatable: true) {
    .value(try Coordinate(notation: $0).kinveyArgument)
  }

  static let argument = Option<PredicateArgument>(
    "--arg", "JSON", "any value: 4, '\"text\"', '[1, 2]', or @FILE", isRepeatable: true
  ) { .value(try jsonValue($0)) }

  static let variable = Option<(String, Value)>(
    "--var", "NAME=JSON", "the value of $NAME in the predicate", isRepeatable: true
  ) { text in
    let (name, json) = try pair(text, "NAME=JSON")
    return (name, try jsonValue(json))
  }

  static let parse = Option<ParseMessage>(
    "--parse", "JSON", "Parse's where object, a request's body or a LiveQuery subscription; or @FILE"
  ) { try ParseMessage(Document(json: TextSource(argument: $0).text())) }

  static let rules = Option(
    "--rules", "NAME", "Parse's rules: guide (with its caveats; the default for a bare where) or server",
    choices: [("guide", "guide"), ("server", "server")])

  static let filter = Option<ShellStatement>(
    "--filter", "TEXT",
    "a MongoDB filter, pipeline or db.NAME.find(...), in JSON or as in its shell; or @FILE"
  ) { try ShellStatement(TextSource(argument: $0).text()) }

  static let query = Option<(document: Document, warnings: [QueryWarning])>(
    "--query", "FILE|JSON", "a query document, in JSON or YAML", completion: .files
  ) { argument in
    var warnings: [QueryWarning] = []
    let document = try yamlObject(argument) { warnings.append($0) }
    return (document, warnings)
  }

  static let url = Option<String>(
    "--url", "TEXT", "a Parse or Kinvey URL, query string or request line, or @FILE"
  ) {
    try TextSource(argument: $0).text()
  }

  static let near = Option<NearNotation>(
    "--near", "LAT,LNG[,RADIUS]", "nearest first; 'here' in place of LAT,LNG asks gpsd",
    completion: .words(["here"]), parse: NearNotation.init)

  static let field = Option<String>(
    "--field", "NAME", "the location field for --near, a shape alone or $geoNear")

  static let sort = Option<[SortKey]>(
    "--sort", "-A,B", "sort by these fields; a minus sign is descending", parse: SortKey.list)

  static let skip = Option<Int>("--skip", "skip the first N results")
  static let limit = Option<Int>("--limit", "give at most N results")
  static let fields = Option<[String]>("--fields", "A,B", "give only these fields, and _id") {
    $0.commaSeparatedItems
  }

  static let policy = Option<Policy>(
    "--policy", "FILE", "refuse what this policy does not allow", completion: .files
  ) { try Policy(document: yamlObject($0)) }

  static let rename = Option<FieldAlias>(
    "--rename", "OLD=NEW", "rename a field throughout the query", isRepeatable: true
  ) { text in
    let (old, new) = try pair(text, "OLD=NEW")
    return FieldAlias(old: old, new: new)
  }

  static let strict = Switch("--strict", "treat a warning as an error")

  static var sections: [Command.Section] {
    [
      Command.Section(
        "Arguments of a predicate, in the order given; a shape with no %@ tests the location",
        [circle, polygon, box, point, argument, variable]),
      Command.Section(
        "In place of a predicate",
        [parse, rules, SchemaOptions.schema, SchemaOptions.className, filter, query, url]),
      Command.Section("With any query", [near, field, sort, skip, limit, fields, policy, rename, strict]),
    ]
  }

  /// The paragraph of help that says what QUERY is.
  static var discussion: String {
    "QUERY is a Kinvey predicate, such as 'stars >= 4', or one of the options that stand in its place."
  }

  private static func pair(_ text: String, _ form: String) throws(QueryError) -> (String, String) {
    guard case (let name, let value?) = text.cut(at: "="), !name.isEmpty, !value.isEmpty else {
      throw .usage("expected \(form), not \(text.quoted)")
    }
    return (name, value)
  }

  private static func jsonValue(_ argument: String) throws(QueryError) -> Value {
    do {
      return try Value(json: TextSource(argument: argument).text())
    } catch {
      guard error.code == .syntax, argument.first?.isLetter == true else { throw error }
      if argument.hasSuffix(")"), let value = try? Value(shellText: argument) { return value }
      throw QueryError(
        .syntax, "\(argument.quoted) is not JSON",
        hint: "text needs double quotes inside the shell's: \(Value.string(argument).json.quoted)")
    }
  }

  static func yamlObject(_ argument: String, onWarning: (QueryWarning) -> Void = { _ in })
    throws(QueryError) -> Document
  {
    let source = TextSource(fileOrText: argument)
    return try Document(yaml: source.text(), name: source.name, onWarning: onWarning)
  }
}
