/// What the reader of a data file knows of its documents' location. It stays with them in memory, so that a
/// query means the same there as on the file.
package final class DocumentOrigin: Sendable {
  /// The field that the reader put the location in.
  package let locationField: String?
  /// Why there is none, where the file seems meant to have one.
  package let locationProblem: QueryError?

  package init(locationField: String?, locationProblem: QueryError? = nil) {
    self.locationField = locationField
    self.locationProblem = locationProblem
  }
}
