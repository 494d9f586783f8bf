import GeoQuery
import Synchronization

/// The database that a PostgreSQL URI names. Its tables share its connections, and only read.
///
///     let database = try PostgresDatabase(uri: "postgresql://localhost/app")
///     let found = try database.collection(named: "places").find(query)
public final class PostgresDatabase: Sendable {
  private static let maxIdleCount = 8

  private let uri: String
  private let timeout: Duration
  let checkedTables = Mutex<[PostgresTable: PostgresTable]>([:])
  private let idle = Mutex<[Connection]>([])

  /// Names a database. The first query connects.
  ///
  /// - Parameters:
  ///   - uri: libpq's connection URI. No error repeats its password.
  ///   - timeout: The longest wait for any one row. By default it is 30 seconds.
  /// - Throws: `argument` for a bad URI, or `backend` without the `PostgreSQL` trait or without libpq.
  public init(uri: String, timeout: Duration? = nil) throws(QueryError) {
    try Connection.check(uri: uri)
    (self.uri, self.timeout) = (uri, timeout ?? .seconds(30))
  }

  /// Returns the collection in a table that is described. The first query holds the description to the catalog.
  public func collection(_ table: PostgresTable) -> PostgresCollection {
    PostgresCollection(database: self, table: table)
  }

  /// Runs a statement in a transaction of its own, within the current request's time, and streams its rows.
  package func run(
    _ text: String, values: [String] = [], writes: Bool = false, isRestricted: Bool = false,
    _ body: ([String?]) throws -> Void = { _ in }
  ) throws {
    let budget = QueryRequest.currentBudget
    // Compiling these statements takes longer than running them. The last setting lets a server see that its client left.
    let begin = """
      BEGIN READ \(writes ? "WRITE" : "ONLY"); SET LOCAL TimeZone = UTC; SET LOCAL extra_float_digits = 1; \
      SET LOCAL jit = off; SET LOCAL client_connection_check_interval = 50
      """
    do {
      var kept = idle.withLock { $0.popLast() }
      // The server may have closed one that was idle.
      if (try? kept?.run(begin, budget: budget) { _ in }) == nil { kept = nil }
      let connection = try kept ?? Connection(uri: uri, timeout: timeout, budget: budget)
      if kept == nil { try connection.run(begin, budget: budget) { _ in } }
      try connection.run(text, values: values, budget: budget, body)
      try connection.run("COMMIT", budget: budget) { _ in }
      idle.withLock { if $0.count < Self.maxIdleCount { $0.append(connection) } }
    } catch let failure as ServerFailure {
      throw failure.error(isRestricted: isRestricted)
    }
  }
}

extension QueryDatabase {
  /// Creates a database of a server's tables and views. Those that are not described are read from its catalog.
  public init(_ database: PostgresDatabase, tables: [PostgresTable] = []) {
    self.init { () throws(QueryError) in
      try database.tableNames()
    } collection: { name throws(QueryError) in
      guard let described = tables.first(where: { $0.name == name }) else {
        return try database.table(named: name).map(database.collection)
      }
      return database.collection(described)
    }
  }
}
