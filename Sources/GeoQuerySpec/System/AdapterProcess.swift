#if os(macOS) || os(Linux)
  import GeoQuery
  import LibC

  /// A shell command that is sent lines and answers with lines. Its standard error is ours.
  ///
  /// Errors are `backend`, with a message that reads on from the process's name: "exited with status 1".
  final class AdapterProcess {
    /// Room for the reply to a query that matches a great deal, but not for a line that never ends.
    private static let maxLineBytes = 256 << 20

    private let child: ChildProcess
    private var received: [UInt8] = []

    init(shellCommand: String) throws(QueryError) { child = try ChildProcess(shellCommand: shellCommand) }

    /// Sends one line and waits for one, reading as it writes so that neither side can block the other.
    func exchange(line: [UInt8], within timeout: Duration) throws(QueryError) -> [UInt8] {
      let deadline = ContinuousClock.now + timeout
      let sink = child.input
      var unsent = (line + [UInt8(ascii: "\n")])[...]
      var searched = 0
      while true {
        if let end = received[searched...].firstIndex(of: UInt8(ascii: "\n")) {
          defer { received.removeFirst(end + 1) }
          guard unsent.isEmpty else {
            throw QueryError(.backend, "printed a line before it had read the request")
          }
          return Array(received[..<end])
        }
        searched = received.count
        guard searched <= Self.maxLineBytes else {
          throw QueryError(.backend, "printed a line of over 256 MiB")
        }
        guard ContinuousClock.now < deadline, !Interruption.isRequested else {
          throw QueryError(
            .backend, "gave no reply within \((timeout / .seconds(1)).shortText) s",
            hint: "it must flush its output after each line")
        }
        var waits = [
          pollfd(fd: child.output, events: Int16(POLLIN), revents: 0),
          pollfd(fd: unsent.isEmpty ? -1 : sink, events: Int16(POLLOUT), revents: 0),
        ]
        guard poll(&waits, 2, 50) > 0 else { continue }
        if waits[1].revents != 0 {
          unsent = unsent.dropFirst(max(0, unsent.withUnsafeBytes { write(sink, $0.baseAddress, $0.count) }))
        }
        if waits[0].revents != 0 { try receive() }
      }
    }

    /// Ends the input, lets the process leave by itself for a while, then kills it and whatever it started.
    func finish(within grace: Duration) { child.finish(within: grace) }

    private func receive() throws(QueryError) {
      var chunk = [UInt8](repeating: 0, count: 1 << 16)
      let count = read(child.output, &chunk, chunk.count)
      guard count != 0 else {
        throw QueryError(.backend, child.ending(within: .seconds(3)) ?? "closed its output")
      }
      received += chunk.prefix(max(0, count))
    }
  }
#endif
