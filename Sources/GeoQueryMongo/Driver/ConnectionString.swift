#if MongoDB
  internal import CMongoC
  import GeoQuery
  import Synchronization

  /// A MongoDB URI as the driver has read it. It never changes, and its text never goes into a message.
  final class ConnectionString: @unchecked Sendable {
    /// The longest wait for each thing.
    struct Timeouts {
      /// For a server that can take the command, as during an election.
      let server: Duration
      /// For a connection, when all of the pool's are in use.
      let pool: Duration
      /// For one reply.
      let answer: Duration
    }

    let driver: Driver
    let handle: Driver.Handle
    let timeouts: Timeouts

    /// The driver only logs an option that it cannot use, and a mistyped `tls` must not pass unseen.
    private static let lastWarning = Mutex<String?>(nil)
    /// Keeps readers of URIs from seeing each other's warnings.
    private static let parsing = Mutex(())

    init(_ text: String, timeout: Duration?) throws(QueryError) {
      let driver = try Driver.shared
      if let timeout, timeout <= .zero { throw QueryError(.argument, "the time-out must be more than zero") }
      let handle = try Self.parse(text, with: driver)
      func wanted(_ option: String) -> Duration {
        if let timeout { return min(timeout, .milliseconds(Int32.max)) }
        guard driver.uriHasOption(handle, option) else { return .seconds(30) }
        // In a URI, 0 asks for no limit.
        let milliseconds = driver.uriNumber(handle, option, 0)
        return .milliseconds(milliseconds > 0 ? milliseconds : .max)
      }
      func set(_ option: String, to duration: Duration) {
        _ = driver.setURINumber(handle, option, duration.wholeMilliseconds)
      }
      (self.driver, self.handle) = (driver, handle)
      timeouts = Timeouts(
        server: wanted("serverselectiontimeoutms"), pool: wanted("waitqueuetimeoutms"),
        answer: wanted("sockettimeoutms"))
      set("connecttimeoutms", to: wanted("connecttimeoutms"))
      // The driver's waits cannot be interrupted, so they are made short, and ``ClientPool`` repeats them.
      set("serverselectiontimeoutms", to: .milliseconds(300))
      set("waitqueuetimeoutms", to: .milliseconds(100))
      // ``Session`` has the server end a slow command first. This is for a server that does not even do that.
      set("sockettimeoutms", to: timeouts.answer + .seconds(1))
    }

    deinit { driver.destroyURI(handle) }

    var database: String? {
      driver.uriDatabase(handle).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
    }

    var retriesReads: Bool { driver.uriFlag(handle, "retryreads", true) }

    var namesApp: Bool { driver.uriHasOption(handle, "appname") }

    /// Receives a line of the driver's log, where warnings have no identifying code.
    static func hear(level: mongoc_log_level_t, message: UnsafePointer<CChar>?) {
      guard level == MONGOC_LOG_LEVEL_WARNING, let text = message.map({ String(cString: $0) }),
        text.hasPrefix("Unsupported") || text.hasPrefix("Invalid")
      else { return }
      lastWarning.withLock { $0 = text }
    }

    private static func parse(_ text: String, with driver: Driver) throws(QueryError) -> Driver.Handle {
      guard !text.utf8.contains(0), !hasUnescapedPassword(text) else { throw malformed(text, cause: nil) }
      let (address, problem): (UInt, String?) = parsing.withLock { _ in
        lastWarning.withLock { $0 = nil }
        do throws(ServerFailure) {
          return (
            UInt(bitPattern: try Driver.attempt { driver.newURI(text, $0) }), lastWarning.withLock { $0 }
          )
        } catch {
          return (0, error.message)
        }
      }
      let handle = Driver.Handle(bitPattern: address)
      if let handle, problem == nil { return handle }
      if let handle { driver.destroyURI(handle) }
      throw malformed(text, cause: problem)
    }

    /// A password with a bare `/`, `?` or `@` would be read as a host or a database, which messages do name.
    private static func hasUnescapedPassword(_ text: String) -> Bool {
      let parts = text.unicodeScalars.split(separator: "/", maxSplits: 3, omittingEmptySubsequences: false)
      guard parts.count > 2 else { return false }
      let user = parts[2].lastIndex(of: "@").map { parts[2][..<$0] }
      return user?.contains { $0 == "@" || $0 == "?" } == true
        || parts.dropFirst(3).joined().prefix { $0 != "=" }.contains("@")
    }

    /// The driver's message quotes parts of the URI, so it is passed on only if the URI has no secret.
    private static func malformed(_ text: String, cause: String?) -> QueryError {
      let mayHoldSecret =
        text.utf8.contains(UInt8(ascii: "@")) || text.lowercased().firstRange(of: "password") != nil
        || text.lowercased().firstRange(of: "token") != nil
      return QueryError(
        .argument,
        "the MongoDB URI or one of its options cannot be read"
          + (mayHoldSecret ? "" : cause.map { ": \($0)" } ?? ""),
        hint:
          "write mongodb://[USER:PASSWORD@]HOST[:PORT]/DATABASE, with any of :/?#@% in the password percent-encoded"
      )
    }
  }
#endif
