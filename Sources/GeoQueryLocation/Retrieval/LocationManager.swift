import GeoQuery

/// A source of positions, such as Core Location or gpsd. It serves one ``LocationRetriever``, which holds all
/// the logic and makes one call at a time. No call may block.
public protocol LocationManager: Sendable {
  /// Whether location services are switched on for the whole device.
  var servicesEnabled: Bool { get }

  /// The present permission.
  var authorization: LocationAuthorization { get }

  /// Called once, before any request. The manager reports its ``authorization`` to `reporter` once, now or
  /// soon, as Core Location does, and after that whenever it changes or a prompt ends.
  func attach(_ reporter: LocationReporter)

  /// Prompts the user.
  func requestAuthorization(_ permission: LocationPermission)

  /// Reports one update or a failure, then stops by itself. An `accuracy` of `nil` is the best there is.
  func requestLocation(accuracy: Distance?)

  /// Reports updates until ``stop()``.
  func startUpdating(accuracy: Distance?)

  /// Ends the request or the updates.
  func stop()
}

/// How a ``LocationManager`` answers. It may be called on any thread, and from inside the manager's methods.
public struct LocationReporter: Sendable {
  enum Event: Sendable {
    case authorization(LocationAuthorization)
    case update([Location])
    case failure(String)
  }

  let deliver: @Sendable (Event) -> Void

  /// Reports the permission.
  public func report(authorization: LocationAuthorization) { deliver(.authorization(authorization)) }

  /// Reports fixes, oldest first. An empty list says that there is none just now.
  public func report(locations: [Location]) { deliver(.update(locations)) }

  /// Reports that the source has failed, with a message for people.
  public func report(failure message: String) { deliver(.failure(message)) }
}
