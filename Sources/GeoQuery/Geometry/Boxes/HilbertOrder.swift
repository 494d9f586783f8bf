/// Orders points along a Hilbert curve, so that neighbours in the order are neighbours in the plane.
enum HilbertOrder {
  /// The indices of `points` in curve order. The curve is fitted to the points, and again to any crowded cell.
  static func indices(of points: [PlanarPoint]) -> [UInt32] { indicesAndPiles(of: points).indices }

  /// The same, with the long runs of it whose points are all equal. Their indices are in order.
  static func indicesAndPiles(of points: [PlanarPoint]) -> (indices: [UInt32], piles: [Range<Int>]) {
    var order = Array(0..<UInt32(points.count))
    var (crowded, piles) = ([order.indices], [Range<Int>]())
    while let range = crowded.popLast() {
      guard var keys = keys(of: order[range], in: points) else {
        if order[range].allSatisfy({ points[Int($0)] == points[Int(order[range.lowerBound])] }) {
          piles.append(range)
        }
        continue
      }
      keys.radixSort(bits: 32..<64)
      var runStart = 0
      for (offset, key) in keys.enumerated() {
        order[range.lowerBound + offset] = UInt32(truncatingIfNeeded: key)
        guard offset + 1 == keys.count || keys[offset + 1] >> 32 != key >> 32 else { continue }
        let run = range.lowerBound + runStart..<range.lowerBound + offset + 1
        if run.count > 32, run.count < range.count { crowded.append(run) }
        runStart = offset + 1
      }
    }
    return (order, piles)
  }

  /// Each index keyed by its curve position, or `nil` if the points all coincide.
  private static func keys(of indices: ArraySlice<UInt32>, in points: [PlanarPoint]) -> [UInt64]? {
    var bounds = Box.empty
    for index in indices {
      let point = Vector(flat: points[Int(index)]) * 0.5  // Halved, so that differences stay finite.
      bounds = bounds.union(Box(low: point, high: point))
    }
    let extent = max(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y)
    guard extent > 1e-300 else { return nil }
    let (scale, steps) = (65_535 / extent, steps)
    return indices.map { index in
      let cell = (Vector(flat: points[Int(index)]) * 0.5 - bounds.low) * scale
      let (x, y) = (Int(cell.x), Int(cell.y))
      var (place, turn) = (0, 0)
      for shift in stride(from: 12, through: 0, by: -4) {
        let step = Int(steps[turn << 8 | (x >> shift & 15) << 4 | y >> shift & 15])
        (place, turn) = (place << 8 | step >> 2, step & 3)
      }
      return UInt64(truncatingIfNeeded: place) << 32 | UInt64(index)
    }
  }

  /// Four levels of the curve at once: from a turn and four bits of x and y, to eight bits and the next turn.
  /// A turn's low bit exchanges the axes, and its high bit reverses both.
  private static let steps: [UInt16] = (0..<1024).map { entry in
    var (turn, place) = (entry >> 8, 0)
    for level in (0..<4).reversed() {
      var (x, y) = ((entry >> (4 + level) ^ turn >> 1) & 1, (entry >> level ^ turn >> 1) & 1)
      if turn & 1 == 1 { swap(&x, &y) }
      place = place << 2 | (3 * x) ^ y
      if y == 0 { turn ^= x == 1 ? 3 : 1 }
    }
    return UInt16(place << 2 | turn)
  }
}

extension Array where Element: FixedWidthInteger & UnsignedInteger {
  /// Sorts by these bits of each number, in linear time. Numbers that agree in them keep their order.
  @inline(__always)
  mutating func radixSort(bits: Range<Int>) {
    guard count > 1, !bits.isEmpty else { return }
    let widest = count < 2048 ? 8 : 11
    let passes = (bits.count + widest - 1) / widest
    let width = (bits.count + passes - 1) / passes
    var starts = [Int](repeating: 0, count: 1 << width)
    var sorted = [Element](onLargePages: count) { _ in 0 }
    for shift in stride(from: bits.lowerBound, to: bits.upperBound, by: width) {
      starts.withUnsafeMutableBufferPointer { starts in
        let mask = starts.count &- 1
        starts.update(repeating: 0)
        for number in self { starts[Int(truncatingIfNeeded: number &>> shift) & mask] &+= 1 }
        var total = 0
        for digit in starts.indices { (starts[digit], total) = (total, total &+ starts[digit]) }
        sorted.withUnsafeMutableBufferPointer { sorted in
          for number in self {
            let digit = Int(truncatingIfNeeded: number &>> shift) & mask
            sorted[starts[digit]] = number
            starts[digit] &+= 1
          }
        }
      }
      swap(&self, &sorted)
    }
  }
}
