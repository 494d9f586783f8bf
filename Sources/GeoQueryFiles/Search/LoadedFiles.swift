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
