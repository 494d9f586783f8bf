import GeoQuery
import GeoQueryGateway
import Synchronization

/// The gateway that is being served, and the server's log.
final class ServedGateway: Sendable {
  private let gateway: Mutex<Gateway>
  private let logsRequests: Bool
  private let log = Mutex(Console())

  init(_ gateway: Gateway, logsRequests: Bool) {
    self.gateway = Mutex(gateway)
    self.logsRequests = logsRequests
  }

  /// Requests in hand finish on the old one, which is freed outside the lock.
  func replace(with new: Gateway) { _ = gateway.withLock { exchange(&$0, with: new) } }

  @Sendable func response(to request: Gateway.Request, within budget: Result<Budget, LimitExceeded>)
    -> Gateway.Response
  {
    let (gateway, start) = (gateway.withLock { $0 }, logsRequests ? ContinuousClock.now : nil)
    let response = gateway.blockingResponse(to: request, within: budget)
    if let failure = response.failure { log.withLock { $0.report(failure) } }
    if let start {
      // A query may hold a token or a password, and a whole URL may hold Basic credentials.
      let path = request.path.hasPrefix("/") ? request.path.cut(at: "?").head.cut(at: "#").head : "-"
      let milliseconds = ((.now - start) / .microseconds(100)).rounded() / 10
      let words = [
        ISODate.text(from: WallClock.milliseconds) ?? "-", request.peerAddress ?? "-",
        request.method.abbreviated,
        path.abbreviated, "\(response.status)", "\(response.body.count)", "\(milliseconds)ms",
      ]
      log.withLock { $0.note(words.joined(separator: " ")) }
    }
    return response
  }
}
