import LibC

/// Measures a document's distance as MongoDB reports it: in the unit that near was written in, and rounded alike.
final class ReportedDistance: Sendable {
  private let path: CompiledPath
  private let space: Space
  private let origin: Vector
  private let isInRadians: Bool

  init(_ near: Near) {
    let test = NearTest(near)
    (path, space, origin, isInRadians) = (test.path, test.space, test.center, near.spelling == .pair)
  }

  /// The distance of the document's nearest location.
  func distance(in document: Document) -> Double? {
    let pair = document.withPacked { packed in
      path.value(ofStep: 0, in: packed).flatMap {
        path.steps.count == 1 && $0.kind == .array ? PlanarPoint(pair: $0, allowingMore: false) : nil
      }
    }
    return pair.flatMap(distance(to:)) ?? nearest(in: document)?.distance
  }

  /// The document's nearest location, as it is stored, with its distance. Near's bounds play no part.
  func nearest(in document: Document) -> (distance: Double, location: Value)? {
    document.withPacked { packed in
      var nearest: (distance: Double, location: PackedValue)?
      // Of locations at one distance, the server reports the least value, and in a list the first.
      for end in path.values(in: packed).sorted(by: { $0.order(to: $1) < 0 }) {
        let isList = end.kind == .array && StoredLocation(end) == nil
        for candidate in isList ? Array(end.elements) : [end] {
          guard let distance = StoredLocation(candidate).flatMap(distance(to:)),
            distance + tie < nearest?.distance ?? .infinity
          else { continue }
          nearest = (distance, candidate)
        }
      }
      return nearest.map { ($0.distance, document.value(of: $0.location)) }
    }
  }

  /// Distances this close are the same. A point and a shape's vertex at one place are rounded differently here.
  private var tie: Double { space == .sphere ? inWrittenUnit(1e-14) : 0 }

  private func distance(to location: StoredLocation) -> Double? {
    switch location {
    case .point(let point): distance(to: point)
    case .shape(let geometry), .flawedShape(let geometry):
      space == .sphere ? inWrittenUnit(geometry.figure.distance(to: origin)) : nil
    }
  }

  private func distance(to point: PlanarPoint) -> Double? {
    guard space == .sphere else { return PlanarPoint(x: origin.x, y: origin.y).distance(to: point) }
    guard point.isOnEarth else { return nil }
    let (a, b) = (origin, Vector(point))
    return inWrittenUnit(atan2(a.cross(b).lengthSquared.squareRoot(), a.dot(b)))
  }

  /// The server works in metres, and divides again to report radians.
  private func inWrittenUnit(_ radians: Double) -> Double {
    let earthRadius = Distance.Unit.mongoMeters.perRadian
    return isInRadians ? radians * earthRadius / earthRadius : radians * earthRadius
  }
}
