#if MongoDB
  internal import CMongoC
  import GeoQuery
  import Synchronization

  /// One command's client and server session. Killing the session ends the command, and its cursor, on the server.
  ///
  /// One thread runs the command. Any may read ``id`` and ``isOverdue``.
  final class Session: @unchecked Sendable {
    /// `nil` on a server that has no sessions, such as a member of a replica set that is not yet set up.
    let id: Document?
    private let client: Client
    private let handle: Driver.Handle?
    private let serverID: UInt32
    private let budget: Budget?
    /// When the reply that is being waited for is due.
    private let deadline = Mutex<ContinuousClock.Instant?>(nil)

    init(in pool: ClientPool, writes: Bool, budget: Budget?) throws {
      let client = try pool.client(budget: budget)
      serverID = try client.waitForServer(writes: writes, budget: budget)
      let handle = try? Driver.attempt { client.driver.startSession(client.handle, nil, $0) }
      (self.client, self.handle, self.budget) = (client, handle, budget)
      id = handle.flatMap(client.driver.sessionID).flatMap { try? client.driver.document(from: $0) }
    }

    deinit { if let handle { driver.destroySession(handle) } }

    private var driver: Driver { client.driver }

    var isOverdue: Bool { deadline.withLock { $0.map { .now >= $0 } ?? false } }

    /// Runs a command that has no cursor. The driver retries a read once.
    func run(_ command: Document, in database: String, writes: Bool) throws -> Document {
      try driver.withBSON(command) { command in
        try withOptions([:]) { options in
          try waiting {
            try driver.withReply { reply, error in
              writes
                ? driver.runWrite(client.handle, database, command, options, reply, error)
                : driver.runRead(client.handle, database, command, nil, options, reply, error)
            } take: { reply in
              defer { driver.destroyBSON(reply) }
              return try driver.document(from: reply)
            }
          }
        }
      }
    }

    /// Follows a cursor to its end. If it is left sooner, the driver kills it on the server.
    func forEach(_ command: CursorCommand, in database: String, _ body: (Document) throws -> Void) throws {
      let cursor = try open(command.sendable, in: database)
      defer { driver.destroyCursor(cursor) }
      while let next = try waiting({ try nextDocument(of: cursor) }) {
        try budget?.check()
        try body(driver.document(from: next))
      }
    }

    private func nextDocument(of cursor: Driver.Handle?) throws -> ConstBSONPointer? {
      var next: ConstBSONPointer?
      if driver.next(cursor, &next) { return next }
      _ = try Driver.attempt { driver.cursorError(cursor, $0) ? nil : true }
      return nil
    }

    private func open(_ command: CursorCommand, in database: String) throws -> Driver.Handle? {
      func open(
        on name: String, _ argument: Document, _ options: Document,
        _ call: (Driver.Handle?, Driver.BSON, Driver.BSON) -> Driver.Handle?
      ) throws -> Driver.Handle? {
        let collection = driver.collection(client.handle, database, name)
        defer { driver.destroyCollection(collection) }
        return try driver.withBSON(argument) { argument in
          try withOptions(options) { call(collection, argument, $0) }
        }
      }
      switch command {
      case .find(let name, let filter, let options):
        return try open(on: name, filter, options) { driver.find($0, $1, $2, nil) }
      case .aggregate(let name, let stages, let options):
        return try open(on: name, ["pipeline": .array(stages.map(Value.document))], options) {
          driver.aggregate($0, MONGOC_QUERY_NONE, $1, $2, nil)
        }
      case .verbatim(let command): return try openVerbatim(command, in: database)
      }
    }

    /// The cursor must go on with the server that began it, so both are given that server's id.
    private func openVerbatim(_ command: Document, in database: String) throws -> Driver.Handle? {
      try driver.withBSON(command) { command in
        try withOptions(["serverId": .int32(Int32(truncatingIfNeeded: serverID))]) { options in
          let preference = driver.readPreference(client.handle)
          return try waiting {
            try driver.withReply {
              driver.runOnce(client.handle, database, command, preference, options, $0, $1)
            } take: {
              driver.cursorFromReply(client.handle, $0, options)
            }
          }
        }
      }
    }

    private func withOptions<Output>(_ options: Document, _ body: (Driver.BSON) throws -> Output) throws
      -> Output
    {
      try driver.withBSON(options) { options in
        if let handle { _ = try Driver.attempt { driver.appendSession(handle, options, $0) ? true : nil } }
        return try body(options)
      }
    }

    /// Runs a call that may wait for a reply. However it fails after its time, the cause is the time-out.
    private func waiting<Output>(_ call: () throws -> Output) throws -> Output {
      let timeout = client.pool.address.timeouts.answer
      deadline.withLock { $0 = .now + timeout }
      defer { deadline.withLock { $0 = nil } }
      do {
        return try call()
      } catch is ServerFailure where isOverdue {
        throw ServerFailure("no answer came within \((timeout / .seconds(1)).shortText) s", cause: .timeout)
      }
    }
  }
#endif
