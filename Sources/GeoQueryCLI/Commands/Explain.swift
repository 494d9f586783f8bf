import GeoQuery
import GeoQueryFiles
import GeoQueryOutput
import GeoQueryPostgres

extension Command {
  static var explain: Command {
    let name = Option<String>("--collection", "NAME", "the collection to name in createIndex calls")
    return Command(
      name: "explain", summary: "show a query's tree, its plan, the indexes a server needs, and any warnings",
      forms: ["QUERY [FILE...]"],
      discussion: QueryOptions.discussion
        + " With files, the plan and the warnings are those for their data.",
      sections: QueryOptions.sections + [
        DataOptions.section,
        Section("Servers", [name, PostgresOptions.table, CurrentPosition.gpsd, ServerOptions.timeout]),
      ],
      examples: ["'_geoloc = %@ AND stars >= 4' --circle 42.3133,-71.1271,7km places.jsonl"]
    ) { arguments, console in
      let input = try QueryInput(arguments, takesFiles: true)
      let request = try input.requestWithCountAsStage(console)
      var warnings: [QueryWarning] = []
      let collection = try DataOptions.load(
        input.files, arguments, schema: input.parseSchema, under: input.policy, console
      ) {
        warnings.append($0)
      }
      try console.raise(warnings, under: arguments)
      let (engine, table) = (
        QueryEngine(QueryDatabase(collection)), try arguments.value(of: PostgresOptions.table)
      )
      let query = try table.map { try engine.query(of: request, on: $0) }
      var explanation = Explanation(
        of: try query.map(Pipeline.init(query:)) ?? engine.search(for: request).pipeline,
        in: input.files.isEmpty ? nil : collection,
        named: try arguments.value(of: name) ?? input.collection ?? "collection")
      if let table, let query {
        explanation.postgresIndexes = try PostgresStatement(query, on: table).indexes
      }
      try console.output.write(line: explanation.description)
      if arguments.has(QueryOptions.strict) { try console.raise(explanation.warnings, under: arguments) }
      return .done
    }
  }
}
