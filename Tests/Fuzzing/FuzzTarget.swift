import GeoQuery
import GeoQueryFiles
import GeoQueryOutput
import GeoQuerySpec

/// A parser to fuzz.
enum FuzzTarget: String, CaseIterable {
  case predicate, json, mongo, parse, kinvey, url, csv, spec, request, shell, bson

  func run(_ input: Bytes) throws(QueryError) {
    switch self {
    case .predicate: try runPredicate(input.string)
    case .json: try runJSON(input)
    case .mongo, .parse, .kinvey: try Query(document: [rawValue: Value(jsonBytes: input)]).exercise()
    case .url: try Query(url: input.string).exercise()
    case .csv: try runDataFile(input)
    case .spec: try runSpec(input)
    case .request: FuzzedRequest.run(input)
    case .shell: try runShell(input.string)
    case .bson:
      _ = try? BSONReader.document(from: input)
      try runDataFile(input)
    }
  }

  /// Each `%` takes the next of a fixed round of arguments, and the text's length says where the round starts.
  private func runPredicate(_ format: String) throws(QueryError) {
    var query = KinveyQuery()
    query.format = format
    query.variables = ["MIN": 4, "LIST": [1, "a"]]
    query.arguments = (0..<format.utf8.count { $0 == UInt8(ascii: "%") }).map {
      Samples.arguments[(format.utf8.count + $0) % Samples.arguments.count]
    }
    try Query(query).exercise()
  }

  private func runShell(_ text: String) throws(QueryError) {
    _ = try? Value(shell: text)
    let document = try ShellStatement(text).document
    guard Pipeline.isSpelt(by: document) else { return try Query(document: document).exercise() }
    let found = [Samples.scan, Samples.index].compactMap {
      try? QueryEngine(QueryDatabase($0)).reply(to: QueryRequest(document: document)).documents
    }
    promise(found.first == found.last, "the index answers a pipeline as the scan does: \(found)")
  }

  private func runJSON(_ input: Bytes) throws(QueryError) {
    let value = try Value(jsonBytes: input)
    let text = value.json
    do {
      promise(try Value(json: text).json == text, "JSON reads back as it was written: \(text)")
    } catch {
      promise(error.code == .limit, "written JSON can be read: \(text): \(error)")
    }
    guard case .document(let document) = value else { return }
    _ = try? Policy(document: document)
    // The value is also a stored document, so the evaluator meets odd data as well as odd queries.
    let (scan, index) = (LocalCollection([document]).withoutIndexes, LocalCollection([document]))
    for query in Samples.queries { query.exercise(scan: scan, index: index) }
  }

  /// The form is found from the content, as it is for users. The seeds are tables, or BSON.
  private func runDataFile(_ input: Bytes) throws(QueryError) {
    var options = ReadOptions()
    options.skipsInvalidRecords = input.count.isMultiple(of: 2)
    let file = try DataFile(bytes: input, options: options)
    let documents = try file.documents()
    promise(try file.count(Query()) == documents.count, "a scan sees the documents that loading does")
    let query = Samples.queries[input.count % Samples.queries.count]
    var output = OutputOptions()
    output.format = OutputFormat.allCases[input.count % OutputFormat.allCases.count]
    _ = try? QueryEngine().search(for: QueryRequest(query).forWriting(output), on: file)
      .write(to: Output(descriptor: nil), options: output, surroundings: [file])
  }

  private func runSpec(_ input: Bytes) throws(QueryError) {
    _ = try? Document(yaml: Array(input), name: "fuzz.yaml")
    let text = input.string
    guard !namesDataFile(.document(try Document(yaml: text, name: "fuzz.yaml"))) else { return }
    for specCase in try SpecFile(yaml: text, path: "fuzz.yaml").cases {
      _ = specCase.run(on: LocalTarget.everyPath)
    }
  }

  /// A spec's `data` may be a path, and the fuzzer must not open files that it makes up.
  private func namesDataFile(_ value: Value) -> Bool {
    if let elements = value.arrayValue { return elements.contains(where: namesDataFile) }
    return value.documentValue?.contains {
      $0.key == "data" && $0.value.arrayValue == nil || namesDataFile($0.value)
    }
      ?? false
  }
}
