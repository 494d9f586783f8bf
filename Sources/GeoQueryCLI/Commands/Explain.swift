import GeoQuery
import GeoQueryFiles
import GeoQueryOutput

extension Command {
  static var explain: Command {
    let name = Option<String>("--collection", "NAME", "the collection to name in createIndex calls")
    return Command(
      name: "explain", summary: "show a query's tree, its plan, the index MongoDB needs, and any warnings",
      forms: ["QUERY [FILE...]"],
      discussion: QueryOptions.discussion
        + " With files, the plan and the warnings are those for their data.",
      sections: QueryOptions.sections + [
        DataOptions.section, Section("Servers", [name, CurrentPosition.gpsd, ServerOptions.timeout]),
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
      let search = try QueryEngine(QueryDatabase(collection)).search(for: request)
      let explanation = Explanation(
        of: search.pipeline, in: input.files.isEmpty ? nil : collection,
        named: try arguments.value(of: name) ?? input.statement?.collection ?? "collection")
      try console.output.write(line: explanation.description)
      if arguments.has(QueryOptions.strict) { try console.raise(explanation.warnings, under: arguments) }
      return .done
    }
  }
}
