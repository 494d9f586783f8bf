import Foundation
import GeoQuery
import GeoQueryMongo
import TestSupport
import Testing

@Suite(.serialized) struct ConnectionTests {
  private func failure(_ uri: String, timeout: Duration = .seconds(20)) throws -> QueryError {
    try #require(throws: QueryError.self) {
      try MongoCollection(uri: uri, collection: "c", timeout: timeout).find(Query())
    }
  }

  @Test(.enabled(if: !hasDriver, "needs a build without the MongoDB trait"))
  func `a build without the driver says how to get it`() throws {
    #expect(
      try failure("mongodb://127.0.0.1:\(LoopbackPort().number)/db").description.contains("--traits MongoDB"))
  }

  @Test(
    .enabled(if: hasDriver, "needs the MongoDB trait"),
    arguments: [
      "http://u:s3cret@HOST/db", "mongodb://u:s3cret@HOST", "mongodb://u:s3cret%zz@HOST/db",
      "mongodb://u:1/s3cret@HOST",
      "mongodb://u:s3cret@s3cret@HOST/db", "mongodb://u:s3cret@HOST/db?tsl=true",
      "mongodb://u:1?s3cret@HOST/db",
      "mongodb://HOST/db?tlsCertificateKeyFilePassword=a&s3cret",
    ])
  func `a bad URI is refused without being repeated`(uri: String) throws {
    let port = try LoopbackPort()
    let error = try #require(throws: QueryError.self) {
      try MongoCollection(uri: uri.replacing("HOST", with: port.address), collection: "c")
    }
    #expect(error.code == .argument)
    #expect(!error.description.contains("s3cret"))
  }

  @Test(.enabled(if: hasDriver, "needs the MongoDB trait")) func `a server that is down is a backend error`()
    throws
  {
    let port = try LoopbackPort()
    let error = try failure("mongodb://u:s3cret@\(port.address)/db")
    #expect(error.code == .backend)
    #expect(error.message.contains(port.address) && !error.description.contains("s3cret"))
  }

  @Test(.enabled(if: OwnServer.isAvailable, "needs the MongoDB trait and mongod"))
  func `a password is needed, is taken, and is never shown`()
    async throws
  {
    let server = try await OwnServer("mongod", "--auth")
    try server.run(["createUser": "ann", "pwd": "s3cret/@", "roles": ["root"]])
    try server.run(["insert": "c", "documents": [["_id": 1]]], in: "db", as: "ann:s3cret%2F%40@")
    let tail = "\(server.address)/db?authSource=admin"
    #expect(
      try MongoCollection(uri: "mongodb://ann:s3cret%2F%40@\(tail)", collection: "c").find(Query()) == [
        ["_id": 1]
      ])
    for uri in ["mongodb://\(tail)", "mongodb://ann:s3cret@\(tail)"] {
      let error = try failure(uri)
      #expect(error.code == .backend)
      #expect(error.description.contains("password") && !error.description.contains("s3cret"))
    }
    // The option reaches the driver, which then cannot talk to a server that has no TLS.
    #expect(try failure("mongodb://ann:s3cret%2F%40@\(tail)&tls=true").code == .backend)
  }

  @Test(
    .enabled(if: OwnServer.isAvailable, "needs the MongoDB trait and mongod"), arguments: [SIGKILL, SIGSTOP])
  func `a server that dies or freezes part of the way is an error, not a short answer`(signal: Int32)
    async throws
  {
    let server = try await OwnServer()
    try server.run(["insert": "c", "documents": .array((1...500).map { ["_id": Value($0)] })], in: "db")
    let collection = try MongoCollection(
      uri: "mongodb://\(server.address)/db", collection: "c", timeout: .seconds(10))
    var seen = 0
    let error = try #require(throws: QueryError.self) {
      try collection.forEach(matching: Query()) { _ in
        if seen == 0 { try server.send(signal: signal) }
        seen += 1
        // Lets the signal take hold before the next batch is asked for.
        if seen == 1 { usleep(300_000) }
      }
    }
    #expect(error.code == .backend)
    #expect((1..<500).contains(seen))
  }
}
