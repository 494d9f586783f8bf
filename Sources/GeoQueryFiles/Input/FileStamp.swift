import GeoQuery
import LibC

/// What tells one state of a regular file from the next.
package struct FileStamp: Equatable, Sendable {
  private struct Status: Equatable {
    let device: UInt64
    let inode: UInt64
    let size: Int
    let seconds: Int64
    let nanoseconds: Int

    init?(of descriptor: Descriptor) {
      var status = stat()
      guard fstat(descriptor.number, &status) == 0, let size = Int(exactly: status.st_size) else {
        return nil
      }
      #if canImport(Darwin)
        let modified = status.st_mtimespec
      #else
        let modified = status.st_mtim
      #endif
      (device, inode) = (UInt64(truncatingIfNeeded: status.st_dev), UInt64(truncatingIfNeeded: status.st_ino))
      (self.size, seconds, nanoseconds) = (size, Int64(modified.tv_sec), Int(modified.tv_nsec))
    }
  }

  private let status: Status
  /// The last bytes. They show a change that came too soon for the clock, and tell growth from rewriting.
  private let tail: [UInt8]

  var size: Int { status.size }

  init?(of descriptor: Descriptor) {
    guard let status = Status(of: descriptor) else { return nil }
    (self.status, tail) = (status, Self.bytes(before: status.size, in: descriptor))
  }

  /// Returns `nil` unless `path` is a regular file that can be read.
  init?(path: String) {
    var status = stat()
    guard stat(path, &status) == 0, status.st_mode & S_IFMT == S_IFREG,
      let descriptor = try? Descriptor(readingPath: path)
    else { return nil }
    self.init(of: descriptor)
  }

  /// Fails unless the file still holds the same bytes. More may have been appended, as to a log.
  func check(_ descriptor: Descriptor) throws(QueryError) {
    var now = Status(of: descriptor)
    if now == status { return }
    // An append sets the file's time before its size.
    for _ in 0..<20 where now?.size == size {
      usleep(10_000)
      now = Status(of: descriptor)
    }
    guard let now, (now.device, now.inode) == (status.device, status.inode), now.size > size,
      Self.bytes(before: size, in: descriptor) == tail
    else {
      throw QueryError(
        .invalidData, "the file was replaced or cut short while it was read", hint: "run the query again")
    }
  }

  private static func bytes(before end: Int, in descriptor: Descriptor) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: min(end, 256))
    _ = bytes.withUnsafeMutableBytes { try? descriptor.read(into: $0, at: end - $0.count) }
    return bytes
  }
}
