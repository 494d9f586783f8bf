import LibC

/// The latitudes outside which a pair `[longitude, latitude]` under one top-level key cannot match a query.
///
/// With it, a scan skips most documents of a geo query by one comparison.
package struct LatitudeBand: Sendable {
  package let key: [UInt8]
  package let south: Double
  package let north: Double

  /// Far more than any rounding or tolerance in the exact tests, in degrees.
  private static var margin: Double { 1e-4 }

  private init?(_ path: FieldPath, south: Double, north: Double) {
    guard path.text == path.root, south.isFinite, north.isFinite else { return nil }
    key = Array(path.text.utf8)
    self.south = south - Self.margin - abs(south) * 1e-9
    self.north = north + Self.margin + abs(north) * 1e-9
  }

  /// The band of near's greatest distance, or else of a shape that every match must meet.
  ///
  /// - Parameter reach: For near, a distance in radians or flat degrees beyond which no match is wanted.
  package init?(of prepared: PreparedQuery, reach: Double = .infinity) {
    // A pattern's limit error must not depend on how far away its document is.
    let reach = prepared.matcher.canFail ? .infinity : reach
    let near = prepared.query.near.flatMap { Self(around: $0, reach: reach) }
    guard let band = near ?? Self(requiredBy: prepared.query.root) else { return nil }
    self = band
  }

  private init?(around near: Near, reach: Double) {
    let (center, radius) =
      switch near.measure {
      case .planar(let point, _, let max): (point.y, min(max ?? .infinity, reach))
      case .spherical(let point, _, let max):
        (point.latitude, min(max?.radians ?? .infinity, reach) * (180 / .pi))
      }
    self.init(near.path, south: center - radius, north: center + radius)
  }

  private init?(requiredBy node: FilterNode) {
    var band: Self?
    if case .and(let nodes, _) = node {
      for node in nodes where band == nil { band = Self(requiredBy: node) }
    } else if case .field(let path, let conditions) = node {
      for condition in conditions where band == nil {
        if case .within(let shape) = condition { band = Self(path, GeoTest(within: shape)) }
        if case .intersects(let geometry) = condition { band = Self(path, GeoTest(intersecting: geometry)) }
      }
    }
    guard let band else { return nil }
    self = band
  }

  private init?(_ path: FieldPath, _ test: GeoTest) {
    func latitude(of corner: Vector) -> Double {
      test.space == .plane ? corner.y : asin(min(max(corner.z, -1), 1)) * (180 / .pi)
    }
    self.init(path, south: latitude(of: test.bounds.low), north: latitude(of: test.bounds.high))
  }

  /// Whether `document` has a pair of numbers under the key, and that lies outside the band.
  package func excludes(_ document: PackedValue) -> Bool {
    guard let pair = key.withUnsafeBufferPointer({ document[bytes: $0] }), pair.kind == .array,
      let point = PlanarPoint(pair: pair, allowingMore: false)
    else { return false }
    return point.y < south || point.y > north
  }
}
