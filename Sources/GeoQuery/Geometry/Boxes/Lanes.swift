#if arch(x86_64)
  import _Builtin_intrinsics.intel.sse
#endif

/// Eight numbers that are worked on at once.
typealias Lanes = SIMD8<Float>

/// Some lanes, a bit for each. As a sequence, it yields their numbers in order.
struct LaneSet: Sequence, IteratorProtocol {
  var bits: Int

  static var all: LaneSet { LaneSet(bits: 0xFF) }

  @inline(__always)
  mutating func next() -> Int? {
    guard bits != 0 else { return nil }
    defer { bits &= bits &- 1 }
    return bits.trailingZeroBitCount
  }

  @inline(__always)
  static func & (a: LaneSet, b: LaneSet) -> LaneSet { LaneSet(bits: a.bits & b.bits) }

  @inline(__always)
  func keeping(where isKept: (Int) -> Bool) -> LaneSet {
    LaneSet(bits: reduce(0) { $0 | (isKept($1) ? 1 : 0) &<< $1 })
  }

  @inline(__always)
  func subtracting(_ other: LaneSet) -> LaneSet { LaneSet(bits: bits & ~other.bits) }
}

extension SIMD8<Float> {
  /// The lanes of the two least numbers among `lanes`, or 7 where there is none. No number is negative.
  @inline(__always)
  func twoLeastLanes(among lanes: LaneSet) -> (first: Int, second: Int) {
    var (first, second) = (UInt64.max, UInt64.max)
    for lane in 0..<8 {
      let isLeftOut = UInt64(truncatingIfNeeded: (lanes.bits &>> lane & 1) &- 1)
      let key = UInt64(self[lane].bitPattern) << 3 | UInt64(truncatingIfNeeded: lane) | isLeftOut
      (first, second) = (Swift.min(first, key), Swift.min(second, Swift.max(first, key)))
    }
    return (Int(truncatingIfNeeded: first & 7), Int(truncatingIfNeeded: second & 7))
  }

  /// Writes one lane in place. The subscript would rewrite all eight, and wait for the last such write.
  @inline(__always)
  mutating func store(_ value: Float, in lane: Int) {
    withUnsafeMutableBytes(of: &self) {
      $0.storeBytes(of: value, toByteOffset: (lane & 7) &* 4, as: Float.self)
    }
  }
}

// The portable SIMD operators compile to a loop over lanes for these two, so x86 names its instructions.
extension SIMD8<Float> {
  /// The lanes that are at most those of `other`.
  @inline(__always)
  func lanes(atMost other: Lanes) -> LaneSet {
    #if arch(x86_64)
      let low = _mm_movemask_ps(_mm_cmple_ps(lowHalf, other.lowHalf))
      let high = _mm_movemask_ps(_mm_cmple_ps(highHalf, other.highHalf))
      return LaneSet(bits: Int(low | high &<< 4))
    #else
      let weights = SIMD8<Int32>(1, 2, 4, 8, 16, 32, 64, 128)
      return LaneSet(
        bits: Int(SIMD8<Int32>.zero.replacing(with: weights, where: self .<= other).wrappedSum()))
    #endif
  }

  @inline(__always)
  func raised(to other: Lanes) -> Lanes {
    #if arch(x86_64)
      Lanes(lowHalf: _mm_max_ps(lowHalf, other.lowHalf), highHalf: _mm_max_ps(highHalf, other.highHalf))
    #else
      replacing(with: other, where: self .< other)
    #endif
  }
}
