import Foundation
import GeoQuery
import Testing

@Suite struct EngineTests {
  /// A user's backend, which knows only the public protocol.
  private struct OwnBackend: QueryBackend, Sendable {
    let collection: LocalCollection
    var onDocument: @Sendable () -> Void = {}

    func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
      for document in try collection.find(query) {
        onDocument()
        try body(document)
      }
    }

    func count(_ query: Query) throws(QueryError) -> Int { try collection.count(query) }
  }

  private static let places = LocalCollection(
    (0..<4).map { ["_id": Value($0), "n": Value($0), "at": [0, Value($0)]] })
  private let engine = QueryEngine(QueryDatabase(["local": places, "own": OwnBackend(collection: places)]))

  @Test(arguments: ["local", "own"])
  func `a reply holds the documents, their distances, the total and the warnings`(collection: String) throws {
    let json =
      #"{"parse":{"where":{"at":{"$nearSphere":{"__type":"GeoPoint","latitude":1,"longitude":0}}},"keys":"n","limit":2,"count":1}}"#
    let reply = try engine.reply(to: QueryRequest(document: Document(json: json), collection: collection))
    #expect(reply.documents.first == ["_id": 1, "n": 1])
    #expect(reply.matches.map { $0.distance?.kilometers.rounded() } == [0, 111])
    #expect(reply.total == 3)
    #expect(reply.warnings.map(\.code) == [.nearCapped])
  }

  @Test(arguments: ["local", "own"])
  func `a distance can be measured from a circle's centre`(collection: String) throws {
    let circle = try Circle(center: Coordinate(latitude: 3, longitude: 0), radius: .kilometers(120))
    var request = QueryRequest(try Query(Field("at").within(circle)).fields(["n"]), collection: collection)
    request.measuresDistance = true
    #expect(try engine.reply(to: request).matches.map { $0.distance?.kilometers.rounded() } == [111, 0])
  }

  @Test func `new names come before the policies, and the policies stack`() throws {
    var engine = engine
    engine.policy = try Policy(fields: ["n"], require: ["n": ["$gt": 0]])
    var request = QueryRequest(Query(Field("number") < 9), collection: "local").renaming(["number": "n"])
    (request.policy, request.result) = (try Policy(require: ["n": ["$lt": 3]]), .count)
    #expect(try engine.reply(to: request).total == 2)
    let sneaky = QueryRequest(Query(Field("n").exists), collection: "local").renaming(["n": "at"])
    #expect(#expect(throws: QueryError.self) { try engine.reply(to: sneaky) }?.code == .forbidden)
  }

  @Test(
    arguments: [("lokal", "did you mean 'local'?"), (nil, "the collections are local, own")]
      as [(String?, String)])
  func `a request must name a collection that there is`(name: String?, hint: String) {
    #expect(
      #expect(throws: QueryError.self) { try engine.reply(to: QueryRequest(Query(), collection: name)) }?.hint
        == hint)
  }

  @Test(arguments: ["local", "own"])
  func `a request ends with limit when its time is up`(collection: String) {
    var request = QueryRequest(Query(), collection: collection)
    request.timeLimit = .zero
    #expect(#expect(throws: QueryError.self) { try engine.reply(to: request) }?.code == .limit)
  }

  @Test func `constants cannot swell a reply without bound`() throws {
    let many = QueryEngine(QueryDatabase(LocalCollection(Array(repeating: ["a": 1], count: 100))))
    let query = try Query(MongoQuery(projection: ["b": .string(String(repeating: "x", count: 1 << 20))]))
    #expect(#expect(throws: QueryError.self) { try many.reply(to: QueryRequest(query)) }?.code == .limit)
  }

  @Test func `a cancelled task ends its request`() async {
    let (started, start) = AsyncStream<Void>.makeStream()
    let endless = OwnBackend(collection: LocalCollection(Array(repeating: [:], count: 100_000))) {
      start.yield()
      Thread.sleep(forTimeInterval: 0.01)
    }
    let task = Task { try await QueryEngine(QueryDatabase(endless)).reply(to: QueryRequest(Query())) }
    for await _ in started { break }
    task.cancel()
    await #expect(throws: CancellationError.self) { try await task.value }
  }
}
