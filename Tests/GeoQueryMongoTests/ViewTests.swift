import GeoQuery
import GeoQueryMongo
import Testing

/// Views and collations, which must not change an answer.
@Suite(
  .serialized, .enabled(if: OwnServer.isAvailable, "needs the MongoDB trait and mongod"),
  .timeLimit(.minutes(30)))
struct ViewTests {
  private static let ignoringCase: Value = ["locale": "en", "strength": 2]

  /// No two are at one distance from a query's point, since a server may give those in either order.
  private static let places: [Document] =
    (0..<60).map { (row: Int) -> Document in
      let step = Double(row)
      let (x, y) = ((179.99 + step * step * 0.037).remainder(dividingBy: 360), 89.95 - step * 1.013)
      return ["_id": Value(row), "name": ["a", "A", "b", "B"][row % 4], "at": [.double(x), .double(y)]]
    } + [["_id": 60, "name": "a", "at": ["type": "LineString", "coordinates": [[-178, 80], [-100, 10]]]]]

  private static let queries = [
    #"{"filter": {"name": "a"}, "sort": {"_id": 1}}"#,
    #"{"filter": {"name": {"$gt": "B"}}, "sort": {"name": 1, "_id": -1}, "skip": 2, "limit": 5}"#,
    #"{"filter": {"at": {"$nearSphere": [0, 90]}}, "skip": 1, "limit": 4, "projection": {"name": 1}}"#,
    #"{"filter": {"at": {"$nearSphere": [179, 79], "$maxDistance": 0.05}, "name": "a"}}"#,
    #"{"filter": {"at": {"$nearSphere": [-175, 80], "$minDistance": 0.1}}, "limit": 50}"#,
    #"{"filter": {"at": {"$nearSphere": [170, 70], "$maxDistance": 0.4}}, "sort": {"_id": -1}, "limit": 3}"#,
  ]

  @Test func `a collation or a view gives the local answers, near included`() async throws {
    let server = try await OwnServer()
    try server.run(["create": "collated", "collation": Self.ignoringCase], in: "db")
    for name: Value in ["c", "collated"] {
      try server.run(["insert": name, "documents": .array(Self.places.map(Value.document))], in: "db")
      try server.run(
        ["createIndexes": name, "indexes": [["key": ["at": "2dsphere"], "name": "at"]]], in: "db")
    }
    try server.run(
      ["create": "view", "viewOn": "c", "pipeline": [["$match": ["_id": ["$gte": 0]]]]], in: "db")
    try server.run(
      ["create": "collatedView", "viewOn": "c", "pipeline": [], "collation": Self.ignoringCase], in: "db")

    let (database, local) = (
      try MongoDatabase(uri: "mongodb://\(server.address)/db"), LocalCollection(Self.places)
    )
    #expect(try database.collectionNames() == ["c", "collated", "collatedView", "view"])
    for name in try database.collectionNames() {
      let remote = try database.collection(named: name)
      for text in Self.queries {
        let query = try Query(MongoQuery(document: Document(json: text)))
        #expect(try !local.find(query).isEmpty)
        #expect(try remote.find(query) == local.find(query), "\(name): \(text)")
        #expect(try remote.count(query) == local.count(query), "\(name): \(text)")
      }
    }
    withExtendedLifetime(server) {}
  }

  @Test func `under a policy, the server's words are left out`() async throws {
    let server = try await OwnServer()
    try server.insert([["_id": 1, "code": "s3cret"]])
    try server.run(
      ["create": "v", "viewOn": "c", "pipeline": [["$set": ["n": ["$toInt": "$code"]]]]], in: "db")
    let view = try MongoCollection(uri: "mongodb://\(server.address)/db", collection: "v")
    let restricted = try Query().restricted(by: Policy(document: ["maxLimit": 10]))
    #expect(
      #expect(throws: QueryError.self) { try view.find(Query()) }?.description.contains("s3cret") == true)
    #expect(
      #expect(throws: QueryError.self) { try view.find(restricted) }?.description.contains("s3cret") == false)
    withExtendedLifetime(server) {}
  }

  @Test func `an empty key reaches the server, although the driver's own find refuses it`() async throws {
    let server = try await OwnServer()
    let rows: [Document] = (1...300).map { ["_id": Value($0), "a": ["": Value($0 % 2)]] }
    try server.insert(rows)
    let query = try Query(MongoQuery(filter: ["a": ["": 1]]))
    let collection = try MongoCollection(uri: "mongodb://\(server.address)/db", collection: "c")
    #expect(try collection.find(query) == LocalCollection(rows).find(query))
    withExtendedLifetime(server) {}
  }

  @Test func `pages by distance give each of a server's ties once, with its distance`() async throws {
    let server = try await OwnServer()
    try server.insert((0..<90).map { ["_id": Value($0), "at": [Value($0 % 3 - 1), Value($0 % 5)]] })
    try server.run(["createIndexes": "c", "indexes": [["key": ["at": "2dsphere"], "name": "at"]]], in: "db")
    let collection = try MongoCollection(uri: "mongodb://\(server.address)/db", collection: "c")
    func pages(of size: Int, nearLongitude longitude: Double) async throws -> [Match] {
      let query = try Query().near(Coordinate(latitude: 0, longitude: longitude), on: "at").limit(size)
      var (found, cursor) = ([Match](), NearCursor?.none)
      repeat {
        let page = try await collection.async.page(query.fields(["name"]), after: cursor)
        (found, cursor) = (found + page.matches, page.next)
      } while cursor != nil
      #expect(found.compactMap { $0.document["_id"]?.intValue }.sorted() == Array(0..<90))
      return found
    }
    let found = try await pages(of: 7, nearLongitude: 0)
    #expect(found.compactMap { $0.distance?.kilometers.rounded() }.prefix(7) == [0, 0, 0, 0, 0, 0, 111])
    // The last pages end among places at the antipode.
    _ = try await pages(of: 2, nearLongitude: 180)
    withExtendedLifetime(server) {}
  }
}
