import LibC

/// Where a point lies against an area.
enum Placement {
  case inside, boundary, outside
}

/// One side of a closed line that does not cross itself.
///
/// A point is tested by counting the edges between it and a pole whose side is known. The pole is chosen away from the
/// ring, so the Earth's own poles and the antimeridian are nothing special.
struct Ring {
  /// The last vertex repeats the first.
  let outline: Polyline
  /// Whether the area lies to the left of the edges.
  let isOnLeft: Bool
  /// Holds the whole area.
  private(set) var bounds: Box

  private let frame: Frame
  private let holdsPole: Bool
  /// Whether the whole area lies within 60° of the frame's front.
  private let isInFront: Bool
  private let bearings: [Bearing]
  private let chains: BoxTree

  /// A vertex's azimuth about the pole, and whether the outline has passed the seam an odd number of times.
  private struct Bearing {
    let azimuth: Double
    let isWrapped: Bool
  }

  private struct Frame {
    let pole: Vector
    let front: Vector
    let right: Vector

    /// Tilted by no round angle, so that no edge of a real shape runs along one of its meridians.
    init(facing front: Vector) {
      let tilt = abs(front.z) < 0.6 ? Vector(x: 0.0314, y: -0.0271, z: 1) : Vector(x: 0.7854, y: 0.6181, z: 0)
      self.front = front
      right = tilt.cross(front).normalized
      pole = front.cross(right)
    }

    /// Rises with the angle about the pole, from -2 to 2, without trigonometry.
    @inline(__always)
    func azimuth(of point: Vector) -> Double {
      let (x, y) = (point.dot(front), point.dot(right))
      let slope = y / max(abs(x) + abs(y), .leastNormalMagnitude)
      return x >= 0 ? slope : (y >= 0 ? 2 : -2) - slope
    }
  }

  /// The smaller side of `outline`, or its left side however large that is.
  init(_ outline: Polyline, takingLeftSide: Bool) {
    let vertices = outline.vertices
    let middle = vertices.dropLast().reduce(Vector(x: 0, y: 0, z: 0), +).normalized
    let leastDepth = vertices.reduce(1) { min($0, $1.dot(middle)) }
    let isCompact = middle.x.isFinite && leastDepth > 0.5
    let frame = isCompact ? Frame(facing: middle) : Self.frame(clearOf: outline)
    let area =
      isCompact ? Self.turning(of: outline, about: middle) : Self.area(of: outline, awayFrom: frame.pole)
    holdsPole = takingLeftSide ? area < 0 : abs(area) > 2 * .pi
    isOnLeft = holdsPole == (area < 0)
    isInFront = isCompact && !holdsPole

    var previous = Bearing(azimuth: frame.azimuth(of: vertices[0]), isWrapped: false)
    let bearings = vertices.map { vertex in
      let azimuth = frame.azimuth(of: vertex)
      previous = Bearing(
        azimuth: azimuth, isWrapped: previous.isWrapped != (abs(azimuth - previous.azimuth) > 2))
      return previous
    }
    let slack = Vector.tolerance * (isCompact ? 3 : 2 / Self.poleClearance)
    chains = BoxTree(count: vertices.count - 1) { index in
      let (edge, from, to) = (outline.edge(index), bearings[index], bearings[index + 1])
      let wraps = from.isWrapped != to.isWrapped || max(abs(from.azimuth), abs(to.azimuth)) > 2 - slack
      return Box(
        Vector(x: wraps ? -2 : from.azimuth, y: edge.start.dot(frame.pole), z: 0),
        Vector(x: wraps ? 2 : to.azimuth, y: edge.end.dot(frame.pole), z: 0)
      ).padded(by: Vector(x: slack, y: edge.bulge + 2 * Vector.tolerance, z: 0))
    }
    (self.outline, self.frame, self.bearings, bounds) = (outline, frame, bearings, outline.bounds)

    // Along each axis an area reaches furthest on its outline, or at the end of the axis.
    for axis in 0..<6 {
      let sign: Double = axis < 3 ? 1 : -1
      let end = Vector(x: axis % 3 == 0 ? sign : 0, y: axis % 3 == 1 ? sign : 0, z: axis % 3 == 2 ? sign : 0)
      if isInFront, end.dot(middle) < leastDepth - 1e-6 { continue }
      if placement(of: end) != .outside { bounds = bounds.union(Box(end, end).padded(by: Vector.tolerance)) }
    }
  }

  private static var poleClearance: Double { 1e-5 }

  private static func frame(clearOf outline: Polyline) -> Frame {
    let frames = (1...64).lazy.map { step in
      Frame(facing: Vector(PlanarPoint(x: Double(step) * 137.50776, y: sin(Double(step)) * 80)))
    }
    return frames.first { min(outline.distance(to: $0.pole), outline.distance(to: -$0.pole)) > poleClearance }
      ?? frames[frames.startIndex]
  }

  /// The area of the side that does not contain `pole`: positive if that is the left side.
  private static func area(of outline: Polyline, awayFrom pole: Vector) -> Double {
    outline.edgeIndices.reduce(0) { sum, index in
      let (a, b) = (outline.vertices[index], outline.vertices[index + 1])
      return sum + 2 * atan2(-pole.dot(a.cross(b)), 1 - pole.dot(a) - pole.dot(b) + a.dot(b))
    }
  }

  /// 1 if a compact outline runs anticlockwise about its inside, and otherwise -1.
  private static func turning(of outline: Polyline, about middle: Vector) -> Double {
    var (sum, previous) = (0.0, Vector(x: 0, y: 0, z: 0))
    let origin = outline.vertices[0] * (1 / outline.vertices[0].dot(middle))
    for vertex in outline.vertices {
      let projected = vertex * (1 / vertex.dot(middle)) - origin
      sum += previous.cross(projected).dot(middle)
      previous = projected
    }
    return sum < 0 ? -1 : 1
  }

  func placement(of point: Vector) -> Placement {
    let azimuth = frame.azimuth(of: point)
    func side(_ vertex: Int) -> Bool { (bearings[vertex].azimuth <= azimuth) != bearings[vertex].isWrapped }
    let placement = chains.castRay(fromX: azimuth, y: point.dot(frame.pole), side: side) { index, straddles in
      let edge = outline.edge(index)
      if edge.touches(point) { return .touch }
      return straddles && separates(edge, point) ? .cross : .miss
    } shortcut: { lane, group in
      guard let band = outline.bands?.band(under: lane, of: group) else { return nil }
      let (first, last) = (group.firstItem(under: lane), min(group.firstItem(under: lane + 1), chains.count))
      return isCrossedOddly(
        Arc(start: outline.vertices[first], end: outline.vertices[last]), in: band, from: point,
        straddles: side(first) != side(last))
    }
    guard holdsPole, placement != .boundary else { return placement }
    return placement == .inside ? .outside : .inside
  }

  /// Whether the great circle of `arc` passes between `point` and the pole.
  @inline(__always)
  private func separates(_ arc: Arc, _ point: Vector) -> Bool {
    (arc.normal.dot(point) < 0) != (arc.normal.dot(frame.pole) < 0)
  }

  /// A run and the chord between its ends make a loop. If that is clear of `point` and of both poles, the way to
  /// the pole crosses the run as it crosses the chord. `nil` if the loop may not be clear.
  private func isCrossedOddly(_ chord: Arc, in band: Bands.Band, from point: Vector, straddles: Bool) -> Bool?
  {
    let poleGapSquared = 2 - 2 * abs(chord.start.dot(frame.pole))
    guard band.excludes(Arc(start: point, end: point)), poleGapSquared > band.reachSquared + 1e-9 else {
      return nil
    }
    guard straddles else { return false }
    // Heights decide it where they can, since the chord may point almost straight at the pole.
    let (height, a, b) = (point.dot(frame.pole), chord.start.dot(frame.pole), chord.end.dot(frame.pole))
    let isLevel = min(a, b) - chord.bulge <= height && height <= max(a, b) + chord.bulge
    return isLevel ? separates(chord, point) : height < a
  }

  func strips(forTesting count: Int) -> PolygonStrips? {
    guard isInFront, PolygonStrips.isWorthMaking(edges: chains.count, points: count) else { return nil }
    // Seen from the Earth's centre, arcs are straight, and lengths within 60° grow at most fourfold.
    let view = PolygonStrips.View(right: frame.right, up: frame.pole, front: frame.front, depth: 0)
    return PolygonStrips(outline.vertices, seenThrough: view, slack: 8 * Vector.tolerance)
  }

  /// A point just inside the area, clear of the tolerance.
  var innerPoint: Vector {
    let edge = outline.edge(0)
    return (edge.midpoint + edge.normal.normalized * (Vector.tolerance * (isOnLeft ? 4 : -4))).normalized
  }
}
