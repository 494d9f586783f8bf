import GeoQuery
import GeoQueryFiles

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Data {
  /// Reads a whole file, or for `-` standard input.
  ///
  /// - Throws: `invalid-data` if it cannot be read, or `limit` past `maxBytes`.
  package init(contentsOfInput path: String, maxBytes: Int = Limits.maxBytes) throws(QueryError) {
    let name = path == "-" ? "standard input" : path
    do {
      self.init(
        try (path == "-" ? Descriptor(borrowing: 0) : Descriptor(readingPath: path)).bytes(
          untilPast: maxBytes))
    } catch {
      throw error.at(name)
    }
    guard count <= maxBytes else { throw QueryError(.limit, "\(name) is larger than \(maxBytes >> 20) MiB") }
  }

  /// Replaces a file in one step. A device or a pipe is written to instead.
  package func replaceFile(at path: String) throws(QueryError) {
    do {
      if try !replaceRegularFile(at: path) { try write(to: URL(filePath: path)) }
    } catch {
      let isFull = (error as? CocoaError)?.code == .fileWriteOutOfSpace
      throw QueryError(isFull ? .backend : .invalidData, "cannot write \(path): \(error.systemReason)")
    }
  }
}
