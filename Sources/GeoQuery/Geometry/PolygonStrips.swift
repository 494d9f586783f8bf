/// A quick test of many points against one ring, which answers only where rounding cannot matter.
///
/// The ring is drawn in the unit square, in single precision, and cut into horizontal strips. A point is tested by the
/// even-odd rule against the edges of its strip, eight at a time.
struct PolygonStrips {
  /// A perspective in which the ring's edges are straight.
  struct View {
    let right: Vector
    let up: Vector
    let front: Vector
    /// Added to a point's distance along `front`.
    let depth: Double

    static var plane: View {
      View(
        right: Vector(x: 1, y: 0, z: 0), up: Vector(x: 0, y: 1, z: 0), front: Vector(x: 0, y: 0, z: 0),
        depth: 1)
    }

    /// A point far to the side, or behind, is not in view, and its image means nothing.
    @inline(__always)
    func image(of point: Vector) -> (image: SIMD2<Double>, isInView: Bool) {
      let distance = point.dot(front) + depth
      return (SIMD2(point.dot(right), point.dot(up)) / distance, distance > 0.4)
    }
  }

  /// Eight edges: their heights, and their lines as `a x + b y + c`, the distance to the right of the line.
  private struct EdgeGroup {
    var bottom = Lanes(repeating: .infinity)
    var top = Lanes(repeating: .infinity)
    var a = Lanes.zero
    var b = Lanes.zero
    var c = Lanes(repeating: 1)
  }

  /// Past this many edges in a strip, the ring's own tree is quicker.
  private static var mostEdges: Int { 128 }

  private let view: View
  private let origin: SIMD2<Double>
  private let scale: SIMD2<Double>
  /// A point this near to an edge's line gets no answer.
  private let margin: Float
  /// Where each strip's groups start, and where the last one's end.
  private var starts: [Int]
  private var groups: [EdgeGroup] = []

  static func isWorthMaking(edges: Int, points: Int) -> Bool { points >= 32 + edges }

  /// Returns `nil` for a ring that is too small or too spiky to gain.
  ///
  /// - Parameters:
  ///   - vertices: All in view. The last repeats the first.
  ///   - slack: How far from an edge, in the view, the exact test may still find a point on it.
  init?(_ vertices: [Vector], seenThrough view: View, slack: Double) {
    let images = vertices.map { view.image(of: $0).image }
    let origin = images.reduce(images[0], pointwiseMin)
    let scale = 1 / (images.reduce(images[0], pointwiseMax) - origin)
    let margin = Float(4e-6 + slack * scale.max())
    guard margin < 1e-3, scale.min() > 1e-100, scale.max() < 1e100 else { return nil }
    let corners = images.map { SIMD2<Float>(($0 - origin) * scale) }
    let edges = corners.indices.dropLast()
    // The mean number of edges that a horizontal line crosses.
    let crossings = edges.reduce(0) { $0 + Double(abs(corners[$1].y - corners[$1 + 1].y)) }
    guard crossings < Double(Self.mostEdges / 2) else { return nil }
    (self.view, self.origin, self.scale, self.margin) = (view, origin, scale, margin)
    starts = Array(
      repeating: 0, count: 2 + Int(min(2.5 * Double(edges.count) / crossings, 0.25 / Double(margin))))
    fill(with: corners)
  }

  private mutating func fill(with corners: [SIMD2<Float>]) {
    let spans = corners.indices.dropLast().map { index in
      let (from, to) = (corners[index].y, corners[index + 1].y)
      return strip(at: min(from, to) - margin)..<strip(at: max(from, to) + margin) + 1
    }
    // First the number of edges in each strip, and then the lane for its next edge.
    var places = starts
    for span in spans { for strip in span { places[strip] += 1 } }
    for strip in starts.indices.dropLast() {
      starts[strip + 1] = starts[strip] + (places[strip] + 7) / 8
      places[strip] = starts[strip] * 8
    }
    groups = Array(repeating: EdgeGroup(), count: starts[starts.count - 1])
    groups.withUnsafeMutableBufferPointer { groups in
      for (index, span) in spans.enumerated() {
        var (low, high) = (SIMD2<Double>(corners[index]), SIMD2<Double>(corners[index + 1]))
        if low.y > high.y { swap(&low, &high) }
        let run = low == high ? SIMD2(0, 1) : high - low
        let normal = SIMD2(run.y, -run.x) / (run * run).sum().squareRoot()
        for strip in span {
          let (group, lane) = (places[strip] >> 3, places[strip] & 7)
          groups[group].bottom.store(Float(low.y), in: lane)
          groups[group].top.store(Float(high.y), in: lane)
          groups[group].a.store(Float(normal.x), in: lane)
          groups[group].b.store(Float(normal.y), in: lane)
          groups[group].c.store(Float(-(normal * low).sum()), in: lane)
          places[strip] += 1
        }
      }
    }
  }

  @inline(__always)
  private func strip(at height: Float) -> Int {
    max(0, min(Int(height * Float(starts.count &- 1)), starts.count &- 2))
  }

  /// Where `point` lies in the unit square. One that is out of bounds is outside the ring.
  @inline(__always)
  func image(of point: Vector) -> (image: SIMD2<Float>, isInBounds: Bool) {
    let (seen, isInView) = view.image(of: point)
    let image = (seen - origin) * scale
    let isInSquare = (abs(image.x - 0.5) < 0.502).bit & (abs(image.y - 0.5) < 0.502).bit
    return (SIMD2(Float(image.x), Float(image.y)), isInSquare & isInView.bit == 1)
  }

  /// Whether a projected point in bounds is inside the ring. If uncertain, the exact test must decide.
  @inline(__always)
  func placement(of image: SIMD2<Float>) -> (isInside: Bool, isSure: Bool) {
    let strip = strip(at: image.y)
    let (first, end) = (starts[strip], starts[strip &+ 1])
    guard end &- first <= Self.mostEdges / 8 else { return (false, false) }
    let (x, y, margin) = (Lanes(repeating: image.x), Lanes(repeating: image.y), Lanes(repeating: margin))
    var (crossed, close) = (0, 0)
    for index in first..<end {
      let offset = groups[index].a * x + groups[index].b * y + groups[index].c
      let abreast = groups[index].bottom.lanes(atMost: y).subtracting(groups[index].top.lanes(atMost: y))
      let left = offset.lanes(atMost: margin)
      crossed ^= (abreast & left).bits
      close |= (left & (-margin).lanes(atMost: offset)).bits
    }
    // The constant holds the parity of each number below 16.
    return (0x6996 &>> ((crossed ^ crossed >> 4) & 15) & 1 == 1, close == 0)
  }
}
