/// An upright box in space, faces included.
struct Box {
  var low: Vector
  var high: Vector

  static var empty: Box {
    let far = Vector(x: .infinity, y: .infinity, z: .infinity)
    return Box(low: far, high: -far)
  }

  init(low: Vector, high: Vector) {
    self.low = low
    self.high = high
  }

  /// The box with these opposite corners.
  @inline(__always)
  init(_ a: Vector, _ b: Vector) { self = Box(low: a, high: a).union(Box(low: b, high: b)) }

  @inline(__always)
  func union(_ other: Box) -> Box {
    Box(
      low: Vector(x: min(low.x, other.low.x), y: min(low.y, other.low.y), z: min(low.z, other.low.z)),
      high: Vector(x: max(high.x, other.high.x), y: max(high.y, other.high.y), z: max(high.z, other.high.z)))
  }

  @inline(__always)
  func padded(by margin: Vector) -> Box { Box(low: low - margin, high: high + margin) }

  @inline(__always)
  func padded(by margin: Double) -> Box { padded(by: Vector(x: margin, y: margin, z: margin)) }

  /// Whether a ``CoarseBox`` can hold this one without clamping a coordinate.
  var fitsCoarseBox: Bool { min(low.x, low.y, low.z) > -1e18 && max(high.x, high.y, high.z) < 1e18 }

  @inline(__always)
  func contains(_ other: Box) -> Bool {
    overlaps(Box(low: other.low, high: other.low)) && overlaps(Box(low: other.high, high: other.high))
  }

  @inline(__always)
  func overlaps(_ other: Box) -> Bool {
    low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y
      && low.z <= other.high.z && other.low.z <= high.z
  }
}

/// A ``Box`` rounded outwards to single precision, so that it still contains the original.
///
/// Coordinates stop at ±1e18, which keeps squared distances finite and only ever shortens them.
struct CoarseBox {
  let low: SIMD3<Float>
  let high: SIMD3<Float>

  @inline(__always)
  init(_ box: Box) {
    @inline(__always)
    func round(_ value: Double, towards side: Double) -> Float {
      let clamped = min(max(value, -1e18), 1e18)
      return Float(clamped + side * (abs(clamped) * 1.2e-7 + 1e-37))
    }
    low = SIMD3(round(box.low.x, towards: -1), round(box.low.y, towards: -1), round(box.low.z, towards: -1))
    high = SIMD3(round(box.high.x, towards: 1), round(box.high.y, towards: 1), round(box.high.z, towards: 1))
  }

  @inline(__always)
  init(low: SIMD3<Float>, high: SIMD3<Float>) {
    self.low = low
    self.high = high
  }
}
