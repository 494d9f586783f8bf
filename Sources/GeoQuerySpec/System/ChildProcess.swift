#if os(macOS) || os(Linux)
  import GeoQuery
  import LibC

  #if canImport(FoundationEssentials)
    import FoundationEssentials
  #else
    import Foundation
  #endif

  /// A shell command in a process group of its own, with pipes for its input and output.
  ///
  /// Foundation's `Process` would do, but brings 40 MB of Unicode data into the program.
  final class ChildProcess {
    /// A write to it never blocks. It is -1 once closed.
    private(set) var input: Int32
    let output: Int32
    /// Our copy of the child's end of ``input``. While that is open, a write cannot raise SIGPIPE.
    private let childInput: Int32
    private var id = pid_t()
    private var status: Int32?

    init(shellCommand: String) throws(QueryError) {
      var (to, from) = ([Int32](repeating: -1, count: 2), [Int32](repeating: -1, count: 2))
      var failure = pipe(&to) == 0 && pipe(&from) == 0 ? 0 : errno
      (childInput, input, output) = (to[0], to[1], from[0])
      defer { close(from[1]) }
      for end in to + from { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
      _ = fcntl(input, F_SETFL, O_NONBLOCK)
      if failure == 0 { failure = Self.spawn(shellCommand, input: to[0], output: from[1], as: &id) }
      guard failure == 0 else {
        throw QueryError(.backend, "could not start: \(String(cString: strerror(failure)))")
      }
    }

    deinit { for end in [childInput, input, output] { close(end) } }

    /// How it ended, such as "exited with status 1", or `nil` if it still runs after `time`.
    @discardableResult
    func ending(within time: Duration) -> String? {
      let deadline = ContinuousClock.now + time
      while status == nil {
        var found: Int32 = 0
        if waitpid(id, &found, WNOHANG) != 0 {
          status = found
        } else if ContinuousClock.now < deadline {
          Duration.milliseconds(1).sleep()
        } else {
          break
        }
      }
      return status.map {
        $0 & 0x7F == 0 ? "exited with status \($0 >> 8 & 0xFF)" : "was ended by signal \($0 & 0x7F)"
      }
    }

    /// Ends the input, waits for at most `grace`, then kills the whole group.
    func finish(within grace: Duration) {
      close(exchange(&input, with: -1))
      ending(within: grace)
      kill(-id, SIGKILL)
      ending(within: .seconds(5))
    }

    /// Returns 0, or the error's number.
    private static func spawn(_ command: String, input: Int32, output: Int32, as id: inout pid_t) -> Int32 {
      #if os(macOS)
        var (actions, attributes) = (posix_spawn_file_actions_t?.none, posix_spawnattr_t?.none)
      #else
        var (actions, attributes) = (posix_spawn_file_actions_t(), posix_spawnattr_t())
      #endif
      let arguments = ["/bin/sh", "-c", command].map { $0.withCString(strdup) }
      let environment = ProcessInfo.processInfo.environment.map { "\($0)=\($1)".withCString(strdup) }
      posix_spawn_file_actions_init(&actions)
      posix_spawnattr_init(&attributes)
      defer {
        posix_spawn_file_actions_destroy(&actions)
        posix_spawnattr_destroy(&attributes)
        for text in arguments + environment { free(text) }
      }
      posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO)
      posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO)
      posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETPGROUP))
      return posix_spawn(&id, "/bin/sh", &actions, &attributes, arguments + [nil], environment + [nil])
    }
  }
#endif
