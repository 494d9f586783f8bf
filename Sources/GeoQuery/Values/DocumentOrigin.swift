/// What the reader of a data file knows of its documents. It stays with them in memory, so that a query means the
/// same there as on the file.
package final class DocumentOrigin: Sendable {
  /// The field that the reader put the location in.
  package let locationField: String?
  /// Why there is none, where the file seems meant to have one.
  package let locationProblem: QueryError?
  package let deriver: (any DocumentDeriver)?
  /// Whether a Parse pointer is a bare id under its plain key, as in the dashboard's CSV.
  package let storesPointersAsIDs: Bool
  /// The header, if the documents are the rows of a table.
  package let columns: [String]
  /// The columns whose values ``locationField`` repeats.
  package let locationColumns: [String]

  package init(
    locationField: String?, locationProblem: QueryError? = nil, deriver: (any DocumentDeriver)? = nil,
    storesPointersAsIDs: Bool = false, columns: [String] = [], locationColumns: [String] = []
  ) {
    self.locationField = locationField
    self.locationProblem = locationProblem
    self.deriver = deriver
    self.storesPointersAsIDs = storesPointersAsIDs
    self.columns = columns
    self.locationColumns = locationColumns
  }
}

/// What a reader attaches to documents that get a location only when a query needs one, as from keys `lat` and `lng`.
///
/// Its one refinement, `LocationDeriver`, lies in a higher layer, since it knows queries.
package protocol DocumentDeriver: AnyObject, Sendable {}
