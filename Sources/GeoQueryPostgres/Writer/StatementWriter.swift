import GeoQuery

/// Writes one statement. Everything in this folder reads only the public tree.
final class StatementWriter {
  /// Where a field's value is found.
  enum Place {
    /// The whole of a column that is not jsonb.
    case column(PostgresTable.Column)
    case json(JSONPlace)
  }

  let table: PostgresTable
  private var suggestions: [String] = []
  private var aliasCount = 0
  private var isUnderNot = false

  init(_ table: PostgresTable) { self.table = table }

  var indexes: [String] {
    var seen = Set<String>()
    return suggestions.filter { seen.insert($0).inserted }
  }

  func select(_ outputs: [SQL], for query: Query) throws -> SQL {
    var clauses: [SQL] = ["SELECT \(.joining(outputs))", try source(of: query)]
    let order =
      try query.sort.isEmpty ? query.near.map { [try distance(for: $0)] } ?? [] : order(by: query.sort)
    if !order.isEmpty { clauses.append("ORDER BY \(.joining(order))") }
    if let limit = query.limit { clauses.append("LIMIT \(String(limit), as: "bigint")") }
    if query.skip > 0 { clauses.append("OFFSET \(String(query.skip), as: "bigint")") }
    return .joining(clauses, with: " ")
  }

  func count(_ query: Query) throws -> SQL { "SELECT count(*) \(try source(of: query.forCounting))" }

  private func source(of query: Query) throws -> SQL {
    let condition = try condition(of: query)
    return condition == "TRUE" ? "FROM \(table.sql)" : "FROM \(table.sql) WHERE \(condition)"
  }

  func condition(of query: Query) throws -> SQL {
    .all(try [query.near.map(bounds(of:)) ?? "TRUE", condition(of: query.filter, inside: nil)])
  }

  /// `element` is the jsonb element of an array that the filter tests.
  func condition(of filter: Filter, inside element: SQL?) throws -> SQL {
    switch filter.node {
    case .all(let operands): return .all(try operands.map { try condition(of: $0, inside: element) })
    case .any(let operands):
      // Indexes serve an OR only if each branch has one.
      let start = suggestions.count
      var isServed = true
      defer { if !isServed { suggestions.removeSubrange(start...) } }
      return .any(
        try operands.map { operand in
          let before = suggestions.count
          defer { isServed = isServed && suggestions.count > before }
          return try condition(of: operand, inside: element)
        })
    case .not(let operand):
      let outer = exchange(&isUnderNot, with: true)
      defer { isUnderNot = outer }
      return .not(try condition(of: operand, inside: element))
    case .field(let path, let condition):
      return try test(
        condition, at: element.map { .json(try JSONPlace(path, inElement: $0)) } ?? place(of: path))
    case .itself(let condition):
      return try test(condition, at: .json(JSONPlace(element ?? "NULL::jsonb", opensArray: false)))
    case .expression: throw QueryError.notInPostgres("$expr")
    case .invalid(let error): throw error
    @unknown default: throw QueryError.notInPostgres("this kind of filter")
    }
  }

  private func test(_ condition: Filter.Condition, at place: Place) throws -> SQL {
    switch (condition, place) {
    case (.compare(.notEqual, let value), _):
      let outer = exchange(&isUnderNot, with: true)
      defer { isUnderNot = outer }
      return .not(try test(.compare(.equal, value), at: place))
    case (.within(let shape), _): return try anyLocation(at: place) { try within(shape, $0) }
    case (.intersects(let geometry), _): return try anyLocation(at: place) { try intersects(geometry, $0) }
    case (_, .column(let column)): return try test(condition, of: column)
    case (_, .json(let place)): return try test(condition, in: place)
    }
  }

  // MARK: Names

  func place(of path: FieldPath) throws -> Place {
    for field in table.fields {
      if let keys = path.keys(after: field.path) {
        if keys.isEmpty, field.column.type != .jsonb { return .column(field.column) }
        guard !field.column.type.isGeography || keys[0].position != nil else {
          throw QueryError.spellingOfLocation(in: field.column)
        }
        let column = field.column.type == .jsonb ? field.column : nil
        return .json(try JSONPlace(keys, in: json(of: field.column), column: column))
      }
      guard field.path.keys(after: path) == nil else {
        throw QueryError.notInPostgres(
          "a test of \(path.text.jsonText), whose parts lie in several columns",
          hint: "name one of its fields")
      }
    }
    guard let document = table.document else { throw unplaced(path) }
    let column = PostgresTable.Column(document, .jsonb)
    return .json(try JSONPlace(path.parts, in: value(of: column), column: column, isObject: true))
  }

  func unplaced(_ path: FieldPath) -> QueryError {
    QueryError(
      .invalidQuery, "the table \(table.name.jsonText) has no column for the field \(path.text.jsonText)",
      hint: "give it one under 'columns', or name a jsonb column as the table's 'document'")
  }

  /// With the table's name, so that no subquery's column can hide it.
  func value(of column: PostgresTable.Column) -> SQL {
    column.converting("\(name: table.name).\(name: column.name)")
  }

  /// A name for a subquery that is not the table's.
  func newAlias() -> SQL {
    aliasCount += 1
    return table.name.hasPrefix("t") ? "u\(aliasCount)" : "t\(aliasCount)"
  }

  /// Notes an index that would serve the test being written.
  func suggest(_ method: SQL, on column: PostgresTable.Column, _ suffix: SQL = "") {
    let (bare, converted) = ("\(name: column.name)" as SQL, column.converting("\(name: column.name)"))
    let key: SQL = bare == converted ? bare : "(\(converted))"
    let statement = ("CREATE INDEX ON \(table.sql) USING \(method) (\(key)\(suffix))" as SQL).text
    if !isUnderNot { suggestions.append(statement) }
  }
}

extension PostgresTable.Column {
  /// What an operand is cast to.
  var operandType: SQL { storage == .numeric ? "numeric" : type.sql }

  fileprivate func converting(_ stored: SQL) -> SQL {
    switch (storage, type) {
    case (.plain, _), (.numeric, _): stored
    case (.real, _): "\(stored)::text::float8"
    case (_, .text): "(\(stored)::text COLLATE \"C\")"
    case (_, .jsonb): "to_jsonb(\(stored))"
    default: "\(stored)::\(type.sql)"
    }
  }
}

extension PostgresTable.ColumnType {
  var sql: SQL {
    switch self {
    case .text: "text"
    case .integer: "bigint"
    case .double: "float8"
    case .boolean: "boolean"
    case .timestamp: "timestamptz"
    case .textArray: "text[]"
    case .jsonb: "jsonb"
    case .geographyPoint, .geography: "geography"
    }
  }
}
