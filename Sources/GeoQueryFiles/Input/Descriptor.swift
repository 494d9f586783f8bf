import GeoQuery
import LibC

/// An open file, closed when the last reference goes.
package final class Descriptor: Sendable {
  let number: Int32
  private let isOwned: Bool

  package init(borrowing number: Int32) { (self.number, isOwned) = (number, false) }

  package init(readingPath path: String) throws(QueryError) {
    let number = open(path, O_RDONLY | O_CLOEXEC)
    guard number >= 0 else { throw Self.failure("cannot be opened") }
    (self.number, isOwned) = (number, true)
  }

  /// Creates a file that has no name, so nothing is left behind however the process ends.
  init(temporaryIn folder: String) throws(QueryError) {
    var path = Array("\(folder)/geoquery-XXXXXX".utf8CString)
    let number = mkstemp(&path)
    guard number >= 0 else { throw Self.spaceFailure(in: folder, code: errno) }
    unlink(path)
    (self.number, isOwned) = (number, true)
  }

  deinit { if isOwned { close(number) } }

  /// What is left of a regular file, or `nil` for a pipe, a device or a file that tells no size.
  func remainingRange() throws(QueryError) -> Range<Int>? {
    var status = stat()
    guard fstat(number, &status) == 0 else { throw Self.failure("cannot be read") }
    guard status.st_mode & S_IFMT != S_IFDIR else {
      throw QueryError(.invalidData, "is a folder", hint: "name the files in it")
    }
    let start = Int(clamping: lseek(number, 0, SEEK_CUR))
    guard status.st_mode & S_IFMT == S_IFREG, start >= 0, start < status.st_size else { return nil }
    return Int(exactly: status.st_size).map { start..<$0 }
  }

  /// Reads at `offset`, or else from the current place. It returns 0 only at the end.
  func read(into target: UnsafeMutableRawBufferPointer, at offset: Int?) throws(QueryError) -> Int {
    while true {
      var part = iovec(iov_base: target.baseAddress, iov_len: target.count)
      let count =
        offset.map { pread(number, target.baseAddress, target.count, off_t($0)) } ?? readv(number, &part, 1)
      if count >= 0 { return count }
      guard errno == EINTR || errno == EAGAIN else { throw Self.failure("cannot be read") }
      _ = waitForInput(milliseconds: 50)
    }
  }

  /// Reads to the end, or until there are more than `limit` bytes.
  package func bytes(untilPast limit: Int) throws(QueryError) -> [UInt8] {
    var bytes: [UInt8] = []
    let chunk = UnsafeMutableRawBufferPointer.allocate(byteCount: 1 << 16, alignment: 1)
    defer { chunk.deallocate() }
    while bytes.count <= limit, case let count = try read(into: chunk, at: nil), count > 0 {
      bytes += chunk[..<count]
    }
    return bytes
  }

  /// Whether a read would now return at once.
  func waitForInput(milliseconds: Int32) -> Bool {
    var request = pollfd(fd: number, events: Int16(POLLIN), revents: 0)
    return poll(&request, 1, milliseconds) > 0
  }

  package func write(_ bytes: Bytes) throws(OutputError) {
    var written = 0
    while let start = bytes.baseAddress, written < bytes.count {
      var part = iovec(iov_base: .init(mutating: start + written), iov_len: bytes.count - written)
      let count = writev(number, &part, 1)
      if count >= 0 {
        written += count
      } else if errno == EAGAIN {
        var request = pollfd(fd: number, events: Int16(POLLOUT), revents: 0)
        poll(&request, 1, -1)
      } else if errno != EINTR {
        throw OutputError(code: errno)
      }
    }
  }

  static func spaceFailure(in folder: String, code: Int32) -> QueryError {
    QueryError(
      .backend, "cannot write a temporary file in \(folder): \(String(cString: strerror(code)))",
      hint: "set TMPDIR to a folder that has room")
  }

  private static func failure(_ what: String) -> QueryError {
    let code = errno
    return QueryError(.invalidData, "\(what): \(String(cString: strerror(code)))")
  }
}

/// A write that failed.
package struct OutputError: Error, CustomStringConvertible {
  let code: Int32

  /// Whether the reader has gone, as `head` does, which is no failure. `SIGPIPE` must be ignored to see it.
  package var isClosedPipe: Bool { code == EPIPE }

  package var description: String { "cannot write the output: \(String(cString: strerror(code)))" }
}
