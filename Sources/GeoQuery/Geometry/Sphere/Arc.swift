/// The shorter way from one point to another along their great circle.
struct Arc {
  let start: Vector
  let end: Vector

  /// Perpendicular to the circle, towards the arc's left. Not of unit length; accurate for short arcs too.
  @inline(__always)
  var normal: Vector { (start + end).cross(end - start) }

  /// An upper bound on how far the arc bulges from its chord.
  @inline(__always)
  var bulge: Double { (end - start).lengthSquared / 4 }

  /// Holds the arc and all that touches it.
  @inline(__always)
  var bounds: Box { Box(start, end).padded(by: bulge + 2 * Vector.tolerance) }

  var midpoint: Vector { (start + end).normalized }

  /// Whether the nearest point of the whole circle to `point` lies on the arc.
  @inline(__always)
  private func isAbreast(of point: Vector) -> Bool {
    let forward = point.cross(normal)
    return forward.dot(start - point) > 0 && forward.dot(end - point) < 0
  }

  /// Whether `point` is on the arc, within the tolerance.
  @inline(__always)
  func touches(_ point: Vector) -> Bool {
    let offset = normal.dot(point)
    guard offset * offset <= Vector.tolerance * Vector.tolerance * normal.lengthSquared else { return false }
    return point.touches(start) || point.touches(end) || isAbreast(of: point)
  }

  /// The angle from `point` to the nearest point of the arc.
  func distance(to point: Vector) -> Double {
    let toEnds = min(point.angle(to: start), point.angle(to: end))
    guard isAbreast(of: point) else { return toEnds }
    let pole = normal.normalized
    return min(toEnds, point.angle(to: (point - pole * pole.dot(point)).normalized))
  }

  func sharesEnd(with other: Arc) -> Bool {
    start == other.start || start == other.end || end == other.start || end == other.end
  }

  /// Whether the arcs meet at a point inside both. Arcs that share an end do not cross.
  @inline(__always)
  func crosses(_ other: Arc) -> Bool {
    let side = Vector.orientation(start, end, other.end)
    return side != 0 && Vector.orientation(start, end, other.start) == -side
      && Vector.orientation(other.start, other.end, end) == -side
      && Vector.orientation(other.start, other.end, start) == side
  }

  /// Whether the arcs cross, or come within the tolerance of each other.
  func touches(_ other: Arc) -> Bool {
    crosses(other) || touches(other.start) || touches(other.end) || other.touches(start) || other.touches(end)
  }

  /// The point of this arc at which it crosses `other`.
  func crossingPoint(with other: Arc) -> Vector {
    let (before, after) = (abs(other.normal.dot(start)), abs(other.normal.dot(end)))
    return before + after > 0
      ? (start * (after / (before + after)) + end * (before / (before + after))).normalized : start
  }
}
