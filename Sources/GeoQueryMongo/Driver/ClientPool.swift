#if MongoDB
  internal import CMongoC
  import Dispatch
  import GeoQuery
  import Synchronization

  /// The driver's pool of clients, whose threads watch the servers.
  final class ClientPool: @unchecked Sendable {
    let address: ConnectionString
    fileprivate let handle: Driver.Handle
    fileprivate let heartbeats: Heartbeats
    /// Whether the last command got no reply from a server.
    let isUnreachable = Atomic(false)

    /// For `mongodb+srv`, this waits for DNS.
    init(to address: ConnectionString) throws(ServerFailure) {
      let driver = address.driver
      self.address = address
      handle = try Driver.attempt { driver.newPool(address.handle, $0) }
      heartbeats = Heartbeats(of: handle, driver: driver)
      _ = driver.setErrorAPI(handle, 2)
      if !address.namesApp { _ = driver.setAppName(handle, "GeoQuery") }
    }

    deinit {
      nonisolated(unsafe) let handle = handle
      let close: @Sendable () -> Void = { [address, heartbeats] in
        withExtendedLifetime(heartbeats) { address.driver.destroyPool(handle) }
      }
      // Closing contacts the server, which would block the caller for another time-out.
      isUnreachable.load(ordering: .relaxed)
        ? DispatchQueue(label: "GeoQueryMongo.close").async(execute: close) : close()
    }

    /// Waits until fewer than `maxPoolSize` clients are in use.
    func client(budget: Budget?) throws -> Client {
      let deadline = ContinuousClock.now + address.timeouts.pool
      repeat {
        try budget?.check()
        if let client = address.driver.popClient(handle) { return Client(client, of: self) }
      } while .now < deadline
      throw ServerFailure("every connection of the pool stayed in use", cause: .busyPool)
    }
  }

  /// One client, for one thread at a time. It goes back to its pool when it is released.
  final class Client {
    let pool: ClientPool
    let handle: Driver.Handle

    fileprivate init(_ handle: Driver.Handle, of pool: ClientPool) {
      (self.handle, self.pool) = (handle, pool)
    }

    deinit { driver.pushClient(pool.handle, handle) }

    var driver: Driver { pool.address.driver }

    /// The servers that answered their last check.
    var serverIDs: [UInt32] {
      var count = 0
      let list = driver.servers(handle, &count)
      defer { driver.destroyServers(list, count) }
      return UnsafeBufferPointer(start: list, count: count).map { driver.serverID($0) }
    }

    /// Returns the id of a server that suits the URI's read preference, or of the primary for a write.
    ///
    /// It waits through an election, but gives up as soon as every server has failed a new check.
    func waitForServer(writes: Bool, budget: Budget?) throws -> UInt32 {
      let deadline = ContinuousClock.now + pool.address.timeouts.server
      let preference = writes ? nil : driver.readPreference(handle)
      let (heartbeats, failedBefore) = (pool.heartbeats, pool.heartbeats.failed.load(ordering: .relaxed))
      var silentTurns = 0
      while true {
        do throws(ServerFailure) {
          let server = try Driver.attempt { driver.selectServer(handle, writes, preference, $0) }
          defer { driver.destroyServer(server) }
          return driver.serverID(server)
        } catch {
          let isSilent = heartbeats.underWay.load(ordering: .relaxed) == 0 && serverIDs.isEmpty
          silentTurns = isSilent ? silentTurns + 1 : 0
          // With no failed check, the pool has dropped every server, as it does for a wrong `replicaSet`.
          let isDown = silentTurns >= (heartbeats.failed.load(ordering: .relaxed) > failedBefore ? 2 : 10)
          guard !isDown, .now < deadline else { throw error }
        }
        try budget?.check()
      }
    }
  }
#endif
