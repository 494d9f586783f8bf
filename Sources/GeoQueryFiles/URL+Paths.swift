import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

// Each call that takes a path takes a file's URL too.

extension URL {
  /// - Throws: `invalid-data` for a URL that names no file.
  package func localPath() throws(QueryError) -> String {
    guard isFileURL else {
      throw QueryError(
        .invalidData, "a URL with the scheme \((scheme ?? "").quoted) names no file",
        hint: "make it with URL(filePath:), or download the data and use DataFile(bytes:)")
    }
    return absoluteURL.path(percentEncoded: false)
  }
}

extension DataFile {
  /// Opens the file at a URL.
  public init(path: URL, options: ReadOptions = ReadOptions()) throws(QueryError) {
    try self.init(path: path.localPath(), options: options)
  }
}

extension DataFolder {
  /// Opens the folder at a URL.
  public init(path: URL, options: ReadOptions = ReadOptions()) throws(QueryError) {
    try self.init(path: path.localPath(), options: options)
  }
}

extension ModelCollection {
  /// Writes the models to the file at a URL.
  public func save(to url: URL) throws(QueryError) { try save(to: url.localPath()) }
}

extension ModelCollection where Model: Decodable & SendableMetatype {
  /// Loads the data file at a URL.
  public init(
    contentsOf url: URL, options: ReadOptions = ReadOptions(), onWarning: (QueryWarning) -> Void = { _ in }
  ) throws(QueryError) {
    try self.init(contentsOf: url.localPath(), options: options, onWarning: onWarning)
  }
}
