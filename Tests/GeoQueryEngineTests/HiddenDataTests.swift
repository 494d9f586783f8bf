import Foundation
import GeoQuery
import GeoQueryFiles
import GeoQueryMongo
import GeoQueryOutput
import Testing

@testable import GeoQuerySpec

#if MongoDB
  private let uri = ProcessInfo.processInfo.environment["MONGODB_URI"] ?? ""
#else
  private let uri = ""
#endif

/// Changing what a policy hides never changes a reply, its errors, warnings and time-outs included.
@Suite struct HiddenDataTests {
  enum Form: CaseIterable {
    case jsonLines, jsonArray, features, table, parseExport, coordinateKeys

    func text(of documents: [Document]) -> String {
      func split(_ document: Document) -> (rest: Document, lng: Value, lat: Value) {
        var rest = document
        let pair = exchange(&rest["location"], with: nil)?.arrayValue ?? []
        return (rest, pair[0], pair[1])
      }
      let parts = documents.map(split)
      switch self {
      case .jsonLines: return documents.map(\.json).joined(separator: "\n")
      case .jsonArray: return Value.array(documents.map(Value.document)).json
      case .features:
        let features: [Value] = parts.map {
          [
            "type": "Feature", "properties": .document($0),
            "geometry": ["type": "Point", "coordinates": [$1, $2]],
          ]
        }
        return Document(dictionaryLiteral: ("type", "FeatureCollection"), ("features", .array(features))).json
      case .table:
        let rows = parts.map { rest, lng, lat in
          (["_id", "tenant", "name", "stars", "note"].compactMap { rest[$0] } + [lat, lng]).map(\.json)
        }
        return ([["_id,tenant,name,stars,note,lat,lng"]] + rows).map { $0.joined(separator: ",") + "\n" }
          .joined()
      case .parseExport:
        let objects: [Value] = parts.map { rest, lng, lat in
          var object = Document(rest.filter { !$0.key.hasPrefix("_") }.map { ($0.key, $0.value) })
          object["objectId"] = rest["_id"].map { .string($0.json) }
          object["location"] = ["__type": "GeoPoint", "latitude": lat, "longitude": lng]
          return .document(object)
        }
        return Value.document(["results": .array(objects)]).json
      case .coordinateKeys:
        return parts.map { Document($0.map { ($0.key, $0.value) } + [("lat", $2), ("lng", $1)]).json + "\n" }
          .joined()
      }
    }
  }

  /// All that a client can learn from one request.
  private func transcript(of request: QueryRequest, from backend: any QueryBackend, way: Int) -> String {
    var (request, options) = (request, OutputOptions())
    do {
      switch way % 6 {
      case 0: request.result = .count
      case 1: request.result = .ids
      case 2: options.distanceField = "d"
      case 3: options.format = .geojson
      default: break
      }
      let search = try QueryEngine().search(for: request.forWriting(options), on: backend)
      let output = Output(descriptor: nil)
      let reply = way % 6 < 2 ? try search.reply() : try search.write(to: output, options: options)
      return
        "\(output.text) \(reply.matches.map(search.id(of:)).map(\.json)) \(reply.total ?? -1) \(reply.warnings)"
    } catch {
      return "\(error)"
    }
  }

  private func check(seeds: Range<UInt64> = 0..<12, _ backend: ([Document]) throws -> any QueryBackend)
    throws
  {
    var (answered, refused) = (0, 0)
    for seed in seeds {
      let world = try HiddenWorld(seed: seed)
      let requests = try (0..<24).map { _ in try world.request() }
      let transcripts = try world.sides.map { documents in
        let backend = try backend(documents)
        return requests.enumerated().map { transcript(of: $1, from: backend, way: $0) }
      }
      for (request, (one, other)) in zip(requests, zip(transcripts[0], transcripts[1])) {
        #expect(one == other, "seed \(seed), \(request.source)")
        if one.hasPrefix("error") { refused += 1 } else { answered += 1 }
      }
    }
    #expect(answered > refused / 2 && refused > 0, "the requests must try both ways")
  }

  @Test(arguments: [true, false])
  func `in memory`(usesIndexes: Bool) throws {
    try check { usesIndexes ? LocalCollection($0) : LocalCollection($0).withoutIndexes }
  }

  @Test(arguments: Form.allCases)
  func `in a file`(form: Form) throws { try check { try DataFile(bytes: form.text(of: $0).utf8) } }

  @Test(arguments: Form.allCases)
  func `loaded from a file`(form: Form) throws {
    try check { try DataFile(bytes: form.text(of: $0).utf8).load() }
  }

  @Test(arguments: Form.allCases)
  func `as a file's bare documents`(form: Form) throws {
    try check { try LocalCollection(DataFile(bytes: form.text(of: $0).utf8).documents()) }
  }

  @Test func `a backend that tests the client's conditions first gives the same answer`() throws {
    try check { ClientFirstBackend(collection: LocalCollection($0)) }
    for seed in 0..<8 as Range<UInt64> {
      let world = try HiddenWorld(seed: seed)
      let collection = LocalCollection(world.sides[0])
      for way in 0..<24 where way % 6 != 1 {
        var request = try world.request()
        request.raisesWarnings = false
        let there = transcript(
          of: request, from: ClientFirstBackend(collection: collection), way: way)
        #expect(
          there == transcript(of: request, from: collection, way: way), "seed \(seed), \(request.source)")
      }
    }
  }

  @Test(.enabled(if: !uri.isEmpty, "needs the MongoDB trait and MONGODB_URI"))
  func `on MongoDB`() throws {
    let scratch = try ScratchDatabase(on: MongoServer(uri: uri))
    defer { try? scratch.drop() }
    try check { try scratch.collection(holding: DataSet($0, indexes: [["location": "2dsphere"]])) }
  }

  @Test(arguments: Form.allCases)
  func `a file and its documents in memory give the same answer`(form: Form) throws {
    for seed in 0..<8 as Range<UInt64> {
      let world = try HiddenWorld(seed: seed)
      let file = try DataFile(bytes: form.text(of: world.sides[0]).utf8)
      let loaded = try file.load()
      for _ in 0..<16 {
        var request = try world.request()
        request.raisesWarnings = false
        if seed % 2 == 0 { request.policy = nil }
        let replies = [file as any QueryBackend, loaded].map { backend in
          Result { () throws(QueryError) in
            try QueryEngine().search(for: request, on: backend).reply().documents
          }
          .mapError { QueryError($0.code, "") }
        }
        #expect(replies[0] == replies[1], "seed \(seed), \(request.source)")
      }
    }
  }
}

/// Runs a client's conditions on every document, as a server may.
private struct ClientFirstBackend: QueryBackend, Sendable {
  let collection: LocalCollection

  func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    _ = try count(query)
    try collection.forEach(matching: query, body)
  }

  func count(_ query: Query) throws(QueryError) -> Int {
    if query.policy?.requirements.isEmpty == false {
      _ = try collection.count(Query(root: query.clientFilter))
    }
    return try collection.count(query)
  }
}
