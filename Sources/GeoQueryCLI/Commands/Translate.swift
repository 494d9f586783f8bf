import GeoQuery
import GeoQueryOutput
import GeoQueryPostgres

extension Command {
  static var translate: Command {
    let target = Option(
      "--to", "DIALECT", "mongo (the default), parse, kinvey, or postgres with --table",
      choices: Dialect.allCases.map { ($0.name, Target.dialect($0)) } + [("postgres", .postgres)])
    let form = Option(
      "--as", "FORM", "json (the default), url for Parse or Kinvey, or pipeline for MongoDB",
      choices: TranslationForm.allCases.map { ($0.rawValue, $0) })
    return Command(
      name: "translate", summary: "print a query in another dialect",
      forms: ["QUERY [--to DIALECT] [--as FORM]"],
      discussion: QueryOptions.discussion
        + " The result is a query document that means the same, or an error that names what the dialect cannot say.",
      sections: [Section("Result", [target, form, PostgresOptions.table])] + QueryOptions.sections
        + [Section("Current position", [CurrentPosition.gpsd, ServerOptions.timeout])],
      operands: .nothing,
      examples: [
        "'_geoloc = %@ AND stars >= 4' --circle 42.3133,-71.1271,7km",
        #"--parse '{"stars": {"$gte": 4}}' --to kinvey"#,
        "'_geoloc = %@' --circle 42.3,-71.1,5mi --rename _geoloc=location --to parse",
      ]
    ) { arguments, console in
      let (destination, chosenForm) = try (arguments.value(of: target), arguments.value(of: form))
      var request = try QueryInput(arguments, takesFiles: false).requestWithCountAsStage(console)
      // Parse has no name that starts with _.
      if case .dialect(.parse) = destination, request.renamings.isEmpty {
        request.modifiers?.defaultLocation = FieldPath(literal: "location")
      }
      let (text, warnings): (String, [QueryWarning])
      switch destination ?? .dialect(.mongo) {
      case .dialect(let dialect):
        try arguments.refuse(PostgresOptions.table, because: "needs --to postgres")
        (text, warnings) = try (chosenForm ?? .json).text(of: request, in: dialect)
      case .postgres:
        try arguments.refuse(form, because: "is not for --to postgres")
        guard let table = try arguments.value(of: PostgresOptions.table) else {
          throw QueryError.usage(
            "--to postgres needs --table FILE", hint: "such as {table: places, document: doc}")
        }
        let translation = try QueryEngine().translation(of: request, on: table)
        (text, warnings) = (translation.document.json, translation.warnings)
      }
      try console.raise(warnings, under: arguments)
      try console.output.write(line: text)
      return .done
    }
  }
}

private enum Target {
  case dialect(Dialect)
  case postgres
}

private enum TranslationForm: String, CaseIterable {
  case json, url, pipeline

  func text(of request: QueryRequest, in dialect: Dialect) throws -> (String, [QueryWarning]) {
    let engine = QueryEngine()
    switch self {
    case .json:
      let (document, warnings) = try engine.translation(of: request, in: dialect)
      return (document.json, warnings)
    case .url:
      let query = try engine.query(of: request, for: dialect)
      return (try query.url(in: dialect), query.warnings)
    case .pipeline:
      guard dialect == .mongo else {
        throw QueryError.usage("--as pipeline is for MongoDB, not --to \(dialect)")
      }
      let pipeline = try engine.pipeline(of: request)
      guard !pipeline.isDistinct else {
        throw QueryError.usage(
          "distinct is a command, and no stage of a pipeline", hint: "leave out --as pipeline")
      }
      return (try pipeline.document().json, pipeline.warnings)
    }
  }
}
