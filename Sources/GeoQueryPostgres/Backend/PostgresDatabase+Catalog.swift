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

  /// The server's own tables are none.
  func table(named written: String) throws(QueryError) -> PostgresTable? {
    let parts = written.split(separator: ".", maxSplits: 1).map(String.init)
    let readings: [(String?, String)] = [(nil, written)] + (parts.count == 2 ? [(parts[0], parts[1])] : [])
    for (schema, name) in readings {
      guard let bare = try? PostgresTable(name, schema: schema, document: "any") else { continue }
      let columns = try rows(
        """
        SELECT attname, CASE WHEN collisdeterministic IS FALSE THEN 'citext' ELSE typname END, format_type(atttypid, atttypmod) \
        FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_type t ON t.oid = atttypid \
        LEFT JOIN pg_collation l ON l.oid = attcollation WHERE attrelid = to_regclass(\(bare.sql.text, as: "text")) \
        AND relnamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace) \
        AND attnum > 0 AND NOT attisdropped AND has_column_privilege(attrelid, attnum, 'SELECT') ORDER BY attnum
        """)
      guard !columns.isEmpty else { continue }
      let fields = try columns.map { row throws(QueryError) in
        PostgresTable.Field(try FieldPath(row[0]), .init(row[0], typeName: row[1], declaration: row[2]))
      }
      return try PostgresTable(name, schema: schema, fields: fields, document: nil)
    }
    return nil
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
  /// Any other type is read as `to_jsonb` gives it.
  fileprivate init(_ name: String, typeName: String, declaration: String) {
    let (type, isConverted): (PostgresTable.ColumnType, Bool) =
      switch typeName {
      case "text", "varchar": (.text, false)
      case "bpchar", "citext", "name", "uuid": (.text, true)
      case "int2", "int4", "int8": (.integer, false)
      case "float8", "float4", "numeric": (.double, typeName != "float8")
      case "bool": (.boolean, false)
      case "timestamptz", "timestamp": (.timestamp, false)
      case "date": (.timestamp, true)
      case "_text", "_varchar": (.textArray, typeName != "_text")
      case "geography", "geometry":
        (declaration.contains("(Point") ? .geographyPoint : .geography, typeName == "geometry")
      default: (.jsonb, typeName != "jsonb")
      }
    self.init(name, type)
    self.isConverted = isConverted
  }
}
