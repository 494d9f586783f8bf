import GeoQuery
import GeoQuerySpec

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Command {
  static var specRun: Command {
    let match = Option<String>(
      "--match", "TEXT", "only the cases with this text in their name, or in their spec's name or path")
    let skipUnsupported = Switch(
      "--skip-unsupported", "skip a case that the target answers with unsupported, and count it apart")
    let expectedFailures = Option<String>(
      "--expected-failures", "FILE",
      "cases known to fail, a name on each line; one that passes fails the run", completion: .files)
    let against = Option<String>(
      "--against", "URL", "the old backend, which is asked at the same moment; cases then need no expect")
    let junit = Option<String>(
      "--junit", "FILE", "also write JUnit XML; with -, print it in place of the report", completion: .files)
    return Command(
      name: "spec run", summary: "run conformance specs",
      forms: ["PATH... [--server URL [--against URL] | --mongo URI | --postgres URI | --adapter CMD]"],
      discussion:
        "Runs the YAML specs in these files and folders, and shows expected beside actual for each failure. "
        + "With no server or adapter, each case runs on the local index, a plain scan, a scan of a file, and as a standing query. "
        + "MongoDB gets a throw-away database, and PostgreSQL a schema. A run in which nothing passes is a failure.",
      sections: [
        Section("What to test", SpecOptions.targets + SpecOptions.postgres),
        Section("Requests", SpecOptions.requests + [against]),
        Section("Cases and results", [match, skipUnsupported, expectedFailures, junit]),
      ],
      examples: [
        "Specs", "Specs/mongo --match near --mongo mongodb://localhost",
        "traffic.yaml --server http://127.0.0.1:1337 --ignore updatedAt",
        "Specs/mongo --adapter 'geoquery batch' --junit results.xml",
      ]
    ) { arguments, console in
      let junitPath = try arguments.value(of: junit)
      if let junitPath, junitPath != "-" { try SpecReport.startJUnit(at: junitPath) }
      if !arguments.has(SpecOptions.server) {
        try arguments.refuse(against, because: "applies only to --server")
      }
      var specs = try SpecFile.load(
        SpecOptions.paths(arguments), readsDataFiles: !arguments.has(SpecOptions.server))
      let expected =
        try arguments.value(of: expectedFailures).map(ExpectedFailures.init(file:)) ?? ExpectedFailures()
      for line in expected.strays(among: specs.flatMap(\.cases)) {
        console.note("no case here has the expected failure's name \(line.quoted)")
      }
      if let text = try arguments.value(of: match) { specs = specs.map { $0.keepingCases(matching: text) } }
      let cases = specs.flatMap(\.cases)
      var options = try SpecOptions.runOptions(arguments, for: cases)
      options.skipsUnsupported = arguments.has(skipUnsupported) || arguments.has(PostgresOptions.postgres)
      options.reference = try arguments.value(of: against).map { try SpecOptions.server(at: $0, arguments) }
      return try SpecOptions.withTarget(arguments) { target in
        var doneCount = 0
        let report = try SpecReport(
          running: specs, on: target.map { [$0] } ?? LocalTarget.everyPath, expecting: expected,
          options: options
        ) { entry in
          if let problem = entry.problem, junitPath != "-" { try console.show(problem + "\n") }
          doneCount += 1
          console.progress("\(doneCount) of \(cases.count) cases")
        }
        try console.show(junitPath == "-" ? report.junit : report.summary)
        if let junitPath, junitPath != "-" { try Data(report.junit.utf8).replaceFile(at: junitPath) }
        return report.isSuccess ? .done : .failed
      }
    }
  }
}
