import GeoQuery
import LibC
import Synchronization

/// Standard input, which only one part of a command line can have.
enum StandardInput {
  private static let isClaimed = Atomic(false)

  static var isTerminal: Bool { isatty(STDIN_FILENO) == 1 }

  /// Fails the second time, when there would be nothing left to read.
  static func claim() throws(QueryError) {
    guard !isClaimed.exchange(true, ordering: .relaxed) else {
      throw .usage("standard input is needed twice", hint: "name a file for one of the two")
    }
  }

  /// Waits for input, and returns how much there was. 0 is the end.
  static func read(into buffer: UnsafeMutableRawBufferPointer) throws(QueryError) -> Int {
    while true {
      let count = readInput(into: buffer)
      if count >= 0 { return count }
      if errno == EAGAIN {
        var input = pollfd(fd: STDIN_FILENO, events: Int16(POLLIN), revents: 0)
        poll(&input, 1, -1)
      } else if errno != EINTR {
        throw QueryError(.invalidData, "cannot read standard input: \(String(cString: strerror(errno)))")
      }
    }
  }
}

private func readInput(into buffer: UnsafeMutableRawBufferPointer) -> Int {
  read(STDIN_FILENO, buffer.baseAddress, buffer.count)
}
