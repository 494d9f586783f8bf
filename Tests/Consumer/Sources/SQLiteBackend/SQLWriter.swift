import GeoQuery

/// Writes the parts of a query in SQL. Paths and values are bound, and never stand in the text.
struct SQLWriter {
  /// The query's `WHERE` clause.
  private(set) var filter = ""
  private(set) var arguments: [Cell] = []
  private let decimals: Set<String>

  init(for query: Query, avoiding decimals: Set<String>) throws(QueryError) {
    self.decimals = decimals
    try query.validate()
    guard query.near == nil else { throw unsupported("near") }
    filter = try clause(for: query.filter)
  }

  mutating func order(by key: SortKey, avoiding unordered: Set<String>) throws(QueryError) -> String {
    guard key.path.parts.count == 1, !unordered.contains(key.path.text) else {
      throw unsupported("a sort by \(key.path)")
    }
    let (rows, direction) = (try rows(at: key.path), key.isAscending ? "ASC" : "DESC")
    return "coalesce((SELECT kind \(rows)), 0) \(direction), (SELECT value \(rows)) \(direction)"
  }

  private mutating func clause(for filter: Filter) throws(QueryError) -> String {
    switch filter.node {
    case .all(let operands): try joined(operands, by: " AND ", otherwise: "TRUE")
    case .any(let operands): try joined(operands, by: " OR ", otherwise: "FALSE")
    case .not(let operand): "NOT \(try clause(for: operand))"
    case .field(let path, let condition): try clause(for: condition, at: path)
    default: throw unsupported("this kind of filter")
    }
  }

  private mutating func clause(for condition: Filter.Condition, at path: FieldPath) throws(QueryError)
    -> String
  {
    switch condition {
    case .exists: return "EXISTS (SELECT 1 \(try rows(at: path)))"
    case .oneOf(let values):
      return try clause(for: .any(values.map { Filter(.field(path, .compare(.equal, $0))) }))
    case .compare(.notEqual, let value): return "NOT \(try clause(for: .compare(.equal, value), at: path))"
    case .compare(.equal, .null) where path.parts.count == 1:
      return "(NOT \(try clause(for: .exists, at: path)) OR \(try anyValue(at: path, of: .null, "TRUE")))"
    case .compare(let comparison, let value):
      guard let operand = Scalar(value), operand.kind != .null, let sign = Self.signs[comparison] else {
        throw unsupported("a comparison with \(value)")
      }
      return try anyValue(at: path, of: operand.kind, "value \(sign) \(bind(operand.cell))")
    case .text(let match) where !match.ignoresCase && !match.ignoresAccents && match.position == .prefix:
      return try anyValue(at: path, of: .text, "instr(value, \(bind(.text(match.text)))) = 1")
    default: throw unsupported("this condition on \(path)")
    }
  }

  private static let signs: [Comparison: String] = [
    .equal: "=", .less: "<", .lessOrEqual: "<=", .greater: ">", .greaterOrEqual: ">=",
  ]

  private mutating func joined(_ operands: [Filter], by word: String, otherwise: String) throws(QueryError)
    -> String
  {
    var clauses: [String] = []
    for operand in operands { clauses.append(try clause(for: operand)) }
    return clauses.isEmpty ? otherwise : "(\(clauses.joined(separator: word)))"
  }

  private mutating func anyValue(at path: FieldPath, of kind: Scalar.Kind, _ test: String) throws(QueryError)
    -> String
  {
    guard kind != .number || !decimals.contains(path.text) else {
      throw unsupported("the decimals in \(path)")
    }
    return "EXISTS (SELECT 1 \(try rows(at: path)) AND kind = \(kind.rawValue) AND \(test))"
  }

  private mutating func rows(at path: FieldPath) throws(QueryError) -> String {
    guard path.parts.dropFirst().allSatisfy({ !$0.allSatisfy(\.isNumber) }) else {
      throw unsupported("a position or an empty key in \(path)")
    }
    return "FROM fields WHERE document = documents.id AND path = \(bind(.text(path.text)))"
  }

  private mutating func bind(_ cell: Cell) -> String {
    arguments.append(cell)
    return "?\(arguments.count)"
  }
}

private func unsupported(_ construct: String) -> QueryError {
  QueryError(.unsupported, "the SQLite backend cannot run \(construct)")
}
