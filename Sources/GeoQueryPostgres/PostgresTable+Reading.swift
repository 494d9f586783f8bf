import GeoQuery

extension PostgresTable {
  /// Reads a table's description, which has `table`, and `columns`, `document` or both.
  ///
  /// - Throws: `invalid-query`, naming the key at fault.
  public init(description: Document) throws(QueryError) {
    let parts = try Value.document(description).options(
      ["table", "columns", "document"], requiring: 1, of: "a table")
    let names = try (parts[0]?.arrayValue ?? [parts[0] ?? .null]).map { name throws(QueryError) in
      try Self.name(name, under: "table")
    }
    guard let name = names.last, names.count <= 2 else {
      throw QueryError(.invalidQuery, "'table' is a name, or [schema, name]")
    }
    var fields: [Field] = []
    for (path, written) in try (parts[1] ?? [:]).object(for: "'columns'") {
      do { fields.append(Field(try FieldPath(path), try Self.column(written, of: path))) } catch {
        throw error.at("the column of \(path.quoted)")
      }
    }
    let document = try parts[2].map { name throws(QueryError) in try Self.name(name, under: "document") }
    try self.init(name, schema: names.dropLast().first, fields: fields, document: document)
  }

  private static func column(_ written: Value, of path: String) throws(QueryError) -> Column {
    let parts = try (written.stringValue == nil ? written : ["type": written]).options(
      ["type", "column"], requiring: 1, of: "a column")
    let word = try name(parts[0] ?? .null, under: "type")
    guard let type = ColumnType(rawValue: word) else {
      throw QueryError(
        .invalidQuery, "unknown type \(word.quoted)",
        hint: word.suggestion(among: ColumnType.allCases.map(\.rawValue)))
    }
    return Column(try name(parts[1] ?? .string(path), under: "column"), type)
  }

  private static func name(_ value: Value, under key: String) throws(QueryError) -> String {
    guard let name = value.stringValue else {
      throw QueryError(.invalidQuery, "'\(key)' needs a name, not \(value.typeDescription)")
    }
    return name
  }
}
