/// A compiled near condition. Distances are radians on the sphere and degrees on the plane.
struct NearTest: Sendable {
  let field: FieldPath
  let path: CompiledPath
  let space: Space
  let center: Vector
  let minimum: Double
  let maximum: Double

  init(_ near: Near) {
    field = near.path
    path = CompiledPath(near.path)
    switch near.measure {
    case .planar(let point, let min, let max):
      (space, center, minimum, maximum) = (.plane, Vector(flat: point), min ?? 0, max ?? .infinity)
    case .spherical(let point, let min, let max):
      (space, center, minimum, maximum) = (
        .sphere, Vector(point.planar), min?.radians ?? 0, max?.radians ?? .infinity
      )
    }
  }

  /// The distance of the document's nearest location, if that is within the bounds.
  func distance(to document: PackedValue) -> Double? {
    var nearest: Double?
    _ = path.hasLocation(in: document) { location in
      if let spot = PreparedLocation(location, in: space) {
        nearest = min(nearest ?? .infinity, distance(to: spot))
      }
      return false
    }
    return nearest.flatMap { admits($0) ? $0 : nil }
  }

  @inline(__always)
  func admits(_ distance: Double) -> Bool { minimum <= distance && distance <= maximum }

  @inline(__always)
  func distance(to spot: PreparedLocation) -> Double {
    switch spot {
    case .point(let point):
      space == .sphere ? center.angle(to: point) : (center - point).lengthSquared.squareRoot()
    case .figure(let figure): figure.distance(to: center)
    }
  }

  /// No less than the squared straight-line distance to anything within `distance`.
  @inline(__always)
  func reachSquared(for distance: Double) -> Double {
    // A chord is shorter than its arc, and nearly as long while both are short.
    let isWide = space == .sphere && distance > 0.1
    return (isWide ? Vector.chordSquared(spanning: distance) : distance * distance) * (1 + 1e-12)
  }
}
