import GeoQuery
import GeoQuerySpec

extension Command {
  static var specRecord: Command {
    Command(
      name: "spec record", summary: "fill in or refresh expectations from a server",
      forms: ["PATH... (--server URL | --mongo URI | --adapter CMD)"],
      discussion:
        "Writes the answers into each case where they are blank or differ: a request's reply, or a query's ids, "
        + "order, count, documents and distances. A request is sent twice, and one whose replies differ is reported and left "
        + "alone. Comments and layout stay. MongoDB gets a throw-away database.",
      sections: [Section("What to record", SpecOptions.targets), Section("Requests", SpecOptions.requests)],
      examples: [
        "traffic.yaml --server http://127.0.0.1:1337 --rate 20",
        "Specs/mongo/near.yaml --mongo mongodb://localhost",
      ]
    ) { arguments, console in
      let paths = try SpecFile.paths(under: SpecOptions.paths(arguments))
      guard !paths.contains("-") else {
        throw QueryError.usage("spec record changes files, so - will not do")
      }
      let recorders = try paths.map {
        try SpecRecorder(path: $0, readsDataFiles: !arguments.has(SpecOptions.server))
      }
      let options = try SpecOptions.runOptions(arguments, for: recorders.flatMap(\.cases))
      return try SpecOptions.withTarget(arguments, raisesWarnings: false) { target in
        if let target { return try record(recorders, from: target, options: options, console) }
        guard let uri = environment("MONGODB_URI") else {
          throw QueryError.usage(
            "no server is named", hint: "give --server URL, --adapter CMD or --mongo URI, or set MONGODB_URI")
        }
        let timeout = try arguments.value(of: ServerOptions.timeout)
        return try MongoTarget.with(uri: uri, timeout: timeout, raisesWarnings: false) {
          try record(recorders, from: $0, options: options, console)
        }
      }
    }
  }

  private static func record(
    _ recorders: [SpecRecorder], from target: any SpecTarget, options: RunOptions, _ console: Console
  ) throws -> ExitStatus {
    var (caseCount, refusalCount) = (0, 0)
    for var recorder in recorders {
      let count = recorder.cases.count
      try recorder.record(from: target, options: options) { console.progress("\($0) of \(count) cases") }
      recorder.refusals.forEach(console.report)
      try recorder.save()
      for (status, count) in recorder.errorCounts.sorted(by: <) {
        console.note("\(recorder.path): recorded \(count.counted("error")) with status \(status)")
      }
      caseCount += count
      refusalCount += recorder.refusals.count
      try console.show(
        "\(recorder.path.escapingControlCharacters): \(recorder.changedCount) of \(count) cases changed\n")
    }
    if caseCount == 0 { try console.show("no cases found\n") }
    return caseCount > 0 && refusalCount == 0 ? .done : .failed
  }
}
