import GeoQuery

extension Command {
  static var translate: Command {
    let target = Option(
      "--to", "DIALECT", "mongo (the default), parse or kinvey",
      choices: Dialect.allCases.map { ($0.name, $0) })
    let asURL = Option(
      "--as", "FORM", "json (the default), or url for a Parse or Kinvey REST query string",
      choices: [("json", false), ("url", true)])
    return Command(
      name: "translate", summary: "print a query in another dialect",
      forms: ["QUERY [--to DIALECT] [--as FORM]"],
      discussion: QueryOptions.discussion
        + " The result is a query document that means the same, or an error that names what the dialect cannot say.",
      sections: [Section("Result", [target, asURL])] + QueryOptions.sections
        + [Section("Current position", [CurrentPosition.gpsd, ServerOptions.timeout])],
      operands: .nothing,
      examples: [
        "'_geoloc = %@ AND stars >= 4' --circle 42.3133,-71.1271,7km",
        #"--parse '{"stars": {"$gte": 4}}' --to kinvey"#,
        "'_geoloc = %@' --circle 42.3,-71.1,5mi --rename _geoloc=location --to parse",
      ]
    ) { arguments, console in
      let (dialect, isURL) = (
        try arguments.value(of: target) ?? .mongo, try arguments.value(of: asURL) ?? false
      )
      let input = try QueryInput(arguments, takesFiles: false)
      let query = try QueryEngine().resolve(input.request(console))
      let text = isURL ? try query.url(in: dialect) : try query.document(in: dialect).json
      try console.raise(query.warnings, under: arguments)
      try console.output.write(line: text)
      return .done
    }
  }
}
