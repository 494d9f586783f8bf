import GeoQuery
import GeoQueryPostgres
import GeoQuerySpec
import Testing

func query(_ text: String) throws -> Query {
  try Query(document: ShellStatement("db.c.find(\(text))").document)
}

@Suite struct PostgresStatementTests {
  private let places: PostgresTable

  init() throws {
    let places = try PostgresTable(
      "places",
      columns: [
        "_id": .init("id", .integer), "stars": .init("stars", .integer),
        "_geoloc": .init("at", .geographyPoint),
      ],
      document: "doc")
    self.places = places
  }

  private func refusal(of text: String, on table: PostgresTable? = nil) throws -> QueryError? {
    let query = try query(text)
    return #expect(throws: QueryError.self) { try PostgresStatement(query, on: table ?? places) }
  }

  @Test func `the manual's statement has its values apart`() throws {
    let query = try Query(KinveyQuery(format: "stars >= %d", 4))
    let statement = try PostgresStatement(query, on: places)
    #expect(
      statement.text
        == #"SELECT "id", "stars", "at", "doc" FROM "places" WHERE "places"."stars" >= $1::bigint"#)
    #expect(statement.values == ["4"])
  }

  @Test func `a condition comes in parts for a query builder`() throws {
    let query = try Query(KinveyQuery(format: "stars >= %d", 4))
    var (sql, binds) = ("", [String]())
    for part in try PostgresStatement(conditionOf: query, on: places).parts {
      switch part {
      case .sql(let text): sql += text
      case .value(let value, let type):
        binds.append(value)
        sql += "?::\(type)"
      }
    }
    #expect(sql == #"("places"."stars" >= ?::bigint)"# && binds == ["4"])
  }

  /// Were any text of a query's in the SQL, two queries that differ only in their texts would give two statements.
  @Test(arguments: 1...4 as ClosedRange<UInt64>)
  func `a user's text is always a value`(seed: UInt64) throws {
    let mark = #"zq');--"\$1%_"#
    func marked(_ filter: Filter) -> Filter {
      filter.rewriting { node in
        guard case .field(let path, let condition) = node else { return nil }
        let changed: Filter.Condition =
          switch condition {
          case .compare(let comparison, _): .compare(comparison, .string(mark))
          case .oneOf(let values): .oneOf(values + [.string(mark), [mark: [.string(mark)]]])
          case .text(let match): .text(TextMatch(match.position, mark, ignoresCase: match.ignoresCase))
          case .element(let inner): .element(marked(inner))
          default: condition
          }
        return (try? FieldPath(["s", "tags"].contains(path.text) ? path.text : path.text + mark)).map {
          Filter(.field($0, changed))
        }
      }
    }
    let table = try PostgresTable(
      "t", columns: ["s": .init("s", .text), "tags": .init("tags", .textArray)], document: "doc")
    var (generator, markedCount) = (QueryGenerator(seed: seed), 0)
    for _ in 0..<200 {
      guard var query = try? Query(document: generator.nextQuery()) else { continue }
      query.filter = marked(query.filter)
      guard let statement = try? PostgresStatement(query.sorted(by: "zq';\"").fields(["zq';.\""]), on: table)
      else { continue }
      #expect(!statement.text.contains("zq"), "\(statement.text)")
      markedCount += statement.values.count { $0.contains("zq');") }
    }
    #expect(markedCount > 100)
  }

  @Test(arguments: ["{_geoloc: {$near: [1, 2]}}", "{$or: [{a: 1}, {a: /x$/}]}", "{stars: {$ne: 1}}"])
  func `no index is named that cannot serve`(text: String) throws {
    #expect(try PostgresStatement(query(text), on: places).indexes == [])
  }

  @Test func `a name is always quoted`() throws {
    let table = try PostgresTable("a\"; --", schema: "S", columns: ["n": .init("b\"", .boolean)])
    #expect(
      try PostgresStatement(query("{n: null}"), on: table).text
        == #"SELECT "b""" FROM "S"."a""; --" WHERE "a""; --"."b""" IS NULL"#)
  }

  @Test func `a policy's hidden columns are not selected`() throws {
    let policy = try Policy(fields: ["stars"], maxLimit: 5, require: ["tenant": "a"])
    let statement = try PostgresStatement(Query().restricted(by: policy), on: places)
    #expect(statement.text.hasPrefix(#"SELECT "id", "stars" FROM"#))
    #expect(statement.values == [#"$."tenant" == "a""#, "5"])
  }

  @Test(arguments: [
    ("{$expr: {$gt: ['$a', 1]}}", "$expr"), (#"{a: /(b)\1/}"#, "back reference"),
    ("{a: /b++/}", "possessive"), ("{a: /(b{99}){99}/}", "repeats"),
    ("{a: {$type: 'double'}}", "double"), ("{a: {long: 1, b: 2}}", "order"),
    ("{'_geoloc.type': 'Point'}", "GeoJSON"),
    ("{a: {$gt: [1]}}", "order"), (#"{a: "\u0000"}"#, "NUL"), ("{}, {a: {$slice: 1}}", "projection"),
  ])
  func `what has no exact equal is refused by name`(text: String, word: String) throws {
    let error = try refusal(of: text)
    #expect(error?.code == .unsupported && error?.message.contains(word) == true)
  }

  @Test(arguments: ["{nmae: 1}", "{}, {nmae: 0}", "{}).sort({nmae: 1}"])
  func `a field that the table does not place is refused`(text: String) throws {
    let error = try refusal(of: text, on: PostgresTable("t", columns: ["name": .init("name", .text)]))
    #expect(error?.code == .invalidQuery && error?.message.contains("nmae") == true)
  }

  @Test(arguments: [
    (#"{"table": "t"}"#, "columns"), (#"{"table": "t", "colums": {}}"#, "colums"),
    (#"{"table": [], "document": "d"}"#, "table"),
    (#"{"table": "t", "columns": {"a": "int"}}"#, "int"),
    (#"{"table": "t", "columns": {"a": "text", "a.b": "text"}}"#, "a.b"),
    (#"{"table": "t", "columns": {"a": "text"}, "document": "a"}"#, "twice"),
    (#"{"table": "\#(String(repeating: "t", count: 64))", "document": "d"}"#, "63"),
  ])
  func `a bad description names its fault`(json: String, word: String) {
    let error = #expect(throws: QueryError.self) { try PostgresTable(description: Document(json: json)) }
    #expect(error?.message.contains(word) == true)
  }
}
