import GeoQuery

extension SIMD2<Double> {
  var length: Double { (self * self).sum().squareRoot() }

  func distance(toSegmentFrom a: Self, to b: Self) -> Double {
    let edge = b - a
    let along = edge == .zero ? 0 : ((self - a) * edge).sum() / (edge * edge).sum()
    return (a + edge * Swift.min(1, Swift.max(0, along)) - self).length
  }
}

extension [SIMD2<Double>] {
  /// The area of the closed ring, positive if it turns from the x axis to the y axis.
  var signedArea: Double {
    guard let origin = first else { return 0 }
    return zip(self, dropFirst()).reduce(0) { area, edge in
      let (a, b) = (edge.0 - origin, edge.1 - origin)
      return area + (a.x * b.y - a.y * b.x) / 2
    }
  }

  /// The widest stretch inside the ring along a few level lines near its middle.
  var innerSpan: (middle: Element, width: Double)? {
    guard let top = map(\.y).min(), let bottom = map(\.y).max() else { return nil }
    var best: (middle: Element, width: Double)?
    for share in [0.5, 0.4, 0.6] {
      let y = top + (bottom - top) * share
      let crossings = zip(self, dropFirst() + prefix(1)).compactMap { a, b -> Double? in
        guard (a.y > y) != (b.y > y) else { return nil }
        let along: Double = (y - a.y) / (b.y - a.y)
        return a.x + (b.x - a.x) * along
      }.sorted()
      for index in stride(from: 1, to: crossings.count, by: 2) {
        let width = crossings[index] - crossings[index - 1]
        if width > (best?.width ?? 0) * 1.1 { best = ([crossings[index] - width / 2, y], width) }
      }
    }
    return best
  }

  /// The path with whatever leaves a rectangle replaced by a run along its side (Sutherland and Hodgman).
  func clipped(to low: Element, _ high: Element, isClosed: Bool) -> Self {
    var path = self
    for (axis, bound, sign) in [(0, low.x, 1.0), (0, high.x, -1), (1, low.y, 1), (1, high.y, -1)] {
      var (kept, previous) = (Self(), isClosed ? path.last : nil)
      for point in path {
        let depth = (point[axis] - bound) * sign
        if let previous, ((previous[axis] - bound) * sign < 0) != (depth < 0) {
          kept.append(
            previous + (point - previous) * ((bound - previous[axis]) / (point[axis] - previous[axis])))
        }
        if depth >= 0 { kept.append(point) }
        previous = point
      }
      path = kept
    }
    return path
  }

  /// The path without the points that change it by less than `tolerance` (Douglas and Peucker).
  func simplified(tolerance: Double) -> Self {
    guard count > 2 else { return self }
    var isKept = [Bool](repeating: false, count: count)
    // Short runs bound the cost, which is quadratic at worst.
    var runs = stride(from: 0, to: count - 1, by: 512).map { ($0, Swift.min($0 + 512, count - 1)) }
    while let (start, end) = runs.popLast() {
      (isKept[start], isKept[end]) = (true, true)
      var furthest = (index: start, distance: tolerance)
      for index in start + 1..<end {
        let distance = self[index].distance(toSegmentFrom: self[start], to: self[end])
        if distance > furthest.distance { furthest = (index, distance) }
      }
      if furthest.index > start { runs += [(start, furthest.index), (furthest.index, end)] }
    }
    return indices.compactMap { isKept[$0] ? self[$0] : nil }
  }
}
