/// A length along the Earth's surface. It keeps the unit that it was written in, so nothing drifts.
///
/// Metres, kilometres and miles are on a sphere of 6,371,000 m, as in Kinvey. A distance of a MongoDB or Parse query is
/// on that dialect's sphere, so it reads back as it was written. Distances compare by their angle.
public struct Distance: Sendable {
  /// A unit, with the Earth's radius that goes with it.
  package enum Unit: String, CodingKey {
    case radians, meters, kilometers, miles
    /// The metres of MongoDB's GeoJSON queries, on a sphere of 6,378,100 m.
    case mongoMeters
    /// Parse Server's miles: 3959 to the radian.
    case parseServerMiles
    /// The miles of Parse's SDKs: 3958.8 to the radian.
    case parseClientMiles

    package var perRadian: Double {
      switch self {
      case .radians: 1
      case .meters: 6_371_000
      case .kilometers: 6371
      case .miles: 6_371_000 / 1609.344
      case .mongoMeters: 6_378_100
      case .parseServerMiles: 3959
      case .parseClientMiles: 3958.8
      }
    }
  }

  package let value: Double
  package let unit: Unit

  package init(_ value: Double, _ unit: Unit) {
    self.value = value
    self.unit = unit
  }

  /// A length in metres.
  public static func meters(_ value: Double) -> Distance { Distance(value, .meters) }

  /// A length in kilometres.
  public static func kilometers(_ value: Double) -> Distance { Distance(value, .kilometers) }

  /// A length in miles of 1,609.344 m.
  public static func miles(_ value: Double) -> Distance { Distance(value, .miles) }

  /// An angle at the Earth's centre.
  public static func radians(_ value: Double) -> Distance { Distance(value, .radians) }

  /// The length in metres.
  public var meters: Double { asWritten.value(in: .meters) }

  /// The length in kilometres.
  public var kilometers: Double { asWritten.value(in: .kilometers) }

  /// The length in miles.
  public var miles: Double { asWritten.value(in: .miles) }

  /// The angle at the Earth's centre.
  public var radians: Double { value / unit.perRadian }

  /// The same length, whichever sphere it lies on.
  private var asWritten: Distance {
    switch unit {
    case .radians, .meters, .kilometers, .miles: self
    case .mongoMeters: .meters(value)
    case .parseServerMiles, .parseClientMiles: .miles(value)
    }
  }

  /// The same angle in another unit; in its own unit, exactly as written.
  package func value(in other: Unit) -> Double {
    switch (unit, other) {
    case (.kilometers, .meters): value * 1000
    case (.meters, .kilometers): value / 1000
    case (.miles, .meters): value * 1609.344
    default: unit == other ? value : radians * other.perRadian
    }
  }

  func scaled(by factor: Double) -> Distance { Distance(value * factor, unit) }

  /// Fails unless this can be a radius or a bound: not negative, and not NaN.
  package func requireNonNegative(_ name: String) throws(QueryError) {
    guard value >= 0 else {
      throw QueryError(.invalidGeometry, "\(name) must be zero or more, not \(value.shortText)")
    }
  }
}

extension Distance: Hashable, Comparable, CustomStringConvertible {
  /// Whether the two are the same angle.
  public static func == (a: Distance, b: Distance) -> Bool { a.radians == b.radians }

  /// Whether the first is the smaller angle.
  public static func < (a: Distance, b: Distance) -> Bool { a.radians < b.radians }

  /// Hashes the angle.
  public func hash(into hasher: inout Hasher) { hasher.combine(radians) }

  /// The length in metres, to the millimetre: `7000 m`.
  public var description: String { "\(((meters * 1000).rounded() / 1000).shortText) m" }
}
