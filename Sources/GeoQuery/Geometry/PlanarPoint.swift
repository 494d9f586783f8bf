/// A point of MongoDB's flat coordinate system, which has no range. On the Earth, x is the longitude.
public struct PlanarPoint: Hashable, Sendable {
  /// The longitude, on the Earth.
  public var x: Double
  /// The latitude, on the Earth.
  public var y: Double

  /// Creates a point.
  public init(x: Double, y: Double) {
    self.x = x
    self.y = y
  }

  /// Whether this is a longitude and a latitude in range.
  @inline(__always)
  package var isOnEarth: Bool { abs(x) <= 180 && abs(y) <= 90 }

  /// `[x, y]`.
  package var value: Value { .array([.double(x), .double(y)]) }

  /// Reads an array or document that starts with two finite numbers. Key names are ignored.
  @inline(__always)
  package init?(pair: PackedValue, allowingMore: Bool) {
    guard pair.isContainer else { return nil }
    var elements = pair.elements
    guard let x = elements.next()?.number, let y = elements.next()?.number, x.isFinite, y.isFinite,
      allowingMore || elements.next() == nil
    else { return nil }
    self.init(x: x, y: y)
  }

  @inline(__always)
  func distance(to other: PlanarPoint) -> Double {
    let (dx, dy) = (x - other.x, y - other.y)
    return (dx * dx + dy * dy).squareRoot()
  }
}
