import GeoQuery

extension PostgresDatabase {
  /// Returns a table or a view with each column that the user may read as the field of that name.
  ///
  /// - Parameter name: With its case and without quotes, after its schema and a dot if that is not on the search path.
  /// - Throws: `invalid-query` if there is none.
  public func collection(named name: String) throws(QueryError) -> PostgresCollection {
    guard let table = try table(named: name) else {
      throw QueryError(
        .invalidQuery, "there is no table \(name.quoted) that this user may read",
        hint: name.didYouMean(among: try tableNames()))
    }
    return collection(table)
  }

  /// Asks the server for the tables and views on the search path that the user may read, and returns their names, sorted.
  public func tableNames() throws(QueryError) -> [String] {
    try rows(
      """
      SELECT relname FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND pg_table_is_visible(oid) \
      AND relnamespace <> 'pg_catalog'::regnamespace AND has_any_column_privilege(oid, 'SELECT') ORDER BY 1
      """
    ).map { $0[0] }
  }

  func table(named written: String) throws(QueryError) -> PostgresTable? {
    let parts = written.split(separator: ".", maxSplits: 1).map(String.init)
    let readings: [(String?, String)] = [(nil, written)] + (parts.count == 2 ? [(parts[0], parts[1])] : [])
    for (schema, name) in readings {
      guard let bare = try? PostgresTable(name, schema: schema, document: "any"),
        case let columns = try columns(of: bare),
        !columns.isEmpty
      else { continue }
      let fields = try columns.map { found throws(QueryError) in
        PostgresTable.Field(try FieldPath(found.column.name), found.column)
      }
      return try PostgresTable(name, schema: schema, fields: fields, document: nil)
    }
    return nil
  }

  /// The table with what the catalog adds to its description. Each is looked at once.
  ///
  /// - Throws: `invalid-query` if a column is missing or has another type, and `invalid-data` if one of the first
  ///   1,000 rows has a number that no comparison would see.
  func checked(_ table: PostgresTable) throws(QueryError) -> PostgresTable {
    if let known = checkedTables.withLock({ $0[table] }) { return known }
    let stored = try columns(of: table)
    guard !stored.isEmpty else {
      throw QueryError(
        .invalidQuery, "there is no table \(table.name.quoted) that this user may read",
        hint: table.name.contains(".") ? "write [schema, name]" : nil)
    }
    func checked(_ column: PostgresTable.Column) throws(QueryError) -> PostgresTable.Column {
      guard let (found, declaration) = stored.first(where: { $0.column.name == column.name }) else {
        throw QueryError(.invalidQuery, "the table \(table.name.quoted) has no column \(column.name.quoted)")
      }
      var column = column
      column.storage = (found.type, column.type) == (.integer, .double) ? .numeric : found.storage
      guard
        found.type == column.type || found.type.isGeography && column.type.isGeography
          || column.storage == .numeric && found.type == .integer
      else {
        throw QueryError(
          .invalidQuery,
          "the column \(column.name.quoted) is \(declaration), which is no \(column.type.rawValue)",
          hint: "describe it as \(found.type.rawValue)")
      }
      return column
    }
    let fields = try table.fields.map { field throws(QueryError) in
      PostgresTable.Field(field.path, try checked(field.column))
    }
    let document = try table.document.map { name throws(QueryError) in try checked(.init(name, .jsonb)) }
    for column in fields.map(\.column) + [document].compactMap(\.self)
    where column.type == .jsonb && column.storage == .plain {
      let sample: SQL = """
        SELECT v FROM (SELECT \(name: column.name)::text FROM \(table.sql) LIMIT 1000) t(v) WHERE strpos(v, '{"$number') > 0
        """
      for row in try rows(sample) {
        do { try Value.requireBareNumbers(inJSONB: row[0]) } catch {
          throw error.at("the column \(column.name.quoted)")
        }
      }
    }
    let result = try PostgresTable(table.name, schema: table.schema, fields: fields, document: table.document)
    checkedTables.withLock { $0[table] = result }
    return result
  }

  /// Those that the user may read. The server's own tables have none.
  private func columns(of table: PostgresTable) throws(QueryError) -> [(
    column: PostgresTable.Column, declaration: String
  )] {
    try rows(
      """
      SELECT attname, CASE WHEN collisdeterministic IS FALSE THEN 'citext' ELSE coalesce(b.typname, t.typname) END, \
      format_type(atttypid, atttypmod) FROM pg_attribute JOIN pg_class c ON c.oid = attrelid \
      JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_type b ON b.oid = t.typbasetype \
      LEFT JOIN pg_collation l ON l.oid = attcollation WHERE attrelid = to_regclass(\(table.sql.text, as: "text")) \
      AND relnamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace) \
      AND attnum > 0 AND NOT attisdropped AND has_column_privilege(attrelid, attnum, 'SELECT') ORDER BY attnum
      """
    ).map { (.init($0[0], typeName: $0[1], declaration: $0[2]), $0[2]) }
  }

  private func rows(_ sql: SQL) throws(QueryError) -> [[String]] {
    let statement = try PostgresStatement(sql)
    var rows: [[String]] = []
    try QueryError.wrapping {
      try run(statement.text, values: statement.values) { rows.append($0.map { $0 ?? "" }) }
    }
    return rows
  }
}

extension PostgresTable.Column {
  /// Any other type is read as `to_jsonb` gives it. So is a geometry whose coordinates are not those of WGS 84.
  fileprivate init(_ name: String, typeName: String, declaration: String) {
    let place: PostgresTable.ColumnType = declaration.contains("(Point") ? .geographyPoint : .geography
    let (type, storage): (PostgresTable.ColumnType, Storage) =
      switch typeName {
      case "text", "varchar": (.text, .plain)
      case "bpchar", "citext", "name": (.text, .converted)
      case "uuid": (.text, .uuid)
      case "int2", "int4", "int8": (.integer, .plain)
      case "float8": (.double, .plain)
      case "float4": (.double, .real)
      case "numeric": (.double, .numeric)
      case "bool": (.boolean, .plain)
      case "timestamptz", "timestamp", "date": (.timestamp, .plain)
      case "_text", "_varchar": (.textArray, typeName == "_text" ? .plain : .converted)
      case "geography": (place, .plain)
      case "geometry" where declaration.hasSuffix(",4326)"): (place, .converted)
      default: (.jsonb, typeName == "jsonb" ? .plain : .converted)
      }
    self.init(name, type)
    self.storage = storage
  }
}
