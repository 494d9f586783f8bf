import GeoQuery
import Synchronization

/// One client's connection, as all threads may see it.
final class ClientConnection: Sendable {
  enum Phase {
    /// Waiting for a request, or for the rest of one.
    case reading
    case working(Budget)
    case writing
  }

  let socket: Socket
  let peerAddress: String?
  private let state = Mutex((phase: Phase.reading, since: ContinuousClock.now, isNew: true))

  init(_ socket: Socket) {
    self.socket = socket
    peerAddress = socket.peerAddress?.host
  }

  func enter(_ phase: Phase) { state.withLock { $0 = (phase, .now, false) } }

  var phase: Phase { state.withLock { $0.phase } }

  /// Since when the server has waited for this client, if that makes the connection fair to drop: it has never sent
  /// a whole request, or has kept the server waiting for a second.
  var stalledSince: ContinuousClock.Instant? {
    let (phase, since, isNew) = state.withLock { $0 }
    if case .working = phase { return nil }
    return isNew || .now - since > .seconds(1) ? since : nil
  }
}

/// The open connections. At the limit, a new one takes the place of the one that has been stalled longest.
final class ClientConnections: Sendable {
  private let limit: Int
  private let open = Mutex<[ObjectIdentifier: ClientConnection]>([:])

  init(limit: Int) { self.limit = limit }

  /// Returns `false` if there is no room, because every other connection is in use.
  func admit(_ connection: ClientConnection) -> Bool {
    open.withLock { open in
      if open.count >= limit {
        let stalled = open.values.compactMap { other in
          other.stalledSince.map { (connection: other, since: $0) }
        }
        guard let longest = stalled.min(by: { $0.since < $1.since })?.connection else { return false }
        open[ObjectIdentifier(longest)] = nil
        longest.socket.hangUp()
      }
      open[ObjectIdentifier(connection)] = connection
      return true
    }
  }

  /// Call it before the socket is closed, since its descriptor may then be given to another.
  func remove(_ connection: ClientConnection) { open.withLock { $0[ObjectIdentifier(connection)] = nil } }

  var hasRequestsInHand: Bool {
    open.withLock { $0.values.contains { if case .reading = $0.phase { false } else { true } } }
  }

  /// Stops the work for each client that has closed its connection.
  func cancelAbandonedRequests() {
    let abandoned = open.withLock { open in
      open.values.compactMap {
        if case .working(let budget) = $0.phase, $0.socket.hasPeerLeft { budget } else { nil }
      }
    }
    for budget in abandoned { budget.cancel() }
  }
}
