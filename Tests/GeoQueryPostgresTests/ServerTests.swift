import Foundation
import GeoQuery
import GeoQueryPostgres
import TestSupport
import Testing

#if PostgreSQL
  private let serverURI = ProcessInfo.processInfo.environment["DATABASE_URL"].flatMap {
    $0.isEmpty ? nil : $0
  }
#else
  private let serverURI: String? = nil
#endif

@Suite(
  .enabled(if: serverURI != nil, "needs DATABASE_URL and the trait PostgreSQL"), .timeLimit(.minutes(30)))
final class PostgresServerTests: Sendable {
  private let database: PostgresDatabase
  private let schema = "geoquery_test_\(UInt32.random(in: 0 ... .max))"

  init() throws {
    database = try PostgresDatabase(uri: #require(serverURI))
    try database.run("CREATE SCHEMA \(schema)", writes: true)
  }

  deinit { try? database.run("DROP SCHEMA \(schema) CASCADE", writes: true) }

  private func create(_ sql: String) throws {
    try database.run("SET LOCAL search_path = \(schema), public; \(sql)", writes: true)
  }

  private func rows(_ text: String, _ values: [String] = []) throws -> [String] {
    var rows: [String] = []
    try database.run(text, values: values) { rows.append($0[0] ?? "") }
    return rows
  }

  @Test func `each test uses the index that its statement names`() throws {
    try create(
      """
      CREATE TABLE places AS SELECT n AS id, 'p' || n AS name, ARRAY['t' || n] AS tags, jsonb_build_object('a', \
      jsonb_build_object('b', n), 'c', 'c' || n) AS doc, ST_Point(n % 200 / 2.0, n / 200 / 2.0)::geography(point) AS at \
      FROM generate_series(1, 30000) n; ALTER TABLE places ADD area geography; UPDATE places SET area = at
      """)
    let table = try PostgresTable(
      "places", schema: schema,
      columns: [
        "id": .init("id", .integer), "name": .init("name", .text), "tags": .init("tags", .textArray),
        "at": .init("at", .geographyPoint), "area": .init("area", .geography),
      ], document: "doc")
    let shapes = [
      "$geoWithin: {$centerSphere: [[5, 5], 0.01]}", "$geoWithin: {$box: [[4, 4], [5, 5]]}",
      "$geoWithin: {$polygon: [[4, 4], [5, 4], [5, 5]]}", "$geoWithin: {$center: [[5, 5], 1]}",
      "$geoWithin: {$geometry: {type: 'Polygon', coordinates: [[[4, 4], [5, 4], [5, 5], [4, 4]]]}}",
      "$geoIntersects: {$geometry: {type: 'Polygon', coordinates: [[[4, 4], [5, 4], [5, 5], [4, 4]]]}}",
    ]
    let texts =
      ["at", "area"].flatMap { field in
        shapes.map { "{\(field): {\($0)}}" } + ["{\(field): {$nearSphere: [5, 5]}}).limit(3"]
      } + [
        "{id: {$lt: 5}}", "{name: 'p7'}", "{name: /^p777/}", "{name: {$gt: 'p9990'}}", "{tags: 't7'}",
        "{'a.b': 7}",
        "{c: {$in: ['c7', 'c8']}}", "{}).sort({id: -1}).limit(3",
      ]
    let statements = try texts.map { try PostgresStatement(query($0), on: table) }
    let indexes = Array(Set(statements.flatMap(\.indexes)))
    try create(
      indexes.enumerated().map { $1.replacing("INDEX", with: "INDEX i\($0)_") + ";" }.joined()
        + "ANALYZE places")
    for (text, statement) in zip(texts, statements) {
      let plan = try rows("EXPLAIN " + statement.text, statement.values).joined()
      #expect(plan.contains(/(using|on) i\d+_/) && !plan.contains("Seq Scan"), "\(text): \(plan)")
      #expect(try !rows(statement.text, statement.values).isEmpty, "\(text)")
    }
  }

  @Test func `the catalog gives each column its field`() async throws {
    try create(
      """
      CREATE TABLE "Odd one" (id uuid, n numeric, day date, at timestamp, sizes int[], "a.b" varchar(9), here geometry(point, 4326));
      INSERT INTO "Odd one" VALUES ('00000000-0000-0000-0000-00000000000a', 0.1, '2024-02-29', '1969-12-31 23:59:59.9996', \
      '{1,2}', 'é', 'POINT(1e-20 2)'), (NULL, 'NaN', NULL, NULL, NULL, NULL, NULL)
      """)
    let collection = try database.collection(named: "\(schema).Odd one")
    let first: Document = [
      "id": "00000000-0000-0000-0000-00000000000a", "n": 0.1, "day": .date(milliseconds: 1_709_164_800_000),
      "at": .date(milliseconds: -1), "sizes": [1, 2], "a": ["b": "é"], "here": [1e-20, 2.0],
    ]
    #expect(try await collection.async.find(query("{}).sort({n: -1}")) == [first, ["n": .double(.nan)]])
    for (key, value) in first where key != "a" && key != "here" {
      #expect(try collection.count(Query(MongoQuery(filter: [key: value]))) == 1, "\(key)")
    }
    #expect(
      try collection.count(query("{n: {$gt: 0}, here: {$nearSphere: [0, 2], $maxDistance: 0.001}}")) == 1)
  }

  @Test func `the manual's collection answers like any other`() async throws {
    try create("CREATE TABLE places AS SELECT 5 AS stars")
    let (uri, name, query) = (try #require(serverURI), "\(schema).places", try query("{stars: {$gte: 4}}"))
    let database = try PostgresDatabase(uri: uri, timeout: .seconds(10))
    let found = try await database.collection(named: name).async.find(query)
    #expect(found == [["stars": 5]])
  }

  @Test func `a number that no comparison would see is refused`() throws {
    try create(#"CREATE TABLE t AS SELECT '{"price": {"$numberDecimal": "5"}}'::jsonb AS doc"#)
    let collection = database.collection(try PostgresTable("t", schema: schema, document: "doc"))
    #expect(
      #expect(throws: QueryError.self) { try collection.count(query("{price: 5}")) }?.code == .invalidData)
  }

  @Test func `a description is held to the catalog`() throws {
    try create(
      """
      CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
      CREATE TABLE t (s text COLLATE caseless, r real, n numeric, g geometry(point, 3857), e geography);
      INSERT INTO t VALUES ('Bob', 0.1, 1234567890123456789, NULL, 'POINT EMPTY'), ('bob', 2, 1234567890123456788, NULL, NULL)
      """)
    func count(_ text: String, _ name: String, _ type: PostgresTable.ColumnType) throws -> Int {
      try database.collection(PostgresTable("t", schema: schema, columns: ["a": .init(name, type)])).count(
        query(text))
    }
    #expect(try count("{a: 'bob'}", "s", .text) == 1)
    #expect(try count("{a: 0.1}", "r", .double) == 1)
    #expect(try count("{a: NumberLong('1234567890123456789')}", "n", .double) == 1)
    #expect(try count("{a: {$nearSphere: [1, 2]}}", "e", .geography) == 0)
    for (name, type) in [("n", PostgresTable.ColumnType.integer), ("g", .geographyPoint), ("absent", .text)] {
      #expect(#expect(throws: QueryError.self) { try count("{}", name, type) }?.code == .invalidQuery)
    }
  }

  @Test func `a view cannot write`() throws {
    try create("CREATE SEQUENCE s; CREATE VIEW v AS SELECT nextval('s') AS n")
    let error = #expect(throws: QueryError.self) {
      try database.collection(named: "\(schema).v").find(Query())
    }
    #expect(error?.message.contains("read-only") == true)
  }

  @Test func `rows come before the last is found`() throws {
    struct Enough: Error {}
    try create("CREATE VIEW v AS SELECT generate_series(1, 1e12) AS n")
    #expect(throws: Enough.self) {
      try database.collection(named: "\(schema).v").forEach(matching: Query()) { _ in throw Enough() }
    }
  }

  @Test(arguments: [false, true])
  func `a time limit or a cancellation stops the server's work`(isCancelled: Bool) async throws {
    try create("CREATE VIEW v AS SELECT pg_sleep(600)::text AS n")
    func waitUntilBusy(_ isBusy: Bool) async throws {
      let sleepers =
        "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND strpos(query, $1::text) > 0"
      while try rows(sleepers, [schema]).isEmpty == isBusy { try await Task.sleep(for: .milliseconds(20)) }
    }
    var request = QueryRequest(Query(), collection: "\(schema).v")
    request.timeLimit = isCancelled ? nil : .seconds(2)
    let task = Task { [request] in try await QueryEngine(QueryDatabase(database)).reply(to: request) }
    if isCancelled {
      try await waitUntilBusy(true)
      task.cancel()
    }
    await #expect(throws: (any Error).self) { try await task.value }
    try await waitUntilBusy(false)
  }

  @Test func `a server without PostGIS says so`() throws {
    let uri = try #require(serverURI)
    let plain = try PostgresDatabase(
      uri: uri + (uri.contains("?") ? "&" : "?") + "options=-csearch_path%3D\(schema)")
    try create("CREATE TABLE t (doc jsonb)")
    let collection = plain.collection(try PostgresTable("t", document: "doc"))
    let error = #expect(throws: QueryError.self) { try collection.find(query("{at: {$nearSphere: [1, 2]}}")) }
    #expect(error?.code == .backend && error?.message.contains("PostGIS") == true)
    #expect(try collection.count(query("{at: 1}")) == 0)
  }

  @Test func `a server that is down gives a clear error`() throws {
    let port = try LoopbackPort()
    let down = try PostgresDatabase(uri: "postgresql://user:secret@\(port.address)/app")
    let error = #expect(throws: QueryError.self) { try down.tableNames() }
    #expect(error?.code == .backend && error?.message.hasPrefix("cannot connect") == true)
    withExtendedLifetime(port) {}
  }

  @Test(arguments: [
    "postgresql://u:sec/ret@h/d", "postgresql://u:se@cret@h/d", "postgresql://u:secret@[::1/d", "secret",
  ])
  func `no error repeats a password`(uri: String) {
    let error = #expect(throws: QueryError.self) { try PostgresDatabase(uri: uri) }
    #expect(error?.code == .argument && error?.description.contains("cret") == false)
  }
}
