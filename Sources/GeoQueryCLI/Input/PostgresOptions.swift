import GeoQuery
import GeoQueryPostgres

/// The flags that name a PostgreSQL server, and describe a table.
enum PostgresOptions {
  static let postgres = Option<String>(
    "--postgres", "URI", "a PostgreSQL server's URI; - takes it from $DATABASE_URL")

  static let table = Option<PostgresTable>(
    "--table", "FILE", "which column of a PostgreSQL table holds each field", completion: .files
  ) { try PostgresTable(description: QueryOptions.yamlObject($0)) }

  static func uri(_ arguments: Arguments) throws -> String {
    if let uri = try arguments.value(of: postgres), uri != "-" { return uri }
    guard let uri = environment("DATABASE_URL") else {
      throw QueryError.usage(
        "no PostgreSQL server is named", hint: "give --postgres URI, or set DATABASE_URL")
    }
    return uri
  }

  /// The server's tables, and the one that `name` or else `--table` names. No server is asked for one that is described.
  static func open(_ arguments: Arguments, named name: String?, timeout: Duration?) throws
    -> (database: QueryDatabase, collection: PostgresCollection?)
  {
    try arguments.requireAtMostOne(of: ServerOptions.mongo, postgres)
    for option in DataOptions.all {
      try arguments.refuse(option, because: "is for files, not for --postgres")
    }
    let (server, table) = (
      try PostgresDatabase(uri: uri(arguments), timeout: timeout), try arguments.value(of: table)
    )
    if let table, let name, ![table.name, "\(table.schema ?? "").\(table.name)"].contains(name) {
      throw QueryError.usage("--table describes \(table.name.quoted), not \(name.quoted)")
    }
    let collection = try table.map(server.collection) ?? name.map(server.collection(named:))
    var database = QueryDatabase(server, tables: table.map { [$0] } ?? [])
    if let collection { database.setCollection(collection, named: nil) }
    return (database, collection)
  }
}
