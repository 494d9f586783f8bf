#if MongoDB
  internal import CMongoC
  import Dispatch
  import GeoQuery
  import Synchronization

  /// A deployment to send commands to, from any number of threads. Its failures are ``ServerFailure``s.
  package final class MongoServer: Sendable {
    private let address: ConnectionString
    private let pool = Mutex<ClientPool?>(nil)
    /// For killing sessions, which cannot wait for the very connections that it is to free.
    private let sparePool = Mutex<ClientPool?>(nil)

    /// Reads the URI. The first command connects.
    package init(uri: String, timeout: Duration? = nil) throws(QueryError) {
      address = try ConnectionString(uri, timeout: timeout)
    }

    /// The database that the URI names.
    var defaultDatabase: String? { address.database }

    /// Runs a command that has no cursor, and returns the reply.
    @discardableResult
    package func run(_ command: Document, in database: String, writes: Bool = false, budget: Budget? = nil)
      throws
      -> Document
    {
      try withSession(writes: writes, budget: budget, mayRepeat: !writes) {
        try $0.run(command, in: database, writes: writes)
      }
    }

    /// Runs a command that returns a cursor, and follows that to its end.
    func forEach(
      _ command: CursorCommand, in database: String, budget: Budget?, _ body: (Document) throws -> Void
    ) throws {
      var hasBegun = false
      try withSession(writes: false, budget: budget, mayRepeat: !hasBegun) { session in
        try session.forEach(command, in: database) {
          hasBegun = true
          try body($0)
        }
      }
    }

    private func withSession<Output>(
      writes: Bool, budget: Budget?, mayRepeat: @autoclosure () -> Bool, _ work: (Session) throws -> Output
    ) throws -> Output {
      let pool = try open(pool)
      func attempt(isFirst: Bool) throws -> Output {
        var hasSession = false
        do {
          let session = try Session(in: pool, writes: writes, budget: budget)
          let watch = watch(session, budget: budget)
          defer { withExtendedLifetime(session) { watch.cancel() } }
          hasSession = true
          return try work(session)
        } catch let failure as ServerFailure
          where isFirst && hasSession && failure.isLossOfServer && address.retriesReads && mayRepeat()
        {
          // The driver's own retry waits only one short turn for another server, and no election fits in that.
          return try attempt(isFirst: false)
        }
      }
      do {
        let output = try attempt(isFirst: true)
        pool.isUnreachable.store(false, ordering: .relaxed)
        return output
      } catch let failure as ServerFailure {
        pool.isUnreachable.store(failure.code == nil, ordering: .relaxed)
        try budget?.check()
        throw failure
      }
    }

    private func open(_ slot: borrowing Mutex<ClientPool?>) throws -> ClientPool {
      try slot.withLock { pool in
        let open = try pool ?? ClientPool(to: address)
        pool = open
        return open
      }
    }

    /// Kills the session once its reply is overdue or its budget is spent, and again until it ends, since a kill
    /// that arrives before the command does nothing.
    private func watch(_ session: Session, budget: Budget?) -> any DispatchSourceTimer {
      let timer = DispatchSource.makeTimerSource(queue: DispatchQueue(label: "GeoQueryMongo.watch"))
      timer.schedule(deadline: .now() + .milliseconds(100), repeating: .milliseconds(100))
      timer.setEventHandler { [weak self, weak session] in
        guard let self, let session,
          session.isOverdue || budget?.isCancelled == true || budget?.remaining == .zero
        else { return }
        // Held until the kill is over, so that the driver cannot lend the session's id to another command.
        withExtendedLifetime(session) { try? kill(session) }
      }
      timer.activate()
      return timer
    }

    /// Asks every server, because a retry may have moved the command.
    private func kill(_ session: Session) throws {
      guard let sessionID = session.id else { return }
      let pool = try open(sparePool)
      let (client, driver) = (try pool.client(budget: nil), address.driver)
      pool.isUnreachable.store(true, ordering: .relaxed)
      _ = try client.waitForServer(writes: false, budget: Budget(.seconds(1)))
      try driver.withBSON(["killSessions": [.document(sessionID)]]) { command in
        for id in client.serverIDs {
          try? driver.withBSON(["serverId": .int32(Int32(truncatingIfNeeded: id))]) { options in
            try driver.withReply {
              driver.runOnce(client.handle, "admin", command, nil, options, $0, $1)
            } take: {
              driver.destroyBSON($0)
              pool.isUnreachable.store(false, ordering: .relaxed)
            }
          }
        }
      }
    }
  }
#endif
