import GeoQuery
import GeoQueryPostgres

/// A schema with a name of its own, and the only one that GeoQuery ever writes to.
final class ScratchSchema {
  static let documentColumn = "geoquery_document"

  let database: PostgresDatabase
  private let name = "geoquery_spec_" + String(UInt64.random(in: .min ... .max), radix: 16)
  private var tableCount = 0

  /// Fails at once if the server is out of reach, lacks PostGIS, or will not let this user write.
  init(in database: PostgresDatabase) throws {
    self.database = database
    try database.run("SELECT NULL::geography; CREATE SCHEMA \(name)", writes: true)
  }

  func drop() throws { try database.run("DROP SCHEMA \(name) CASCADE", writes: true) }

  func dropTables() throws {
    guard tableCount > 0 else { return }
    let names = (1...tableCount).map { "\(name).t\($0)" }.joined(separator: ", ")
    try database.run("DROP TABLE IF EXISTS \(names)", writes: true)
    tableCount = 0
  }

  /// - Throws: `unsupported` if a table cannot hold the documents.
  func load(_ documents: [Document], with types: [(String, PostgresTable.ColumnType)]) throws
    -> PostgresCollection
  {
    if let obstacle = documents.lazy.compactMap({ Value.document($0).obstacleInPostgres }).first {
      throw obstacle.at("loading the data")
    }
    tableCount += 1
    let fields = try types.enumerated().map {
      PostgresTable.Field(try FieldPath($1.0), .init("c\($0)", $1.1))
    }
    let table = try PostgresTable(
      "t\(tableCount)", schema: name, fields: fields, document: Self.documentColumn)
    let columns = types.enumerated().map { ", \($1.1.reading("(d -> ($2::jsonb ->> \($0)))")) AS c\($0)" }
    let indexes =
      fields.filter(\.column.type.isGeography).map { "gist (\($0.column.name))" } + [
        "gin (\(Self.documentColumn))"
      ]
    try database.run(
      """
      CREATE TABLE \(name).\(table.name) AS SELECT d - ARRAY(SELECT jsonb_array_elements_text($2::jsonb)) \
      AS \(Self.documentColumn)\(columns.joined()) FROM jsonb_array_elements($1::jsonb) d
      """,
      values: [
        Value.array(documents.map(Value.document)).jsonbText, Value.array(types.map { .string($0.0) }).json,
      ],
      writes: true)
    try database.run(
      indexes.map { "CREATE INDEX ON \(name).\(table.name) USING \($0);" }.joined(), writes: true)
    return database.collection(table)
  }
}

extension PostgresTable.ColumnType {
  /// SQL for a value of this type, from that for a jsonb value.
  fileprivate func reading(_ json: String) -> String {
    switch self {
    case .text: "\(json) #>> '{}'"
    case .integer: "\(json)::bigint"
    case .double: "coalesce(\(json) ->> '$numberDouble', \(json) #>> '{}')::float8"
    case .boolean: "\(json)::boolean"
    case .timestamp:
      """
      coalesce('epoch'::timestamptz + ((\(json) #>> '{$date,$numberLong}') || ' ms')::interval, \
      CASE WHEN jsonb_typeof(\(json) -> '$date') = 'string' THEN \(json) ->> '$date' END::timestamptz)
      """
    case .textArray: "CASE WHEN \(json) IS NOT NULL THEN ARRAY(SELECT jsonb_array_elements_text(\(json))) END"
    case .jsonb: json
    case .geographyPoint: "ST_Point((\(json) -> 0)::float8, (\(json) -> 1)::float8)::geography(point)"
    case .geography: "ST_GeomFromGeoJSON(\(json))::geography"
    }
  }
}
