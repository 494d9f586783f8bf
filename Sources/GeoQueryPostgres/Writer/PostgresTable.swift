import GeoQuery

/// Where each field of a document lies in a table: in a typed column, or in one jsonb document.
///
///     let places = try PostgresTable(
///       "places", columns: ["name": .init("name", .text), "_geoloc": .init("at", .geographyPoint)], document: "doc")
public struct PostgresTable: Hashable, Sendable {
  /// What a column holds. NULL is a missing field.
  @nonexhaustive public enum ColumnType: String, Hashable, Sendable, CaseIterable {
    /// `text` or `varchar`.
    case text
    /// `smallint`, `integer` or `bigint`.
    case integer
    /// `double precision`.
    case double
    /// `boolean`.
    case boolean
    /// `timestamptz`, to the millisecond.
    case timestamp
    /// `text[]`.
    case textArray = "text[]"
    /// Any value.
    case jsonb
    /// A point, which is read as `[longitude, latitude]`.
    case geographyPoint = "geography(point)"
    /// Any shape, which is read as GeoJSON.
    case geography

    package var isGeography: Bool { self == .geographyPoint || self == .geography }
  }

  /// A column that holds one field.
  public struct Column: Hashable, Sendable {
    /// Its name, with its case and without quotes.
    public var name: String
    /// What it holds.
    public var type: ColumnType
    var storage = Storage.plain

    /// How the catalog's type differs from ``type``.
    enum Storage {
      case plain
      /// Each use converts it, so that only an index on that expression serves.
      case converted
      /// A `double` that has the digits which a `real` prints.
      case real
      /// A `double` that is read and compared by all its digits, as a number in jsonb is.
      case numeric
      /// Converted, but for equality.
      case uuid
    }

    /// Creates a column.
    public init(_ name: String, _ type: ColumnType) { (self.name, self.type) = (name, type) }
  }

  package struct Field: Hashable, Sendable {
    package var path: FieldPath
    package var column: Column

    package init(_ path: FieldPath, _ column: Column) { (self.path, self.column) = (path, column) }
  }

  /// The table's name, with its case and without quotes.
  public let name: String
  /// Its schema. With none, the server's search path finds it.
  public let schema: String?
  /// The jsonb column that holds every field that has no column.
  public let document: String?
  package let fields: [Field]

  /// Describes a table.
  ///
  /// - Parameters:
  ///   - name: The table or view.
  ///   - schema: Its schema.
  ///   - columns: The column of each field, by the field's path.
  ///   - document: A jsonb column that holds every other field.
  /// - Throws: `invalid-query` for a name that PostgreSQL cannot have, or a field that lies in two places.
  public init(
    _ name: String, schema: String? = nil, columns: KeyValuePairs<String, Column> = [:],
    document: String? = nil
  ) throws(QueryError) {
    let fields = try columns.map { path, column throws(QueryError) in Field(try FieldPath(path), column) }
    try self.init(name, schema: schema, fields: fields, document: document)
  }

  package init(_ name: String, schema: String?, fields: [Field], document: String?) throws(QueryError) {
    (self.name, self.schema, self.fields, self.document) = (name, schema, fields, document)
    let columns = fields.map(\.column.name) + [document].compactMap(\.self)
    guard (1...1600).contains(columns.count) else {
      throw QueryError(.invalidQuery, "a table needs 1 to 1,600 'columns', or a 'document'")
    }
    // The server would cut a longer name short, and so mean another.
    for name in [name, schema ?? name] + columns
    where !(1...63).contains(name.utf8.count) || name.utf8.contains(0) {
      throw QueryError(
        .invalidQuery, "a name in PostgreSQL has 1 to 63 bytes and no NUL, unlike \(name.jsonText)")
    }
    var seen = Set<[UInt8]>()
    if let repeated = columns.first(where: { !seen.insert(Array($0.utf8)).inserted }) {
      throw QueryError(.invalidQuery, "the table names the column \(repeated.jsonText) twice")
    }
    let paths = Set(fields.map(\.path))
    for field in fields {
      let parents = field.path.parts.indices.dropFirst().map {
        field.path.parts[..<$0].joined(separator: ".")
      }
      guard paths.count == fields.count,
        !parents.contains(where: { (try? paths.contains(FieldPath($0))) == true }),
        !field.path.parts.contains("")
      else {
        throw QueryError(
          .invalidQuery, "the field \(field.path.text.jsonText) has an empty part, or two columns")
      }
    }
  }

  var sql: SQL { schema.map { "\(name: $0).\(name: name)" } ?? "\(name: name)" }
}

extension FieldPath {
  /// The keys that lead on from `other` to this, if it is that or lies under it.
  func keys(after other: FieldPath) -> [String]? {
    guard (text + ".").utf8.starts(with: (other.text + ".").utf8) else { return nil }
    return Array(parts.dropFirst(other.parts.count))
  }
}
