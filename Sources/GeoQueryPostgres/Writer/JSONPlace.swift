import GeoQuery

/// A path into a jsonb value. SQL's NULL is a missing field.
struct JSONPlace {
  var root: SQL
  var keys: [String] = []
  /// Whether a test also tries the elements of an array that the root is.
  var opensArray = true
  /// The column that the root is, whose index could serve.
  var column: PostgresTable.Column?
  /// Whether the root is a whole document, and so no array.
  var isObject = false

  init(_ root: SQL, opensArray: Bool = true) { (self.root, self.opensArray) = (root, opensArray) }

  init(_ keys: [String], in root: SQL, column: PostgresTable.Column? = nil, isObject: Bool = false) throws {
    if let key = keys.first(where: { $0.isEmpty || Value.wrapperKeys.contains($0) }) {
      throw QueryError.notInPostgres("a path with the part \(key.jsonText)")
    }
    (self.root, self.keys, self.column, self.isObject) = (root, keys, column, isObject)
  }

  /// An element that is an array counts as an object whose keys are its positions.
  init(_ path: FieldPath, inElement element: SQL) throws {
    try self.init(path.parts, in: element)
    let key = keys.removeFirst()
    root = "\(element) -> \(key, as: "text")"
    root = key.position.map { "coalesce(\(root), \(element) -> \($0, as: "integer"))" } ?? "(\(root))"
  }

  /// The path in lax jsonpath, which opens arrays as MongoDB does, but has no missing fields and no positions.
  var laxPath: String? {
    guard opensArray, keys.dropFirst(isObject ? 1 : 0).allSatisfy({ $0.position == nil }) else { return nil }
    return "$" + keys.map { "." + $0.jsonText }.joined()
  }
}

extension StatementWriter {
  /// The values that a path ends at, each as a row of the sources.
  func ends(of place: JSONPlace, openingArrays: Bool) -> (sources: [SQL], value: SQL) {
    var (sources, value, keys) = ([SQL](), place.root, place.keys[...])
    var opens: SQL = place.opensArray ? "TRUE" : "FALSE"
    if place.isObject, let key = keys.popFirst() { value = "(\(value) -> \(key, as: "text"))" }
    while let key = keys.popFirst() {
      let (step, element) = (newAlias(), newAlias())
      var rows: [SQL] = [
        "SELECT \(value) -> \(key, as: "text"), TRUE WHERE jsonb_typeof(\(value)) IS DISTINCT FROM 'array'",
        """
        SELECT \(element).v -> \(key, as: "text"), TRUE FROM \(value.elements) \(element)(v) \
        WHERE \(("\(element).v" as SQL).isObject)
        """,
      ]
      opens = key.position == nil ? "TRUE" : "\(step).opens"
      if let position = key.position {
        let item: SQL = "(\(value) -> \(position, as: "integer"))"
        let leadsOn: SQL = keys.isEmpty ? "\(item) IS NOT NULL" : item.isContainer
        rows.append("SELECT \(item), FALSE WHERE jsonb_typeof(\(value)) = 'array' AND \(leadsOn)")
      }
      sources.append("LATERAL (\(.joining(rows, with: " UNION ALL "))) \(step)(v, opens)")
      value = "\(step).v"
    }
    guard openingArrays, opens != "FALSE" else { return (sources, value) }
    let (item, condition) = (newAlias(), opens == "TRUE" ? "" : " WHERE \(opens)" as SQL)
    return (
      sources + ["LATERAL (SELECT \(value) UNION ALL SELECT \(value.elements)\(condition)) \(item)(v)"],
      "\(item).v"
    )
  }
}

// Of a jsonb value.
extension SQL {
  /// A row for each, and none unless it is an array.
  var elements: SQL { "jsonb_path_query(\(self), 'strict $[*]', silent => TRUE)" }

  /// A date and its like are objects only to jsonb.
  var isObject: SQL {
    """
    jsonb_typeof(\(self)) = 'object' AND NOT \(self) ?| \
    '{$date,$oid,$numberDouble,$binary,$regularExpression,$timestamp,$minKey,$maxKey}'
    """
  }

  var isContainer: SQL { "(jsonb_typeof(\(self)) = 'array' OR \(isObject))" }

  /// NULL unless it is a string.
  var string: SQL { "CASE WHEN jsonb_typeof(\(self)) = 'string' THEN \(self) #>> '{}' END" }

  /// NULL unless it is a date.
  var milliseconds: SQL {
    """
    CASE jsonb_typeof(\(self) -> '$date') \
    WHEN 'string' THEN floor(extract(epoch FROM (\(self) ->> '$date')::timestamptz) * 1000) \
    ELSE coalesce(\(self) #>> '{$date,$numberLong}', \(self) ->> '$date')::numeric END
    """
  }
}

extension String {
  /// The key as an array's index, if it is one: `0`, but not `00` or `-1`.
  var position: String? {
    Int(self).flatMap {
      String($0) == self && (0..<1_000_000_000_000_000_000).contains($0) ? String(Int32(clamping: $0)) : nil
    }
  }
}
