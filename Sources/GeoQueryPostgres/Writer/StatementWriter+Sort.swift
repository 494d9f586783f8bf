import GeoQuery

extension StatementWriter {
  /// What the errors start with that a statement raises itself, by a cast that fails. Their code follows.
  static var refusalMark: String { "GeoQuery refuses: " }

  func order(by keys: [SortKey]) throws -> [SQL] {
    var (terms, arrays) = ([SQL](), [(root: String, test: SQL)]())
    for key in keys {
      let direction: SQL = key.isAscending ? "NULLS FIRST" : "DESC NULLS LAST"
      let place: JSONPlace
      switch try self.place(of: key.path) {
      case .column(let column) where column.type.isScalar:
        let (value, collation) = (value(of: column), column.type == .text ? " COLLATE \"C\"" : "" as SQL)
        // To MongoDB, NaN is the least number.
        if column.type == .double { terms.append("\(value) <> 'NaN' \(direction)") }
        if terms.isEmpty { suggest("btree", on: column, "\(collation) NULLS FIRST") }
        terms.append("\(value)\(collation) \(direction)")
        continue
      case .column(let column): place = JSONPlace(try json(of: column))
      case .json(let found): place = found
      }
      guard place.laxPath != nil else {
        throw QueryError.notInPostgres(
          "a sort by \(key.path.text.jsonText), which has a position in an array")
      }
      terms.append("\(sortKey(at: place, direction: direction)) \(direction)")
      let prefixes = (0...place.keys.count).map {
        "$" + place.keys.prefix($0).map { "." + $0.jsonText }.joined()
      }
      let test = prefixes.map { "\($0).type() == \"array\"" }.joined(separator: " || ")
      arrays.append((key.path.parts[0], "(\(place.root) @@ \(test, as: "jsonpath") IS TRUE)::integer"))
    }
    guard arrays.count > 1 else { return terms }
    // MongoDB refuses two arrays. Two keys in one array would have to come from the same element.
    let code: QueryError.Code = Set(arrays.map(\.root)).count == arrays.count ? .invalidQuery : .unsupported
    let message =
      "\(Self.refusalMark)\(code): cannot sort by two keys that both lead to an array in one document"
    let count = SQL.joining(arrays.map(\.test), with: " + ")
    return terms + ["(CASE WHEN \(count) > 1 THEN \(message, as: "text") END)::integer"]
  }

  /// Of a document's values at the path, the one that comes first.
  private func sortKey(at place: JSONPlace, direction: SQL) -> SQL {
    var (sources, value, keys) = ([SQL](), place.root, place.keys[...])
    if place.isObject, let key = keys.popFirst() { value = "(\(value) -> \(key, as: "text"))" }
    for key in keys.map(Optional.some) + [nil] {
      let (step, element) = (newAlias(), newAlias())
      let access: SQL = key.map { " -> \($0, as: "text")" } ?? ""
      // At the path's end, an empty array sorts between MinKey and null.
      let empty: SQL = key == nil ? #"'{"$minKey": 2}'"# : "NULL"
      sources.append(
        """
        LATERAL (SELECT CASE WHEN \(value) = '[]' THEN \(empty) ELSE \(element).v\(access) END FROM jsonb_array_elements(\
        CASE WHEN \(value) @@ 'strict $.size() > 0' THEN \(value) ELSE jsonb_build_array(\(value)) END) \(element)(v)) \(step)(v)
        """)
      value = "\(step).v"
    }
    return "(SELECT \(ordered(value)) FROM \(.joining(sources)) ORDER BY 1 \(direction) LIMIT 1)"
  }

  /// An array that sorts as the value does in MongoDB. It has a row for the value, and for each one inside it.
  private func ordered(_ value: SQL) -> SQL {
    let (node, child) = (newAlias(), newAlias())
    let v: SQL = "\(node).v"
    let binary: SQL = "decode(\(v) #>> '{$binary,base64}', 'base64')"
    return """
      (WITH RECURSIVE \(node)(place, key, v) AS (SELECT '{}'::bigint[], '', coalesce(\(value), 'null') UNION ALL \
      SELECT \(node).place || \(child).n, \(child).key, \(child).v FROM \(node), LATERAL (\(v.children)) \(child)(key, v, n)) \
      SELECT array_agg(ROW(cardinality(\(node).place), \
      CASE jsonb_typeof(\(v)) WHEN 'null' THEN 1 WHEN 'number' THEN 2 WHEN 'string' THEN 3 WHEN 'array' THEN 5 \
      WHEN 'boolean' THEN 8 ELSE coalesce(array_position(\
      '{$minKey,"",$numberDouble,"","","",$binary,$oid,"",$date,$timestamp,$regularExpression,$maxKey}'::text[], \
      (SELECT min(key) FROM jsonb_object_keys(\(v)) key WHERE key <> '')) - 1, 4) END, \
      convert_to(\(node).key, 'UTF8'), \(v) <> '{"$numberDouble": "NaN"}', \
      CASE jsonb_typeof(\(v)) WHEN 'number' THEN \(v)::numeric WHEN 'boolean' THEN \(v)::boolean::integer \
      ELSE coalesce((\(v) ->> '$numberDouble')::numeric, \(v.milliseconds), (\(v) ->> '$minKey')::numeric, \
      (\(v) #>> '{$timestamp,t}')::numeric * 4294967296 + (\(v) #>> '{$timestamp,i}')::numeric, length(\(binary))) END, \
      convert_to(coalesce(\(v.string), \(v) ->> '$oid', \(v) #>> '{$binary,subType}', \(v) #>> '{$regularExpression,pattern}'), 'UTF8'), \
      coalesce(\(binary), convert_to(\(v) #>> '{$regularExpression,options}', 'UTF8'))) ORDER BY \(node).place) FROM \(node))
      """
  }
}

extension SQL {
  /// The key, the value and the number of each field or element of a jsonb value. An element's key is empty.
  var children: SQL {
    """
    SELECT * FROM jsonb_each(CASE WHEN \(isObject) THEN \(self) END) WITH ORDINALITY UNION ALL \
    SELECT '', * FROM \(elements) WITH ORDINALITY
    """
  }
}
