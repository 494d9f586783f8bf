// A part gives only its constraints. Reading the query refuses one that has a limit, an order or the like, which the
// whole could not keep.
extension ParseQuery {
  /// Matches the objects that any of `queries` match.
  public static func or(_ queries: [ParseQuery]) -> ParseQuery { combining(queries, with: "$or") }

  /// Matches the objects that any of `queries` match, under the SDK's name.
  public static func orQuery(withSubqueries queries: [ParseQuery]) -> ParseQuery { or(queries) }

  /// Matches the objects that all of `queries` match.
  public static func and(_ queries: [ParseQuery]) -> ParseQuery { combining(queries, with: "$and") }

  /// Matches the objects that none of `queries` match.
  public static func nor(_ queries: [ParseQuery]) -> ParseQuery { combining(queries, with: "$nor") }

  private static func combining(_ queries: [ParseQuery], with name: String) -> ParseQuery {
    let className = queries.lazy.compactMap(\.className).first
    // What a part cannot have stays in it as a key such as `$limit`, so that a server refuses it too.
    let parts = queries.map { query in
      var part = query.where
      for (key, value) in query.requestParameters where key != "where" { part.append("$" + key, value) }
      if let other = query.className, other != className { part.append("$className", .string(other)) }
      return Value.document(part)
    }
    var combined = ParseQuery(where: [name: .array(parts)])
    combined.className = className
    if !queries.isEmpty, queries.allSatisfy({ $0.rules == .server }) { combined.rules = .server }
    for (key, type) in queries.flatMap(\.schema) { combined.schema[key] = type }
    return combined
  }
}
