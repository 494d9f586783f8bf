import Foundation
import GeoQuery
import Testing

@Suite struct EngineTests {
  private static let places = LocalCollection(
    (0..<4).map { ["_id": Value($0), "n": Value($0), "at": [0, Value($0)]] })
  private let engine = QueryEngine(QueryDatabase(["local": places, "own": PlainBackend(collection: places)]))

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

  @Test(arguments: [nil, "x"] as [String?])
  func `a name that shares no letter is not suggested`(name: String?) {
    let engine = QueryEngine(QueryDatabase(["A": Self.places, "B": Self.places]))
    let error = #expect(throws: QueryError.self) {
      try engine.reply(to: QueryRequest(Query(), collection: name))
    }
    #expect(error?.hint == "the collections are A, B")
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

  @Test(
    arguments: [
      #"{"filter":{"k":7}}"#, #"{"filter":{"k":"x"}}"#, #"{"filter":{"k":null}}"#, #"{"filter":{"k":"9"}}"#,
      #"{"filter":{"k":7},"limit":1}"#, #"{"limit":2,"filter":{"k":7}}"#, #"{"filter":{"k":7},"limit":0}"#,
      #"{"filter":{"k":7},"limit":-1}"#, #"{"filter":{"k":7},"limit":1.5}"#, #"{"filter":{"k":7},"skip":1}"#,
      #"{"filter":{"k":7},"limit":"1"}"#, #"{"filter":{"k":7},"filter":{"k":9}}"#,
      #"{"filter":{"k":7,"_id":1}}"#, #"{"filter":{"k":7},"projection":{"_id":0}}"#,
    ])
  func `a look-up gets the reply of a scan, with its warnings or error`(body: String) throws {
    let odd: [Value] = [7.0, [7, 8], "7", ["x", 70], .int64(7), .null]
    let collection = LocalCollection(
      (0..<300).map { ["_id": Value($0), "k": $0 < odd.count ? odd[$0] : Value($0)] })
    for _ in 0..<3 { _ = try collection.find(Query(Field("k") == 100)) }
    try #require(collection.indexedPaths.contains("k"))

    func outcome(of request: QueryRequest, on collection: LocalCollection, under policy: Policy?) -> String {
      let reply = Result { try QueryEngine(QueryDatabase(collection), policy: policy).reply(to: request) }
      return String(describing: reply.map { ($0.documents.map(\.json), $0.total, $0.warnings) })
    }
    let plain = QueryRequest(document: try Document(json: #"{"mongo":\#(body)}"#))
    let policy = try Policy(require: ["_id": 1])
    var (counting, restricted, late, measuring) = (plain, plain, plain, plain)
    (counting.result, restricted.policy, late.timeLimit) = (.count, policy, .zero)
    measuring.measuresDistance = true
    for request in [plain, counting, restricted, late, measuring, plain.renaming(["k": "_id"])] {
      for policy in [nil, policy] {
        #expect(
          outcome(of: request, on: collection, under: policy)
            == outcome(of: request, on: collection.withoutIndexes, under: policy))
      }
    }
  }

  @Test func `constants cannot swell a reply without bound`() throws {
    let many = QueryEngine(QueryDatabase(LocalCollection(Array(repeating: ["a": 1], count: 100))))
    let query = try Query(MongoQuery(projection: ["b": .string(String(repeating: "x", count: 1 << 20))]))
    #expect(#expect(throws: QueryError.self) { try many.reply(to: QueryRequest(query)) }?.code == .limit)
    let collection = try #require(try many.database.collection(named: nil))
    #expect(#expect(throws: QueryError.self) { try collection.find(query) }?.code == .limit)
  }

  @Test func `a cancelled task ends its request`() async {
    let (started, start) = AsyncStream<Void>.makeStream()
    let endless = PlainBackend(collection: LocalCollection(Array(repeating: [:], count: 100_000))) {
      start.yield()
      Thread.sleep(forTimeInterval: 0.01)
    }
    let task = Task { try await QueryEngine(QueryDatabase(endless)).reply(to: QueryRequest(Query())) }
    for await _ in started { break }
    task.cancel()
    await #expect(throws: CancellationError.self) { try await task.value }
  }
}
