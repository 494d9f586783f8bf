import Dispatch
import GeoQuery
import Synchronization

/// Positions from a gpsd daemon, through its JSON protocol.
///
/// It is connected only while a fix is wanted. gpsd has no permissions, and always gives the receiver's best
/// accuracy. Reports without a fix are skipped, so give the retriever a time-out.
public final class GpsdManager: LocationManager {
  private let address: GpsdAddress
  private let state = Mutex<(reporter: LocationReporter?, connection: TCPConnection?)>((nil, nil))

  /// Creates a manager for the daemon at this address. Nothing is opened yet.
  public convenience init(host: String = "localhost", port: UInt16 = 2947) {
    self.init(GpsdAddress(host: host, port: port))
  }

  package init(_ address: GpsdAddress) { self.address = address }

  deinit { stop() }

  /// Always true. An absent daemon shows as a failure of the request.
  public var servicesEnabled: Bool { true }

  /// Always `always`.
  public var authorization: LocationAuthorization { .always }

  /// Keeps the reporter.
  public func attach(_ reporter: LocationReporter) {
    state.withLock { $0.reporter = reporter }
    reporter.report(authorization: authorization)
  }

  /// Grants it at once.
  public func requestAuthorization(_ permission: LocationPermission) {
    state.withLock { $0.reporter }?.report(authorization: authorization)
  }

  /// Connects, reports the first fix, and disconnects.
  public func requestLocation(accuracy: Distance?) { watch(isContinuous: false) }

  /// Connects and reports every fix.
  public func startUpdating(accuracy: Distance?) { watch(isContinuous: true) }

  /// Disconnects.
  public func stop() { state.withLock { $0.connection.take() }?.cancel() }

  private func watch(isContinuous: Bool) {
    stop()
    guard let reporter = state.withLock({ $0.reporter }) else { return }
    let connection = TCPConnection()
    state.withLock { $0.connection = connection }
    DispatchQueue(label: "gpsd").async { [address] in
      do throws(GpsdFailure) {
        var session = try GpsdSession(connection, to: address)
        repeat {
          let location = try session.nextFix()
          if !connection.isCancelled { reporter.report(locations: [location]) }
        } while isContinuous
      } catch {
        if !connection.isCancelled { reporter.report(failure: error.message(about: address)) }
      }
    }
  }
}
