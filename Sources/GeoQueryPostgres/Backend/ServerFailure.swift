import GeoQuery

/// An error that the server sent.
struct ServerFailure: Error {
  /// Its SQLSTATE.
  let state: String
  let message: String

  /// Under a policy, the server's words could quote a hidden value, or name a hidden column.
  func error(isRestricted: Bool) -> QueryError {
    if state == "22P02", let mark = message.firstRange(of: StatementWriter.refusalMark),
      let own = message[mark.upperBound...].prefixMatch(of: /(unsupported|invalid-query): ([a-z ]+)/)
    {
      return QueryError(QueryError.Code(rawValue: String(own.1)), String(own.2))
    }
    if ["42704", "42883"].contains(state),
      ["geography", "geometry", " st_"].contains(where: message.contains)
    {
      return QueryError(
        .backend, "the PostgreSQL database has no PostGIS on its search path, or the column is no geography",
        hint: "run CREATE EXTENSION postgis")
    }
    let code: QueryError.Code = state == "2201B" ? .unsupported : state.hasPrefix("54") ? .limit : .backend
    return QueryError(code, "PostgreSQL: " + (isRestricted ? "error \(state)" : message))
  }
}
