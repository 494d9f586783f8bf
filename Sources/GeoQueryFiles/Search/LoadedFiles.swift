import GeoQuery

/// The documents of data files, held in memory for many queries.
package struct LoadedFiles: Sendable {
  package let documents: [Document]
  /// What reading noticed, such as skipped records.
  package let warnings: [QueryWarning]

  package init(_ files: [DataFile], progress: ((ReadProgress) -> Void)? = nil) throws(QueryError) {
    var (documents, warnings) = ([Document](), [QueryWarning]())
    for file in files { warnings += try file.load(into: &documents, progress: progress) }
    (self.documents, self.warnings) = (documents, warnings)
  }
}

extension [QueryWarning] {
  /// Of the warnings of reading, those that a client under `policy` may see. One about a table's cells tells of
  /// every row and column, hidden or not.
  package func shown(under policy: Policy?) -> [QueryWarning] {
    filter { policy?.hidesData != true || $0.code == .skippedRecords }
  }
}
