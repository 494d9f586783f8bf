import Foundation
import GeoQuery
import GeoQueryOutput
import Testing

@testable import GeoQueryFiles

/// The path of a file under `Specs/data`.
func samplePath(_ name: String) -> String {
  URL(fileURLWithPath: #filePath).deletingLastPathComponent().path + "/../../Specs/data/\(name)"
}

func sampleText(_ name: String) throws -> String {
  String(decoding: try Data(contentsOf: URL(fileURLWithPath: samplePath("inputs/\(name)"))), as: UTF8.self)
}

extension DataFile {
  /// A file called `data` that holds `text`.
  init(_ text: String, _ configure: (inout ReadOptions) -> Void = { _ in }) throws {
    var options = ReadOptions()
    configure(&options)
    try self.init(bytes: text.utf8, options: options)
  }

  /// The same file, read in blocks so small that records fall across them.
  func inBlocks(of size: Int) -> DataFile {
    var file = self
    file.text.blockSize = size
    return file
  }

  /// Every document as JSON, by a streaming query.
  func json() throws -> [String] { try find(Query()).map(\.json) }

  func locationField() throws -> String? { try located().field?.text }

  func warnings() throws -> [QueryWarning] {
    var warnings: [QueryWarning] = []
    _ = try documents { warnings.append($0) }
    return warnings
  }

  func output(_ format: OutputFormat, of query: Query = Query(), distanceField: String? = nil) throws
    -> String
  {
    var options = OutputOptions()
    (options.format, options.distanceField) = (format, distanceField)
    let output = Output(descriptor: nil)
    _ = try search(query, writing: options).write(to: output, options: options, surroundings: [self])
    return output.text
  }
}

extension QueryBackend {
  func search(_ query: Query, writing options: OutputOptions = OutputOptions()) throws -> Search {
    try QueryEngine().search(for: QueryRequest(query).forWriting(options), on: self)
  }

  /// The warnings of reading and of the data.
  func warnings(counting query: Query) throws -> [QueryWarning] { try count(of: search(query)).warnings }
}

extension Query {
  /// Reads the arguments of MongoDB's find, such as `{"filter": …, "limit": 2}`.
  init(mongo json: String) throws { try self.init(MongoQuery(document: Document(json: json))) }

  init(filter json: String) throws { try self.init(mongo: #"{"filter": \#(json)}"#) }
}

/// Runs `body` on a pipe that a thread fills with `text`, `repeats` times or until the reader has gone.
func withPipe<Output>(
  of text: String, repeats: Int = 1, options: ReadOptions = ReadOptions(), _ body: (DataFile) throws -> Output
) throws -> Output {
  signal(SIGPIPE, SIG_IGN)
  var ends: [Int32] = [0, 0]
  try #require(pipe(&ends) == 0)
  for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
  let (reading, writing) = (ends[0], ends[1])
  defer { close(reading) }
  Thread.detachNewThread {
    defer { close(writing) }
    try? text.withBytes { bytes in
      for _ in 0..<repeats { try Descriptor(borrowing: writing).write(bytes) }
    }
  }
  let source = ByteSource.pipe(PipeInput(Descriptor(borrowing: reading)))
  return try body(DataFile(SourceText(name: "pipe", source: source), options: options))
}

func failure(_ body: () throws -> some Sendable) throws -> QueryError {
  try #require(throws: QueryError.self) { try body() }
}

extension QueryBackend {
  /// The `n` of each result of `--near`, which names no field.
  func names(near latitude: Double = 50, _ longitude: Double = 10, policy: Policy? = nil) throws -> [String] {
    var (request, modifiers) = (QueryRequest(Query()), QueryModifiers())
    modifiers.near = (
      center: try Coordinate(latitude: latitude, longitude: longitude), radius: .kilometers(2)
    )
    (request.modifiers, request.policy) = (modifiers, policy)
    return try QueryEngine().search(for: request, on: self).reply().documents.compactMap {
      $0["n"]?.stringValue
    }
  }
}

extension ReadOptions {
  /// One of the sample files is not UTF-8.
  init(forSample name: String) {
    self.init()
    if name == "excel-1252.csv" { encoding = .windows1252 }
  }
}

extension DataFile {
  init(sample name: String) throws {
    try self.init(path: samplePath("inputs/\(name)"), options: .init(forSample: name))
  }
}
