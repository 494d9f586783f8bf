#if os(macOS) || os(Linux)
  import Foundation
  import GeoQuery

  /// A shell command that is sent lines and answers with lines. Its standard error is ours.
  ///
  /// Errors are `backend`, with a message that reads on from the process's name: "exited with status 1".
  final class AdapterProcess {
    /// Room for the reply to a query that matches a great deal, but not for a line that never ends.
    private static let maxLineBytes = 256 << 20

    private let process = Process()
    private let input = Pipe()
    private let output = Pipe()
    private var received: [UInt8] = []

    init(shellCommand: String) throws(QueryError) {
      process.executableURL = URL(filePath: "/bin/sh")
      process.arguments = ["-c", shellCommand]
      // Given a handle and not the pipe, `Process` leaves our copy open, so a write cannot raise SIGPIPE.
      process.standardInput = input.fileHandleForReading
      process.standardOutput = output
      for end in [input, output].flatMap({ [$0.fileHandleForReading, $0.fileHandleForWriting] }) {
        _ = fcntl(end.fileDescriptor, F_SETFD, FD_CLOEXEC)
      }
      _ = fcntl(input.fileHandleForWriting.fileDescriptor, F_SETFL, O_NONBLOCK)
      do {
        try process.run()
      } catch {
        throw QueryError(.backend, "could not start: \(error.systemReason)")
      }
    }

    /// Sends one line and waits for one, reading as it writes so that neither side can block the other.
    func exchange(line: [UInt8], within timeout: Duration) throws(QueryError) -> [UInt8] {
      let deadline = ContinuousClock.now + timeout
      let sink = input.fileHandleForWriting.fileDescriptor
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
          pollfd(fd: output.fileHandleForReading.fileDescriptor, events: Int16(POLLIN), revents: 0),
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
    func finish(within grace: Duration) {
      try? input.fileHandleForWriting.close()
      wait(atMost: grace)
      // `Process` starts its child in a process group of its own.
      kill(-process.processIdentifier, SIGKILL)
      wait(atMost: .seconds(5))
    }

    private func receive() throws(QueryError) {
      let chunk = output.fileHandleForReading.availableData
      guard chunk.isEmpty else {
        received += chunk
        return
      }
      wait(atMost: .seconds(3))
      guard !process.isRunning else { throw QueryError(.backend, "closed its output") }
      let ending = process.terminationReason == .exit ? "exited with status" : "was ended by signal"
      throw QueryError(.backend, "\(ending) \(process.terminationStatus)")
    }

    private func wait(atMost time: Duration) {
      let deadline = ContinuousClock.now + time
      while process.isRunning, ContinuousClock.now < deadline { Thread.sleep(forTimeInterval: 0.001) }
    }
  }
#endif
