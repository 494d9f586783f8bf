import LibC

/// Measures a document's distance as MongoDB reports it: in the unit that near was written in, and rounded alike.
struct ReportedDistance: Sendable {
  private let near: Near
  private let path: CompiledPath
  private let origin: Vector

  init(_ near: Near) {
    self.near = near
    path = CompiledPath(near.path)
    origin =
      if case .spherical(let center, _, _) = near.measure { Vector(center.planar) } else {
        Vector(PlanarPoint(x: 0, y: 0))
      }
  }

  /// The distance of the document's nearest location.
  func distance(in document: Document) -> Double? {
    let pair = document.withPacked { packed in
      near.path.text.withBytes { packed[bytes: $0] }.flatMap {
        path.steps.count == 1 && $0.kind == .array ? PlanarPoint(pair: $0, allowingMore: false) : nil
      }
    }
    return pair.flatMap { distance(to: .point($0)) } ?? nearest(in: document)?.distance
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
  private var tie: Double { if case .spherical = near.measure { inWrittenUnit(1e-14) } else { 0 } }

  private func distance(to location: StoredLocation) -> Double? {
    switch (near.measure, location) {
    case (.planar(let center, _, _), .point(let point)):
      let (x, y) = (center.x - point.x, center.y - point.y)
      return (x * x + y * y).squareRoot()
    case (.planar, .shape), (.planar, .flawedShape): return nil
    case (.spherical, .point(let point)):
      guard abs(point.x) <= 180, abs(point.y) <= 90 else { return nil }
      let (a, b) = (origin, Vector(point))
      return inWrittenUnit(atan2(a.cross(b).lengthSquared.squareRoot(), a.dot(b)))
    case (.spherical, .shape(let geometry)), (.spherical, .flawedShape(let geometry)):
      return inWrittenUnit(geometry.figure.distance(to: origin))
    }
  }

  /// The server works in metres, and divides again to report radians.
  private func inWrittenUnit(_ radians: Double) -> Double {
    let earthRadius = Distance.Unit.mongoMeters.perRadian
    return near.spelling == .pair ? radians * earthRadius / earthRadius : radians * earthRadius
  }
}
