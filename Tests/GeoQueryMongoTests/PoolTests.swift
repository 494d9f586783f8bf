import Foundation
import GeoQuery
import GeoQueryMongo
import TestSupport
import Testing

/// The driver's pool and cursors, against servers that fail on purpose.
@Suite(
  .serialized, .enabled(if: OwnServer.isAvailable, "needs the MongoDB trait and mongod"),
  .timeLimit(.minutes(30)))
struct PoolTests {
  private let rows: [Document] = (1...500).map { ["_id": Value($0)] }

  @Test func `maxPoolSize bounds the connections, and a full pool says so`() async throws {
    let server = try await OwnServer()
    try server.insert(rows)
    let uri = "mongodb://\(server.address)/db?maxPoolSize=1"
    let impatient = try MongoCollection(uri: uri + "&waitQueueTimeoutMS=200", collection: "c")
    let error = #expect(throws: QueryError.self) {
      try impatient.forEach(matching: Query()) { _ in _ = try impatient.count(Query()) }
    }
    #expect(error?.hint == "raise maxPoolSize in the URI")

    let shared = try MongoCollection(uri: uri, collection: "c")
    let counts = try await withThrowingTaskGroup { group in
      for _ in 0..<20 { group.addTask { try await shared.async.find(Query()).count } }
      return try await group.reduce(into: [Int]()) { $0.append($1) }
    }
    #expect(counts == Array(repeating: 500, count: 20))
    withExtendedLifetime(server) {}
  }

  @Test func `a server that is down fails long before the time-out, and is used again once it is back`()
    async throws
  {
    var server: OwnServer? = try await OwnServer()
    let port = try #require(server?.port)
    let collection = try MongoCollection(
      uri: "mongodb://\(port.address)/db", collection: "c", timeout: .seconds(3600))
    #expect(try await collection.async.count(Query()) == 0)
    server = nil
    try await eventually("the server is gone") { (try? collection.count(Query())) == nil }
    #expect(
      await #expect(throws: QueryError.self) { try await collection.async.find(Query()) }?.code == .backend)

    server = try await OwnServer(on: port)
    try server?.insert(rows)
    try await eventually("the server is used again") { try collection.find(Query()) == rows }
    withExtendedLifetime(server) {}
  }

  @Test func `a server that is slow to greet is waited for`() async throws {
    let server = try await OwnServer()
    let collection = try MongoCollection(
      uri: "mongodb://\(server.address)/db", collection: "c", timeout: .seconds(120))
    try server.send(signal: SIGSTOP)
    async let count = collection.async.count(Query())
    try await Task.sleep(for: .seconds(4))
    try server.send(signal: SIGCONT)
    #expect(try await count == 0)
    withExtendedLifetime(server) {}
  }

  @Test func `a read on a replica set survives a failed try and an election, with all its rows`() async throws
  {
    let options = "--replSet set --setParameter enableTestCommands=1"
    let members = [try await OwnServer("mongod", options), try await OwnServer("mongod", options)]
    let list = members.enumerated().map { ["_id": Value($0), "host": .string($1.address)] as Value }
    try members[0].run(["replSetInitiate": ["_id": "set", "members": .array(list)]])
    func primary() throws -> OwnServer? {
      try members.first { try $0.run(["hello": 1])["isWritablePrimary"] == true }
    }
    try await eventually("a primary is elected") { try primary() != nil }
    try primary()?.insert(rows, writeConcern: ["w": 2])

    let uri = "mongodb://\(members.map(\.address).joined(separator: ","))/db?replicaSet=set"
    func failNextFind() throws {
      for member in members {
        try member.run([
          "configureFailPoint": "failCommand", "mode": ["times": 1],
          "data": ["failCommands": ["find"], "errorCode": 13436, "appName": "GeoQuery", "namespace": "db.c"],
        ])
      }
    }
    // A secondary applies writes in parallel, so its natural order is its own.
    let all = try Query().sorted(by: "_id")
    let anywhere = try MongoCollection(uri: uri + "&readPreference=nearest", collection: "c")
    for _ in 0..<4 {
      try failNextFind()
      #expect(try await anywhere.async.find(all) == rows)
    }
    try failNextFind()
    let once = try MongoCollection(uri: uri + "&retryReads=false", collection: "c")
    #expect(throws: QueryError.self) { try once.find(Query()) }

    let usual = try MongoCollection(uri: uri, collection: "c", timeout: .seconds(120))
    #expect(try usual.count(Query()) == 500)
    try primary()?.run(["replSetStepDown": 120, "force": true])
    #expect(try await usual.async.find(all) == rows)
    withExtendedLifetime(members) {}
  }

  @Test func `a time limit, a time-out and a cancellation each end the work on the server`() async throws {
    let server = try await OwnServer()
    try server.insert((1...100_000).map { ["_id": Value($0)] })
    // Each document takes milliseconds and none matches, so left alone the first batch takes many minutes.
    let sum: Value = ["$sum": ["$range": ["$_id", ["$add": ["$_id", 1_000_000]]]]]
    try server.run(
      ["create": "slow", "viewOn": "c", "pipeline": [["$match": ["$expr": ["$lt": [sum, 0]]]]]], in: "db")
    func running() throws -> [Value] {
      try server.run(["currentOp": 1, "ns": ["$in": ["db.slow", "db.c"]]])["inprog"]?.arrayValue ?? []
    }
    let uri = "mongodb://\(server.address)/db?maxPoolSize=1"
    let patient = try MongoCollection(uri: uri, collection: "slow", timeout: .seconds(3600))

    let task = Task { try await patient.async.find(Query()) }
    try await eventually("the query runs") { try !running().isEmpty }
    task.cancel()
    await #expect(throws: CancellationError.self) { try await task.value }
    try await eventually("the cancelled query ends") { try running().isEmpty }

    try server.run(["profile": 2], in: "db")
    #expect(
      #expect(throws: QueryError.self) { try patient.count(Query(), budget: Budget(.seconds(3))) }?.code
        == .limit)
    try await eventually("the server was given the limit") {
      try server.run(["count": "system.profile", "query": ["command.maxTimeMS": ["$lte": 3000]]], in: "db")[
        "n"] == 1
    }

    let hasty = try MongoCollection(uri: uri, collection: "slow", timeout: .seconds(1))
    #expect(#expect(throws: QueryError.self) { try hasty.find(Query()) }?.code == .backend)
    try await eventually("the overdue query ends") { try running().isEmpty }
  }

  @Test func `a cursor that is left early is killed`() async throws {
    struct Enough: Error {}
    let server = try await OwnServer()
    try server.insert(rows)
    func openCursors() throws -> Int? {
      let status: Value? = .document(try server.run(["serverStatus": 1]))
      return ["metrics", "cursor", "open", "total"].reduce(status) { $0?.documentValue?[$1] }?.intValue
    }
    let collection = try MongoCollection(uri: "mongodb://\(server.address)/db", collection: "c")
    #expect(throws: Enough.self) {
      try collection.forEach(matching: Query()) { _ in
        #expect(try openCursors() == 1)
        throw Enough()
      }
    }
    #expect(try openCursors() == 0)
  }
}

extension OwnServer {
  func insert(_ documents: [Document], writeConcern: Value = ["w": 1]) throws {
    try run(
      ["insert": "c", "documents": .array(documents.map(Value.document)), "writeConcern": writeConcern],
      in: "db")
  }
}
