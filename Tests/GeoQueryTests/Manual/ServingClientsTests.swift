import GeoQuery
import Testing

// The example of the reference's article.

func reply(to queryString: String, for userID: String, from engine: QueryEngine) async throws -> QueryReply {
  var request = QueryRequest(try Query(url: queryString), collection: "cafes")
  request.timeLimit = .seconds(60)
  request.policy = try Policy(
    fields: ["name", "stars", "location"], allowsPatterns: false, maxLimit: 100,
    require: ["owner": .string(userID)])
  return try await engine.reply(to: request.renaming(["_geoloc": "location"]))
}

struct ServingClientsTests {
  @Test func `a client gets its own documents, and only the allowed fields`() async throws {
    let cafes = LocalCollection([["name": "Mill", "owner": "ann"], ["name": "Quay", "owner": "bob"]])
    let engine = QueryEngine(QueryDatabase(["cafes": cafes]))
    #expect(try await reply(to: "where={}", for: "ann", from: engine).documents == [["name": "Mill"]])
    let error = await #expect(throws: QueryError.self) {
      try await reply(to: #"where={"owner":"bob"}"#, for: "ann", from: engine)
    }
    #expect(error?.code == .forbidden)
  }
}
