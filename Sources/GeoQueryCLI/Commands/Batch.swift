import GeoQuery
import GeoQueryFiles
import GeoQueryGateway

extension Command {
  static var batch: Command {
    Command(
      name: "batch", summary: "answer one JSON request a line, until the input ends", forms: ["[FILE...]"],
      discussion: """
        The documents of the files are loaded once. A request such as {"op":"find","query":{"kinvey":{"format": \
        "stars >= 4"}}} gets {"ok":...} or {"error":...}. The ops are translate, load, find, ids and count.
        """,
      sections: [Section("Options", [QueryOptions.policy]), DataOptions.section],
      examples: ["places.jsonl --policy policy.yaml < requests.jsonl"]
    ) { arguments, console in
      try StandardInput.claim()
      let policy = try arguments.value(of: QueryOptions.policy)
      var session = try BatchSession(
        loading: DataOptions.open(arguments.operands, arguments), policy, console)
      try session.serve(reading: StandardInput.read(into:)) { replies in
        try console.output.write(replies)
        try console.output.flush()
      }
      return .done
    }
  }
}

extension BatchSession {
  /// Only the session keeps the documents, so a later `load` frees them.
  fileprivate init(loading files: [DataFile], _ policy: Policy?, _ console: Console) throws {
    let data = try LoadedFiles(files, progress: console.progress(reading:))
    data.warnings.forEach(console.warn)
    self.init(collection: LocalCollection(data.documents), policy: policy)
  }
}
