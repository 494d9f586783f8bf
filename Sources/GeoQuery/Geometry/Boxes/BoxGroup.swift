/// Up to eight boxes, laid out so that one pass of vector instructions tests them all: a node of a ``BoxTree``.
struct BoxGroup {
  var lowX = Lanes(repeating: .infinity)
  var highX = Lanes(repeating: -.infinity)
  var lowY = Lanes(repeating: .infinity)
  var highY = Lanes(repeating: -.infinity)
  var lowZ = Lanes(repeating: .infinity)
  var highZ = Lanes(repeating: -.infinity)
  /// The group under lane 0; the other lanes' groups follow it. Unused at the lowest level.
  var firstChild: Int32 = 0
  /// The first item under lane 0.
  var firstItem: Int32
  /// Each lane stands for two to this power of items. It is 0 at the lowest level.
  var spanShift: Int32

  var holdsItems: Bool { spanShift == 0 }

  /// The first item under `lane`. Lane 8 gives the end of the last.
  @inline(__always)
  func firstItem(under lane: Int) -> Int { Int(firstItem) &+ lane &<< Int(spanShift) }

  @inline(__always)
  subscript(lane: Int) -> CoarseBox {
    get {
      let lane = lane & 7
      return CoarseBox(
        low: SIMD3(lowX[lane], lowY[lane], lowZ[lane]), high: SIMD3(highX[lane], highY[lane], highZ[lane]))
    }
    set {
      lowX.store(newValue.low.x, in: lane)
      lowY.store(newValue.low.y, in: lane)
      lowZ.store(newValue.low.z, in: lane)
      highX.store(newValue.high.x, in: lane)
      highY.store(newValue.high.y, in: lane)
      highZ.store(newValue.high.z, in: lane)
    }
  }

  var union: CoarseBox {
    @inline(__always)
    func highest(_ lanes: Lanes) -> Float {
      let folded = lanes.raised(to: Lanes(lowHalf: lanes.highHalf, highHalf: lanes.lowHalf))
      return max(max(folded[0], folded[1]), max(folded[2], folded[3]))
    }
    return CoarseBox(
      low: -SIMD3(highest(-lowX), highest(-lowY), highest(-lowZ)),
      high: SIMD3(highest(highX), highest(highY), highest(highZ)))
  }

  @inline(__always)
  func lanes(overlapping box: CoarseBox) -> LaneSet {
    gap(lowX, highX, box.low.x, box.high.x).raised(to: gap(lowY, highY, box.low.y, box.high.y))
      .raised(to: gap(lowZ, highZ, box.low.z, box.high.z)).lanes(atMost: .zero)
  }

  /// For each lane, a lower bound on the squared distance from its box to `box`. Infinite for a lane not in use.
  @inline(__always)
  func distancesSquared(to box: CoarseBox) -> Lanes {
    let x = gap(lowX, highX, box.low.x, box.high.x).raised(to: .zero)
    let y = gap(lowY, highY, box.low.y, box.high.y).raised(to: .zero)
    let z = gap(lowZ, highZ, box.low.z, box.high.z).raised(to: .zero)
    return (x * x + y * y + z * z) * 0.999_99
  }

  /// For each lane, an upper bound on the squared distance between any point of its box and any of `box`.
  ///
  /// Valid only if no coordinate was clamped: see ``CoarseBox``.
  @inline(__always)
  func furthestDistancesSquared(to box: CoarseBox) -> Lanes {
    let x = gap(highX, lowX, box.high.x, box.low.x)
    let y = gap(highY, lowY, box.high.y, box.low.y)
    let z = gap(highZ, lowZ, box.high.z, box.low.z)
    return (x * x + y * y + z * z) * 1.000_01 + 1e-37
  }

  /// The lanes whose boxes lie inside `box`, and those that are not in use.
  @inline(__always)
  func lanes(inside box: CoarseBox) -> LaneSet {
    gap(highX, lowX, box.low.x, box.high.x).raised(to: gap(highY, lowY, box.low.y, box.high.y))
      .raised(to: gap(highZ, lowZ, box.low.z, box.high.z)).lanes(atMost: .zero)
  }

  @inline(__always)
  private func gap(_ lows: Lanes, _ highs: Lanes, _ low: Float, _ high: Float) -> Lanes {
    (lows - Lanes(repeating: high)).raised(to: Lanes(repeating: low) - highs)
  }
}
