import GeoQuery

/// A table or a view on a PostgreSQL server, which answers the same queries as a `LocalCollection`. It only reads.
///
/// Tasks may share one. Its own methods block until the server answers, and those of `async` do not.
public struct PostgresCollection: QueryBackend, Sendable {
  let database: PostgresDatabase
  /// Where its fields lie.
  public let table: PostgresTable

  /// Calls `body` with each result in order, as the server sends it.
  ///
  /// - Throws: What ``PostgresStatement`` does; `backend` if the server fails, also part of the way through; or what
  ///   `body` throws.
  public func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    // What SQL does not project is projected here.
    let later = (try? query.projection?.namedPaths) == nil ? query.projection : nil
    var outputs: [StatementWriter.Output] = []
    let statement = try statement(for: query) { writer in
      outputs = try writer.outputs(for: later == nil ? query.projection : nil)
      return try writer.select(outputs.map(writer.readable), for: query)
    }
    try database.run(statement.text, values: statement.values, isRestricted: query.isRestricted) { row in
      let document = try Document(row: row, of: outputs)
      try body(later?.apply(to: document) ?? document)
    }
  }

  /// Returns how many documents match, ignoring skip and limit.
  public func count(_ query: Query) throws(QueryError) -> Int {
    let statement = try statement(for: query) { try $0.count(query) }
    var count = 0
    try QueryError.wrapping {
      try database.run(statement.text, values: statement.values, isRestricted: query.isRestricted) {
        count = $0[0].flatMap { Int($0) } ?? 0
      }
    }
    return count
  }

  /// Returns the schema, whose location is the table's only geography column, if it has one.
  public func schema(for request: SchemaRequest) throws(QueryError) -> CollectionSchema {
    try CollectionSchema(of: self, location: table.location(under: request.policy), for: request)
  }

  /// Answers the engine. The data raises no warnings, which would cost further queries.
  public func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws -> [QueryWarning] {
    try search.forEachMatch(from: self, body)
    return []
  }

  /// Counts for the engine.
  public func count(of search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning]) {
    (try search.count(from: self), [])
  }

  private func statement(for query: Query, write: (StatementWriter) throws -> SQL) throws(QueryError)
    -> PostgresStatement
  {
    let table: PostgresTable
    do { table = try database.checked(self.table) } catch {
      guard query.isRestricted, error.code != .backend, error.code != .limit else { throw error }
      throw QueryError(
        error.code, "the table does not fit its description", hint: "a query with no policy says how")
    }
    do { return try PostgresStatement(query, on: table, write: write) } catch {
      guard error.code == .invalidQuery, table.document == nil, !query.isRestricted else { throw error }
      var error = error
      error.hint =
        "its fields are " + table.fields.map(\.path.text).joined(separator: ", ").abbreviated
        + "; or describe the table"
      throw error
    }
  }
}
