/// Whether the app may know the device's position.
public struct LocationAuthorization: Hashable, Sendable, CustomStringConvertible {
  /// The status in words.
  public let description: String

  /// The user has not chosen yet.
  public static let notDetermined = LocationAuthorization(description: "not determined")
  /// The user said no, and can change that in Settings.
  public static let denied = LocationAuthorization(description: "denied")
  /// Access is blocked by something the user cannot change, such as parental controls.
  public static let restricted = LocationAuthorization(description: "restricted")
  /// Allowed while the app is in use.
  public static let whenInUse = LocationAuthorization(description: "when in use")
  /// Allowed at any time.
  public static let always = LocationAuthorization(description: "always")

  /// Whether a location may be asked for.
  public var isAuthorized: Bool { self == .whenInUse || self == .always }
}

/// What to ask the user for.
public struct LocationPermission: Hashable, Sendable, CustomStringConvertible {
  /// The permission in words.
  public let description: String

  /// To know the position while the app is in use.
  public static let whenInUse = LocationPermission(description: "when in use")
  /// To know it at any time.
  public static let always = LocationPermission(description: "always")
}
