import Foundation
import GeoQuery
import Synchronization
import Testing

/// What the engine gives a backend that a user wrote.
@Suite struct OwnBackendTests {
  private static let places = LocalCollection(
    (0..<1500).map { number in
      var place: Document = ["_id": Value(number), "stars": 3, "at": [0, .double(Double(number) / 100)]]
      (place["home"], place["late"]) = ([0, 0], number == 1499 ? "yes" : nil)
      return place
    })

  private func reply(to request: QueryRequest, from backend: some QueryBackend & Sendable) throws
    -> QueryReply
  {
    try QueryEngine(QueryDatabase(backend)).reply(to: request)
  }

  @Test(arguments: [("stras", [QueryWarning.Code.unknownField]), ("late", [])])
  func `a field is unknown only if no document after the sample has it`(
    field: String, codes: [QueryWarning.Code]
  )
    throws
  {
    let reply = try reply(
      to: QueryRequest(Query(Field(field) == "no")), from: PlainBackend(collection: Self.places))
    #expect(reply.warnings.map(\.code) == codes)
  }

  @Test func `a plain query with results costs the backend one call`() throws {
    let calls = Mutex(0)
    let backend = AsyncBackend(
      find: { query in
        calls.withLock { $0 += 1 }
        return try Self.places.find(query)
      }, count: { try Self.places.count($0) })
    #expect(try reply(to: QueryRequest(Query(Field("stars") == 3)), from: backend).matches.count == 1500)
    #expect(calls.withLock { $0 } == 1)
  }

  @Test func `it is told the time that is left, and a late count is refused`() throws {
    struct Slow: QueryBackend {
      func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
        try body(["isTimed": .bool(QueryRequest.timeRemaining != nil)])
      }

      func count(_ query: Query) -> Int {
        while QueryRequest.timeRemaining ?? .zero > .zero { Thread.sleep(forTimeInterval: 0.005) }
        return 1
      }
    }
    var request = QueryRequest(Query())
    #expect(try reply(to: request, from: Slow()).documents == [["isTimed": false]])
    request.timeLimit = .seconds(600)
    #expect(try reply(to: request, from: Slow()).documents == [["isTimed": true]])
    (request.result, request.timeLimit) = (.count, .milliseconds(20))
    #expect(#expect(throws: QueryError.self) { try reply(to: request, from: Slow()) }?.code == .limit)
  }

  @Test func `it can state its location`() throws {
    struct Located: QueryBackend {
      func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
        try OwnBackendTests.places.forEach(matching: query, body)
      }

      func count(_ query: Query) throws(QueryError) -> Int { try OwnBackendTests.places.count(query) }

      func schema(for request: SchemaRequest) throws(QueryError) -> CollectionSchema {
        try CollectionSchema(of: self, location: FieldPath("home"), for: request)
      }
    }
    let request = QueryRequest(
      try Pipeline(stages: [["$geoNear": ["near": [0, 15], "distanceField": "d"]], ["$limit": 1]]))
    #expect(try reply(to: request, from: Located()).documents.map { $0["d"] } == [15.0])
    #expect(
      try reply(to: request, from: PlainBackend(collection: Self.places)).documents.map { $0["_id"] } == [
        1499
      ])
  }

  @Test func `an async backend answers queries and pipelines`() async throws {
    actor Store {
      func rows(matching query: Query) throws -> [Document] { try OwnBackendTests.places.find(query) }
      func count(_ query: Query) throws -> Int { try OwnBackendTests.places.count(query) }
    }
    let (store, query) = (Store(), Query(Field("_id") < 3))

    let places = AsyncBackend(
      find: { try await store.rows(matching: $0) }, count: { try await store.count($0) })
    let found = try await places.async.find(query)

    #expect(try found == Self.places.find(query))
    #expect(try places.count(query) == 3)
    let counted = try Pipeline(stages: [["$match": ["_id": ["$lt": 3]]], ["$count": "n"]])
    #expect(
      try await QueryEngine(QueryDatabase(places)).reply(to: QueryRequest(counted)).documents == [["n": 3]])
  }

  @Test func `more async calls than there are threads all finish`() async throws {
    let backend = AsyncBackend(
      find: {
        try await Task.sleep(for: .milliseconds(20))
        return try await Self.places.async.find($0)
      }, count: { _ in 0 })
    let total = try await withThrowingTaskGroup(of: Int.self) { group in
      for _ in 0..<600 { group.addTask { try await backend.async.find(Query(Field("_id") < 3)).count } }
      return try await group.reduce(0, +)
    }
    #expect(total == 1800)
  }

  @Test func `an async backend's task is cancelled when the time runs out`() async throws {
    let (ended, end) = AsyncStream<Void>.makeStream()
    let stuck = AsyncBackend(
      find: { _ in
        defer { end.yield() }
        try await Task.sleep(for: .seconds(3600))
        return []
      }, count: { _ in 0 })
    let error = await #expect(throws: QueryError.self) {
      try await stuck.async.timeLimit(.milliseconds(20)).find(Query())
    }
    #expect(error?.code == .limit)
    for await _ in ended { break }
  }
}
