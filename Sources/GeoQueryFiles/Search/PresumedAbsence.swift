import GeoQuery

/// A geo field that was taken to mean the file's own location, on the evidence of a pipe's first bytes alone.
struct PresumedAbsence: Sendable {
  private let field: FieldPath
  private let presence: PreparedQuery

  init(of field: FieldPath, among visible: [FilterNode]) throws(QueryError) {
    (self.field, presence) = (
      field, try PreparedQuery(Query(root: .and(visible + [.holdsContainer(at: field)])))
    )
  }

  var keys: [String] { presence.filterKeys }

  /// Fails if `document` has the field after all.
  func check(_ document: PackedValue) throws(QueryError) {
    guard (try? presence.distance(ifMatching: document)) != nil else { return }
    throw QueryError(
      .invalidQuery,
      "this record has a field \(field.root.quoted), which was taken to mean the file's own location",
      hint: "name that location in the query, or name the file instead of piping it")
  }
}
