import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Why there is no current location.
public struct LocationError: Error, Hashable, Sendable {
  /// The kind of failure. Later versions may add codes.
  public struct Code: Hashable, Sendable, CustomStringConvertible {
    /// The code's name.
    public let description: String

    /// Location services are off, or the source failed or had no fix.
    public static let unavailable = Code(description: "unavailable")
    /// The app may not know the position. ``LocationError/authorization`` says why.
    public static let unauthorized = Code(description: "unauthorized")
    /// The time-out passed first.
    public static let timedOut = Code(description: "timed-out")
    /// The caller's task was cancelled.
    public static let canceled = Code(description: "canceled")
  }

  /// The kind of failure.
  public let code: Code
  /// The cause, in one line.
  public let message: String
  /// For `unauthorized`: denied, restricted, or not determined after a prompt that ended without an answer. Only denied
  /// can be fixed in Settings.
  public let authorization: LocationAuthorization?

  init(_ code: Code, _ message: String, authorization: LocationAuthorization? = nil) {
    self.code = code
    self.message = message
    self.authorization = authorization
  }

  static var canceled: LocationError { LocationError(.canceled, "the request for a location was cancelled") }

  static func unauthorized(_ status: LocationAuthorization) -> LocationError {
    LocationError(.unauthorized, "permission to use the location is \(status)", authorization: status)
  }
}

extension LocationError: CustomStringConvertible, LocalizedError {
  /// The code and the message. Safe to print on a terminal.
  public var description: String { "error[\(code)]: \(message.escapingControlCharacters)" }

  /// The same as ``description``.
  public var errorDescription: String? { description }
}
