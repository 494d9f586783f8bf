import GeoQuery

/// A query as SQL that means the same as on MongoDB, for PostgreSQL 15 with PostGIS.
///
///     let statement = try PostgresStatement(query, on: places)
///     let rows = try await connection.query(statement.text, statement.values)
///
/// Each initialiser throws `unsupported` for what PostgreSQL cannot say exactly, and `invalid-query` for a field that
/// the table does not place.
public struct PostgresStatement: Hashable, Sendable {
  /// A run of SQL, or a value between two.
  public enum Part: Hashable, Sendable {
    /// It holds nothing that a query's author wrote.
    case sql(String)
    /// Text in PostgreSQL's input syntax, which must be bound as a parameter and cast to the type.
    case value(String, type: String)
  }

  /// The statement for a query builder that numbers its own parameters.
  public let parts: [Part]
  /// The statement, with `$1`, `$2` and so on, each cast where it stands.
  public let text: String
  /// The parameters, as text.
  public let values: [String]
  /// The `CREATE INDEX` statements for the indexes that it can use.
  public let indexes: [String]

  /// Writes the `SELECT` of a query's results, with the table's columns under their own names.
  public init(_ query: Query, on table: PostgresTable) throws(QueryError) {
    try self.init(query, on: table) { writer in
      let outputs = try writer.outputs(for: query.projection)
      return try writer.select(outputs.map(\.named), for: query)
    }
  }

  /// Writes the `SELECT` of the number of matches, which ignores skip and limit.
  public init(counting query: Query, on table: PostgresTable) throws(QueryError) {
    try self.init(query, on: table) { try $0.count(query) }
  }

  /// Writes the condition alone: the filter, and near's bounds. It may be NULL where it does not hold, and names
  /// each column with the table's name.
  ///
  /// The order, the limit and the projection are then the caller's, also where they come from a policy.
  public init(conditionOf query: Query, on table: PostgresTable) throws(QueryError) {
    try self.init(query, on: table) { "(\(try $0.condition(of: query)))" }
  }

  init(_ query: Query, on table: PostgresTable, write: (StatementWriter) throws -> SQL) throws(QueryError) {
    try query.validate()
    let writer = StatementWriter(table)
    do {
      try self.init(write(writer), indexes: writer.indexes)
    } catch {
      throw error as? QueryError ?? QueryError(.backend, "\(error)")
    }
  }

  init(_ sql: SQL, indexes: [String] = []) throws(QueryError) {
    var (parts, text, values, numbers) = ([Part](), "", [String](), [[UInt8]: Int]())
    var run = ""
    for part in sql.parts {
      switch part {
      case .sql(let more): run += more
      case .value(let value, let type):
        guard !value.utf8.contains(0) else { throw .notInPostgres("text with a NUL") }
        let key = Array("\(type) \(value)".utf8)
        if numbers[key] == nil {
          values.append(value)
          numbers[key] = values.count
        }
        text += "\(run)$\(numbers[key] ?? 0)::\(type)"
        parts += [.sql(run), part]
        run = ""
      }
    }
    guard values.count <= 65_535 else {
      throw QueryError(.limit, "a statement has at most 65,535 values", hint: "put the values into one list")
    }
    (self.parts, self.text, self.values, self.indexes) = (parts + [.sql(run)], text + run, values, indexes)
  }
}
