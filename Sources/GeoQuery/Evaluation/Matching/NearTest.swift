/// A compiled near condition. Distances are radians on the sphere and degrees on the plane.
struct NearTest: Sendable {
  let path: CompiledPath
  let space: Space
  let center: Vector
  let minimum: Double
  let maximum: Double

  init(_ near: Near) {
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
  func distance(to document: PackedValue, in context: inout MatchContext) throws(QueryError) -> Double? {
    var nearest: Double?
    _ = try path.hasPossibleLocation(in: document) { value throws(QueryError) in
      guard let location = try context.location(value).flatMap({ PreparedLocation($0, in: space) }) else {
        return false
      }
      nearest = min(nearest ?? .infinity, distance(to: location))
      return false
    }
    return nearest.flatMap { admits($0) ? $0 : nil }
  }

  @inline(__always)
  func admits(_ distance: Double) -> Bool { minimum <= distance && distance <= maximum }

  @inline(__always)
  func distance(to location: PreparedLocation) -> Double {
    switch location {
    case .point(let point): space.distance(from: center, to: point)
    case .figure(let figure), .flawedFigure(let figure): figure.distance(to: center)
    }
  }

  /// A lower bound on the squared chord to anything that is ``minimum`` away.
  var clearanceSquared: Double {
    guard minimum > 0 else { return 0 }
    return (space == .sphere ? min(Vector.chordSquared(spanning: minimum), 4) : minimum * minimum)
      * (1 - 1e-12)
  }

  /// An upper bound on the squared chord to anything within `distance`.
  @inline(__always)
  func reachSquared(for distance: Double) -> Double {
    // A chord is shorter than its arc, and nearly as long while both are short.
    let isWide = space == .sphere && distance > 0.1
    return (isWide ? Vector.chordSquared(spanning: distance) : distance * distance) * (1 + 1e-12)
  }
}

extension Space {
  var radiansPerUnit: Double { self == .sphere ? 1 : .pi / 180 }

  @inline(__always)
  func distance(from a: Vector, to b: Vector) -> Double {
    self == .sphere ? a.angle(to: b) : (a - b).lengthSquared.squareRoot()
  }
}
