import Dispatch
import GeoQuery
import Synchronization

/// The driver's pool of clients, whose threads watch the servers.
final class ClientPool: @unchecked Sendable {
  let address: ConnectionString
  fileprivate let handle: Driver.Handle
  /// Whether the last command got no reply from a server.
  let isOutOfTouch = Atomic(false)

  /// For `mongodb+srv`, this waits for DNS.
  init(to address: ConnectionString) throws(ServerFailure) {
    let driver = address.driver
    self.address = address
    handle = try Driver.attempt { driver.newPool(address.handle, $0) }
    _ = driver.setErrorAPI(handle, 2)
    if !address.namesApp { _ = driver.setAppName(handle, "GeoQuery") }
  }

  deinit {
    let driver = address.driver
    guard isOutOfTouch.load(ordering: .relaxed) else {
      driver.destroyPool(handle)
      return
    }
    // Closing says goodbye to the server, and would make the caller wait out another time-out.
    nonisolated(unsafe) let handle = handle
    DispatchQueue(label: "GeoQueryMongo.close").async { driver.destroyPool(handle) }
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
  /// A server as the pool last saw it.
  struct Server {
    let id: UInt32
    let isAnswering: Bool
    let lastChecked: Int64
  }

  let pool: ClientPool
  let handle: Driver.Handle

  fileprivate init(_ handle: Driver.Handle, of pool: ClientPool) { (self.handle, self.pool) = (handle, pool) }

  deinit { driver.pushClient(pool.handle, handle) }

  var driver: Driver { pool.address.driver }

  var servers: [Server] {
    var count = 0
    let list = driver.servers(handle, &count)
    defer { driver.destroyServers(list, count) }
    return UnsafeBufferPointer(start: list, count: count).map {
      Server(
        id: driver.serverID($0), isAnswering: String(cString: driver.serverType($0)) != "Unknown",
        lastChecked: driver.serverUpdateTime($0))
    }
  }

  /// Returns the id of a server that suits the URI's read preference, or of the primary for a write.
  ///
  /// It waits through an election, but gives up as soon as every server has failed a new check.
  func waitForServer(writes: Bool, budget: Budget?) throws -> UInt32 {
    let deadline = ContinuousClock.now + pool.address.timeouts.server
    let preference = writes ? nil : driver.readPreference(handle)
    var firstSeen: [UInt32: Int64] = [:]
    while true {
      do throws(ServerFailure) {
        let server = try Driver.attempt { driver.selectServer(handle, writes, preference, $0) }
        defer { driver.destroyServer(server) }
        return driver.serverID(server)
      } catch {
        let known = servers
        let isDown = known.allSatisfy { !$0.isAnswering && firstSeen[$0.id] ?? .max < $0.lastChecked }
        guard !isDown, .now < deadline else { throw error }
        firstSeen.merge(known.map { ($0.id, $0.lastChecked) }) { first, _ in first }
      }
      try budget?.check()
    }
  }
}
