import GeoQuery

/// Documents in SQLite. Beside their JSON, the table `fields` has a row for each value that a path reaches.
public struct SQLiteBackend: QueryBackend, Sendable {
  private let connection: Connection
  /// The paths that hold something which SQLite cannot order as MongoDB does: a list, an object or a decimal.
  private var unordered: Set<String> = []
  private var decimals: Set<String> = []

  public init(_ documents: [Document]) throws(QueryError) {
    connection = try Connection()
    try connection.run("CREATE TABLE documents (id INTEGER PRIMARY KEY, json TEXT)")
    try connection.run("CREATE TABLE fields (document INTEGER, path TEXT, kind INTEGER, value)")
    try connection.run("CREATE INDEX by_path ON fields (document, path)")
    for (id, document) in zip(Int64(1)..., documents) {
      try connection.run("INSERT INTO documents VALUES (?, ?)", [.integer(id), .text(document.json)])
      try insert(document, under: "", id: id)
    }
  }

  public func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    var sql = try SQLWriter(for: query, avoiding: decimals)
    let order = try query.sort.map { try sql.order(by: $0, avoiding: unordered) } + ["id"]
    let text = """
      SELECT json FROM documents WHERE \(sql.filter)
      ORDER BY \(order.joined(separator: ", ")) LIMIT \(query.limit ?? -1) OFFSET \(query.skip)
      """
    for json in try connection.run(text, sql.arguments) {
      let document = try Document(json: json)
      try body(query.projection?.apply(to: document) ?? document)
    }
  }

  public func count(_ query: Query) throws(QueryError) -> Int {
    let sql = try SQLWriter(for: query, avoiding: decimals)
    return try connection.run("SELECT id FROM documents WHERE \(sql.filter)", sql.arguments).count
  }

  /// As in MongoDB, a path reaches an array and each of its elements, and goes on into the objects among them.
  private mutating func insert(_ document: Document, under prefix: String, id: Int64) throws(QueryError) {
    for (key, whole) in document where !key.contains(".") {
      let path = prefix + key
      for value in [whole] + (whole.arrayValue ?? []) {
        let scalar = Scalar(value)
        if scalar == nil { unordered.insert(path) }
        if case .decimal = value { decimals.insert(path) }
        try connection.run(
          "INSERT INTO fields VALUES (?, ?, ?, ?)",
          [.integer(id), .text(path), .integer(scalar?.kind.rawValue ?? -1), scalar?.cell ?? .null])
        if let inner = value.documentValue { try insert(inner, under: path + ".", id: id) }
      }
    }
  }
}

/// A value that SQLite compares as MongoDB does, with others of its kind.
struct Scalar {
  /// In the order in which MongoDB sorts them.
  enum Kind: Int64 {
    case null, number, text, bool, date
  }

  let kind: Kind
  let cell: Cell

  init?(_ value: Value) {
    switch value {
    case .null: (kind, cell) = (.null, .null)
    case .int32(let number): (kind, cell) = (.number, .integer(Int64(number)))
    case .int64(let number): (kind, cell) = (.number, .integer(number))
    case .double(let number) where !number.isNaN: (kind, cell) = (.number, .real(number))
    case .string(let text): (kind, cell) = (.text, .text(text))
    case .bool(let flag): (kind, cell) = (.bool, .integer(flag ? 1 : 0))
    case .date(let milliseconds): (kind, cell) = (.date, .integer(milliseconds))
    default: return nil
    }
  }
}
