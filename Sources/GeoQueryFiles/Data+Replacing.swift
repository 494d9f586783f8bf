import LibC

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Data {
  /// Makes or replaces a file in one step, so that a reader or a crash sees the old text or the new. It keeps the
  /// file's permissions, and follows a symbolic link.
  ///
  /// - Returns: `false`, with nothing written, if `path` is something else, such as a folder, a device or a pipe.
  package func replaceRegularFile(at path: String) throws -> Bool {
    let files = FileManager.default
    var target = URL(filePath: path).resolvingSymlinksInPath()
    // A link to a file that is not there yet has not been resolved.
    if let destination = try? files.destinationOfSymbolicLink(atPath: target.path) {
      target = URL(filePath: destination, relativeTo: target.deletingLastPathComponent()).absoluteURL
    }
    let old = (try? files.attributesOfItem(atPath: target.path)) ?? [:]
    guard old[.type] as? FileAttributeType == .typeRegular || !files.fileExists(atPath: path) else {
      return false
    }
    try write(to: target, options: .atomic)
    // Some file systems have no permissions to set.
    try? files.setAttributes(old.filter { $0.key == .posixPermissions }, ofItemAtPath: target.path)
    return true
  }
}

extension Error {
  /// The system's words for a failure that Foundation reports, such as "No such file or directory".
  package var systemReason: String {
    guard let cause = ((self as? CocoaError)?.underlying ?? self) as? POSIXError else { return "\(self)" }
    return String(cString: strerror(cause.code.rawValue))
  }
}
