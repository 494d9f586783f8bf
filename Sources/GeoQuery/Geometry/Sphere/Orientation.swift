extension Vector {
  /// 1 if `a`, `b`, `c` turn anticlockwise, -1 if clockwise, and 0 only if two of them are the same.
  ///
  /// Points on one great circle still get a consistent answer. Which rings are valid depends on it, so ties
  /// are broken by the rules of the S2 version inside MongoDB.
  @inline(__always)
  static func orientation(_ a: Vector, _ b: Vector, _ c: Vector) -> Int {
    let determinant = a.cross(b).dot(c)
    if abs(determinant) > 8e-16 { return determinant > 0 ? 1 : -1 }
    return closeOrientation(a, b, c)
  }

  /// Measures from the corner opposite the longest side, where rounding error is smallest.
  private static func closeOrientation(_ a: Vector, _ b: Vector, _ c: Vector) -> Int {
    guard a != b, b != c, c != a else { return 0 }
    let (ab, bc, ca) = (Side(a, b), Side(b, c), Side(c, a))
    let turn: Double
    let caIsShorter = ca.isShorter(than: bc, onTie: a.precedes(b))
    if caIsShorter, ab.isShorter(than: bc, onTie: a.precedes(c)) {
      turn = ab.turn(at: a, after: ca)
    } else if !caIsShorter, ab.isShorter(than: ca, onTie: b.precedes(c)) {
      turn = bc.turn(at: b, after: ab)
    } else {
      turn = ca.turn(at: c, after: bc)
    }
    if turn != 0 { return compare(turn, 0) }
    // Exactly collinear: take the order along the circle, seen down each axis in turn.
    var (a, b, c) = (a, b, c)
    for _ in 0..<3 {
      (a, b, c) = (a.axesRotated, b.axesRotated, c.axesRotated)
      let order = flatTurn(a, b) + flatTurn(b, c) + flatTurn(c, a)
      if order != 0 { return order.signum() }
    }
    return 0
  }

  /// The turn from `a` to `b` about the z axis.
  private static func flatTurn(_ a: Vector, _ b: Vector) -> Int {
    let (a, b) = (Vector(x: a.x, y: a.y, z: 0), Vector(x: b.x, y: b.y, z: 0))
    let side = Side(a, b)
    let startsAtA = a.lengthSquared == b.lengthSquared ? a.precedes(b) : a.lengthSquared < b.lengthSquared
    return compare(startsAtA ? a.cross(side.span).z * side.sign : side.span.cross(b).z, 0)
  }

  private var axesRotated: Vector { Vector(x: y, y: z, z: x) }

  private func precedes(_ other: Vector) -> Bool { (x, y, z) < (other.x, other.y, other.z) }

  /// The shorter of the difference and the sum of two points.
  private struct Side {
    let sign: Double
    let span: Vector

    init(_ from: Vector, _ to: Vector) {
      sign = from.dot(to) > 0 ? -1 : 1
      span = from + to * sign
    }

    func isShorter(than other: Side, onTie tie: Bool) -> Bool {
      span.lengthSquared == other.span.lengthSquared ? tie : span.lengthSquared < other.span.lengthSquared
    }

    func turn(at corner: Vector, after previous: Side) -> Double {
      span.cross(previous.span).dot(corner) * sign
    }
  }
}
