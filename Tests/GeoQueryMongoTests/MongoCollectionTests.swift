import Foundation
import GeoQuery
import GeoQueryMongo
import TestSupport
import Testing

@testable import GeoQuerySpec

private let uri = hasDriver ? ProcessInfo.processInfo.environment["MONGODB_URI"] ?? "" : ""

@Suite(.serialized, .enabled(if: !uri.isEmpty, "needs the MongoDB trait and MONGODB_URI"))
struct MongoCollectionTests {
  private let near =
    #"{"mongo": {"filter": {"at": {"$nearSphere": [0, 0], "$maxDistance": 0.02}}, "skip": 1, "limit": 2}}"#
  private let places: [Document] = (0..<300).map { ["_id": Value($0), "at": [.double(Double($0) / 10), 0]] }

  private func with(
    _ documents: [Document], indexes: [Document] = [], _ body: (MongoCollection) throws -> Void
  ) throws {
    let scratch = try ScratchDatabase(on: MongoServer(uri: uri))
    defer { try? scratch.drop() }
    try body(scratch.collection(holding: DataSet(documents, indexes: indexes)))
  }

  @Test func `documents come back with the types that they went in with`() throws {
    let documents = QueryGenerator(seed: 1).data.documents
    try with(documents) { collection throws in #expect(try collection.find(Query()) == documents) }
  }

  @Test func `results stream past the first batch, and the caller can stop them`() throws {
    struct Enough: Error {}
    try with(places) { collection throws in
      #expect(throws: Enough.self) { try collection.forEach(matching: Query()) { _ in throw Enough() } }
      #expect(try collection.find(Query()) == places)
    }
  }

  @Test func `a count takes near, and ignores skip and limit`() throws {
    try with(places, indexes: [["at": "2dsphere"]]) { collection throws in
      let query = try Query(document: Document(json: near))
      #expect(try collection.find(query) == Array(places[1...2]))
      #expect(try collection.count(query) == 12)
      #expect(try collection.count(Query(document: ["parse": ["limit": 0]])) == 300)
    }
  }

  @Test func `a shape that names no field is refused where no field holds a location`() throws {
    var (request, modifiers) = (QueryRequest(Query()), QueryModifiers())
    modifiers.areas = [
      [.circle(try Circle(center: Coordinate(latitude: 50, longitude: 10), radius: .meters(9)))]
    ]
    request.modifiers = modifiers
    try with([["_id": 1, "lat": 50, "lng": 10]]) { collection throws in
      let error = #expect(throws: QueryError.self) {
        try QueryEngine(QueryDatabase(collection)).reply(to: request)
      }
      #expect(error?.message == "no field seems to hold a location")
    }
  }

  @Test func `a missing index gives the call that makes it`() throws {
    try with(places) { collection throws in
      let query = try Query(document: Document(json: near))
      let errors = [
        #expect(throws: QueryError.self) { try collection.find(query) },
        #expect(throws: QueryError.self) { try collection.count(query) },
      ]
      for error in errors {
        #expect(error?.hint == #"run db.\#(collection.name).createIndex({"at": "2dsphere"})"#)
      }
    }
  }

  @Test func `cases that reach the server are counted apart`() throws {
    let spec = """
      spec: 1
      data: [{a: 1}, {id: x, a: 2}]
      cases:
        - {name: rows, query: {mongo: {}}, expect: {ids: [1, x], documents: [{a: 1}, {id: x, a: 2}]}}
        - {name: refused there too, query: {mongo: {filter: {a: {$in: 5}}}}, expect: {error: invalid-query}}
        - {name: only here, query: {kinvey: {format: a >}}, expect: {error: syntax}}
        - {name: unfit, indexes: [{a: 2dsphere}], query: {mongo: {}}, expect: {error: invalid-query}}
        - {name: goes on, query: {mongo: {}}, expect: {count: 2}}
      """
    let report = try MongoTarget.with(uri: uri) {
      try SpecReport(running: [SpecFile(yaml: spec, path: "t")], on: [$0])
    }
    #expect(report.summary.hasSuffix("\n4 passed, 1 failed (3 reached the server, 2 never did)\n"))
  }
}

extension MongoCollectionTests {
  @Test(.enabled(if: OwnServer.isAvailable, "needs the MongoDB trait and mongod"))
  func `the manual's example runs`() async throws {
    let server = try await OwnServer()
    try server.run(
      ["insert": "places", "documents": [["name": "Elm", "stars": 5], ["name": "Oak", "stars": 3]]], in: "app"
    )
    let uri = "mongodb://\(server.address)/app"
    var names: [Value?] = []

    let database = try MongoDatabase(uri: uri, timeout: .seconds(10))
    let places = try database.collection(named: "places")
    let query = try Query(KinveyQuery(format: "stars >= %d", 4))
    let count = try await places.async.count(query)
    try places.forEach(matching: query) { names.append($0["name"]) }

    let engine = QueryEngine(QueryDatabase(database))
    let reply = try await engine.reply(to: QueryRequest(query, collection: "places"))

    #expect(count == 1)
    #expect(names == ["Elm"])
    #expect(reply.documents.map { $0["name"] } == names)
    withExtendedLifetime(server) {}
  }
}
