import GeoQuery
import GeoQuerySpec

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Command {
  static var specImport: Command {
    let sample = Option<Int>(
      "--sample", "keep at most this many requests of each shape of query and each caller")
    return Command(
      name: "spec import", summary: "make a spec of the read requests in access logs or HAR files",
      forms: ["FILE... [--sample N]"],
      discussion:
        "Prints a spec with a case for each distinct read request, for spec record to fill in. A file is an access "
        + "log in the common or combined format, the log of Heroku's router or of Parse Server, or a HAR file. Keys, "
        + "tokens and headers become ${NAME}. Standard error says what was skipped, and why.",
      sections: [Section("Requests", [sample])],
      examples: ["access.log access.log.1.gz app.har --sample 20 > traffic.yaml"]
    ) { arguments, console in
      guard !arguments.operands.isEmpty else {
        throw QueryError.usage(
          "no file is named", hint: "give access logs or HAR files, or - for standard input")
      }
      let sampleSize = try arguments.value(of: sample)
      guard sampleSize != 0 else { throw QueryError.usage("--sample must be at least 1") }
      var importer = SpecImporter(sampleSize: sampleSize, environment: ProcessInfo.processInfo.environment)
      for path in arguments.operands {
        try importer.read(path) { console.progress("reading \(path.suffix(50)): \($0)") }
      }
      if importer.caseCount > 0 { try console.show(importer.spec) }
      importer.summary.forEach(console.note)
      return importer.caseCount > 0 ? .done : .failed
    }
  }
}
