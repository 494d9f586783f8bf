import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One fix of the device's position.
public struct Location: Hashable, Sendable {
  /// Where the device is.
  public var coordinate: Coordinate
  /// How far from ``coordinate`` it may really be, if the source says.
  public var accuracy: Distance?
  /// Metres above sea level, if the source says.
  public var altitude: Double?
  /// When the fix was taken, if the source says.
  public var timestamp: Date?
  /// How many fixes a loop over ``LocationUpdates`` lost just before this one, because it fell behind.
  public internal(set) var droppedBefore = 0

  /// Creates a fix.
  public init(
    _ coordinate: Coordinate, accuracy: Distance? = nil, altitude: Double? = nil, timestamp: Date? = nil
  ) {
    self.coordinate = coordinate
    self.accuracy = accuracy
    self.altitude = altitude
    self.timestamp = timestamp
  }

  /// Whether the two are the same fix, whatever was dropped before them.
  public static func == (a: Location, b: Location) -> Bool {
    (a.coordinate, a.accuracy, a.altitude, a.timestamp) == (b.coordinate, b.accuracy, b.altitude, b.timestamp)
  }

  /// Hashes the position and the time.
  public func hash(into hasher: inout Hasher) {
    hasher.combine(coordinate)
    hasher.combine(timestamp)
  }
}
