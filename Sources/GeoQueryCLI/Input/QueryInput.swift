import GeoQuery

/// The QUERY of a command line, in whichever form it was written, and the operands that follow it.
struct QueryInput {
  private typealias Options = QueryOptions

  /// The operands that are not the predicate.
  let files: [String]
  /// The query as it reads without data.
  private let written: Pipeline
  /// A Parse query, whose meaning depends on the collection's schema.
  private let parseDocument: Document?
  /// What `--filter` gave, which may name a collection or ask for a count.
  let statement: ShellStatement?
  /// The class's schema, from `--schema`.
  let parseSchema: ParseSchema?
  /// The collection that a statement, a URL or a Parse message names.
  let collection: String?
  private let near: NearNotation?
  /// The shapes that fill no `%@`.
  private let areas: [[GeoShape]]
  let policy: Policy?
  /// What the YAML of `--query`, and `--var`, raised.
  private let notationWarnings: [QueryWarning]
  private let arguments: Arguments

  /// Reads the query. With none, as in `find --near 42,-71 FILE`, every document matches.
  ///
  /// - Parameters:
  ///   - isOptional: Whether the command line asks for something even with no file and no modifier.
  ///   - writesParse: Whether the results are written in Parse's form, which has a use for `--schema` too.
  init(_ arguments: Arguments, takesFiles: Bool, isOptional: Bool = false, writesParse: Bool = false) throws {
    try arguments.requireAtMostOne(of: Options.parse, Options.filter, Options.query, Options.url)
    self.arguments = arguments
    near = try arguments.value(of: Options.near)

    var operands = arguments.operands[...]
    statement = try arguments.value(of: Options.filter)
    let (url, given) = (try arguments.value(of: Options.url), try arguments.value(of: Options.query))
    let message = try arguments.value(of: Options.parse)
    collection = try statement?.collection ?? message?.className ?? url.flatMap(Query.collection(inURL:))
    var document = try Self.document(
      statement?.document ?? given?.document ?? message?.document ?? url.map(Query.document(url:)), arguments)
    var unbound = try arguments.values(
      of: Options.circle, Options.polygon, Options.box, Options.point, Options.argument)
    if document == nil, let first = operands.first, !(takesFiles && Self.namesFile(first)) {
      document = try Self.document(predicate: operands.removeFirst(), binding: &unbound, arguments)
    } else {
      try arguments.refuse(
        Options.point, Options.argument, Options.variable,
        because: "needs a predicate to stand in, such as '_geoloc = %@'")
    }
    areas = try unbound.map { try $0.shapes() }
    if !takesFiles, let extra = operands.first {
      throw QueryError.usage("unexpected \(extra.quoted) beside the query", hint: "put a predicate in quotes")
    }
    let modifiers: [any FlagProviding] = [
      Options.near, Options.sort, Options.skip, Options.limit, Options.fields,
    ]
    guard
      isOptional || document != nil || !areas.isEmpty || !operands.isEmpty
        || modifiers.contains(where: { arguments.has($0) })
    else {
      throw QueryError.usage(
        "a query is needed",
        hint: "write a predicate such as 'stars >= 4', or use --parse, --filter, --query or --url")
    }
    files = Array(operands)
    notationWarnings = (given?.warnings ?? []) + (try Self.warningsOfUnusedVariables(in: document, arguments))
    parseSchema = try SchemaOptions.definition(
      arguments, named: statement == nil ? collection : nil, files: files)?.schema
    if document?[Dialect.parse.name] == nil, !writesParse {
      try arguments.refuse(SchemaOptions.schema, because: "needs a Parse query, or --output parse")
    }
    policy = try arguments.value(of: Options.policy)
    parseDocument = document?[Dialect.parse.name] == nil ? nil : document
    // Read here, so that a mistake in it is told before any data is waited for.
    var request = document.map { QueryRequest(document: $0) } ?? QueryRequest(Query())
    request.policy = policy
    let pipeline = try QueryEngine().read(request)
    if near == nil, areas.isEmpty, !pipeline.needsLocationField {
      try arguments.refuse(Options.field, because: "needs --near, or a shape with no %@")
    }
    let key = pipeline.needsLocationField ? try arguments.value(of: Options.field) : nil
    written = try key.map { try pipeline.withLocationField(FieldPath(strict: $0)) } ?? pipeline
  }

  /// Whether the query asks for a count beside its results.
  var wantsCount: Bool { written.source.wantsCount }

  /// Whether near is `here`.
  var asksGpsd: Bool { near != nil && near?.center == nil }

  /// The request for a command that prints no count, in which a statement that counts is a pipeline that does.
  func requestWithCountAsStage(_ console: Console) throws -> QueryRequest {
    var request = try request(console)
    guard statement?.isCount == true else { return request }
    var counted = written
    if written.isQuery {
      (counted.source.wantsCount, counted.source.limit) = (true, 0)
      counted = try Pipeline(counted.source)
    } else {
      counted.append(.count(FieldPath(literal: "count")))
    }
    request.source = .pipeline(counted)
    return request
  }

  /// The request, with the query's modifiers, new names and policy. It may ask gpsd for the position.
  func request(_ console: Console) throws -> QueryRequest {
    try console.raise(notationWarnings, under: arguments)
    if !asksGpsd {
      console.warn(ofIgnored: CurrentPosition.gpsd, in: arguments, because: "--near is not 'here'")
    }
    // Beside a Parse query, names are Parse's, in which `createdAt` means `_created_at`.
    func stored(_ name: String) -> String { parseDocument == nil ? name : ParseStorage.storageName(name) }
    var modifiers = QueryModifiers()
    modifiers.sort = try arguments.value(of: Options.sort)?.map {
      SortKey(try FieldPath(stored($0.path.text)), isAscending: $0.isAscending)
    }
    modifiers.skip = try arguments.value(of: Options.skip)
    modifiers.limit = try arguments.value(of: Options.limit)
    modifiers.fields = try arguments.value(of: Options.fields)?.map(stored)
    if parseDocument != nil { modifiers.defaultLocation = FieldPath(literal: "location") }
    var request = QueryRequest(written)
    if let document = parseDocument {
      request.source = .classDocument(document, parseSchema ?? ParseSchema())
    }
    request.renamings = try arguments.values(of: Options.rename)
    request.policy = policy
    if let near {
      modifiers.near = (try near.center ?? CurrentPosition.fetch(arguments, console), near.radius)
    }
    (modifiers.areas, modifiers.locationField) = (areas, try arguments.value(of: Options.field))
    request.modifiers = modifiers
    return request
  }

  /// The query document under `--rules`.
  private static func document(_ given: Document?, _ arguments: Arguments) throws -> Document? {
    var document = given
    guard let rules = try arguments.value(of: Options.rules) else { return document }
    guard var parse = document?["parse"]?.documentValue else {
      throw QueryError.usage("--rules needs a Parse query")
    }
    parse["rules"] = .string(rules)
    document?["parse"] = .document(parse)
    return document
  }

  /// Takes from `unbound` what fills the predicate. The last shapes stay there if it has no place for them.
  private static func document(
    predicate: String, binding unbound: inout [PredicateArgument], _ arguments: Arguments
  ) throws -> Document {
    if predicate.hasPrefix("db.") || predicate.hasPrefix("await db.") || predicate.hasPrefix("[")
      || predicate.hasPrefix("{") && !isJSONObject(predicate),
      (try? ShellStatement(predicate)) != nil
    {
      throw QueryError(
        .syntax, "the query is in the notation of MongoDB's shell, and no predicate",
        hint: "write --filter in front of it")
    }
    guard !isJSONObject(predicate) else {
      throw QueryError(
        .syntax, "the query is JSON, not a predicate",
        hint: "write --filter (MongoDB), --parse or --query in front of it")
    }
    let variables = Document(try arguments.values(of: Options.variable))
    let format = try TextSource(argument: predicate).text()
    var room = KinveyQuery.argumentCount(of: format).map { $0 - unbound.count { !$0.isShape } } ?? .max
    var values: [Value] = []
    for argument in exchange(&unbound, with: []) {
      if argument.isShape { room -= 1 }
      if argument.isShape, room < 0 { unbound.append(argument) } else { values.append(try argument.value()) }
    }
    return ["kinvey": ["format": .string(format), "args": .array(values), "variables": .document(variables)]]
  }

  private static func warningsOfUnusedVariables(in document: Document?, _ arguments: Arguments) throws
    -> [QueryWarning]
  {
    guard arguments.has(Options.variable), let kinvey = document?["kinvey"]?.documentValue,
      let format = kinvey["format"]?.stringValue
    else { return [] }
    return (kinvey["variables"]?.documentValue?.keys ?? []).filter { !format.contains("$" + $0) }.map {
      QueryWarning(.ignoredKey, "--var has no effect, since the predicate has no \(("$" + $0).quoted)")
    }
  }

  private static func isJSONObject(_ operand: String) -> Bool { operand.hasPrefix("{\"") || operand == "{}" }

  /// Whether the first operand is data: `-`, a file, or a path that could be no predicate.
  private static func namesFile(_ operand: String) -> Bool {
    if operand == "-" || fileExists(operand) { return true }
    let isPath = operand.allSatisfy { $0.isLetter || $0.isNumber || "._-/~".contains($0) }
    return isPath && operand.contains { $0 == "." || $0 == "/" }
  }
}
