import GeoQuery

extension StatementWriter {
  /// A column of the results.
  struct Output {
    /// `nil` for the document.
    var path: FieldPath?
    var column: PostgresTable.Column
    /// What is kept of a jsonb value, unless that is all.
    var part: SQL?

    var named: SQL { part.map { "\($0) AS \(name: column.name)" } ?? "\(name: column.name)" }
  }

  /// The columns that hold something which the projection keeps.
  func outputs(for projection: Projection?) throws -> [Output] {
    let whole = table.fields.map { Output(path: $0.path, column: $0.column) }
    let document = table.document.map { Output(column: .init($0, .jsonb)) }
    guard let projection else { return whole + [document].compactMap(\.self) }
    let (isInclusion, paths) = (projection.isInclusion, try projection.namedPaths)

    var outputs: [Output] = []
    for var output in whole {
      guard let own = output.path else { continue }
      let (isNamed, inner) = (
        paths.contains { own.keys(after: $0) != nil }, paths.compactMap { $0.keys(after: own) }
      )
      if isNamed || inner.isEmpty {
        if isNamed == isInclusion { outputs.append(output) }
      } else if output.column.type == .jsonb {
        output.part = part(of: value(of: output.column), at: inner, isKept: isInclusion)
        outputs.append(output)
      } else if !output.column.type.isScalar {
        throw QueryError.notInPostgres("a projection of a part of the column \(output.column.name.jsonText)")
      } else if !isInclusion {
        outputs.append(output)
      }
    }
    let rest = paths.filter { path in !table.fields.contains { path.keys(after: $0.path) != nil } }
    guard var document else {
      // A dialect adds fields of its own, such as `_created_at`, which a table need not have.
      for path in rest
      where !path.text.hasPrefix("_") && !table.fields.contains(where: { $0.path.keys(after: path) != nil }) {
        throw unplaced(path)
      }
      return outputs
    }
    if !rest.isEmpty {
      document.part = part(
        of: value(of: document.column), at: rest.map(\.parts), isKept: isInclusion, isObject: true)
    }
    return outputs + (rest.isEmpty && isInclusion ? [] : [document])
  }

  /// The value with only these paths, or without them.
  private func part(of value: SQL, at paths: [[String]], isKept: Bool, isObject: Bool = false) -> SQL {
    let (node, child, kept, token) = (newAlias(), newAlias(), newAlias(), newAlias())
    if isObject, paths.allSatisfy({ $0.count == 1 }) {
      let keys: SQL = "\(paths.map { $0[0] }, asArrayOf: "text")"
      return isKept
        ? "(SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(\(value)) WHERE key = ANY(\(keys)))"
        : "\(value) - \(keys)"
    }
    func list(_ paths: some Sequence<ArraySlice<String>>) -> SQL {
      "\(paths.map { Value.array($0.map(Value.string)).json }, asArrayOf: "jsonb")"
    }
    let (named, parents) = (
      list(paths.map { $0[...] }), list(paths.flatMap { path in path.indices.map { path[..<$0] } })
    )
    func opens(_ row: SQL) -> SQL { "\(row).path = ANY(\(parents)) AND \(("\(row).v" as SQL).isContainer)" }
    func bracket(_ ofArray: SQL, _ ofObject: SQL) -> SQL {
      "CASE jsonb_typeof(\(node).v) WHEN 'array' THEN '\(ofArray)' ELSE '\(ofObject)' END"
    }
    let isInArray: SQL = "jsonb_typeof(\(node).v) = 'array'"
    let keeps: SQL =
      isKept ? "\(child).path = ANY(\(named)) OR \(opens(child))" : "\(child).path <> ALL(\(named))"
    // Arrays may nest to any depth on the way, so this walks the value and writes its text again.
    return """
      (WITH RECURSIVE \(node)(place, path, label, v) AS (SELECT '{}'::bigint[], '[]'::jsonb, '', \(value) \
      WHERE \(isKept ? value.isContainer : "TRUE") UNION ALL \
      SELECT \(node).place || \(kept).rank, \(kept).path, CASE WHEN \(kept).rank > 1 THEN ',' ELSE '' END || \
      CASE WHEN \(isInArray) THEN '' ELSE to_jsonb(\(kept).key)::text || ':' END, \(kept).v FROM \(node), \
      LATERAL (SELECT *, row_number() OVER (ORDER BY n) AS rank FROM (SELECT *, CASE WHEN \(isInArray) THEN \(node).path \
      ELSE \(node).path || to_jsonb(key) END AS path FROM (\(("\(node).v" as SQL).children)) \(child)(key, v, n)) \(child) \
      WHERE \(keeps)) \(kept) WHERE \(opens(node))) \
      SELECT string_agg(\(token).text, '' ORDER BY \(token).place)::jsonb FROM \(node), LATERAL (VALUES \
      (\(node).place, \(node).label || CASE WHEN \(opens(node)) THEN \(bracket("[", "{")) ELSE \(node).v::text END), \
      (\(node).place || NULL::bigint, CASE WHEN \(opens(node)) THEN \(bracket("]", "}")) END)) \(token)(place, text))
      """
  }
}

extension Projection {
  /// What an inclusion keeps, or an exclusion drops.
  var namedPaths: [FieldPath] {
    get throws {
      var paths: [FieldPath] = []
      for (path, rule) in rules {
        switch rule {
        case .include: if isInclusion { paths.append(path) }
        case .exclude: if !isInclusion { paths.append(path) }
        default:
          throw QueryError.notInPostgres(
            "the projection of \(path.text.jsonText), which does more than include or exclude")
        }
      }
      return isInclusion && !rules.contains { $0.path.parts[0] == "_id" }
        ? paths + [try FieldPath("_id")] : paths
    }
  }
}
