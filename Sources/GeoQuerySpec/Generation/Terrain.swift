import GeoQuery

/// The locations that one data set stores, and query shapes that come close to them without ambiguity.
///
/// MongoDB may go either way on a point within 14 mm of an outline, on shapes that only touch, and on a point
/// exactly at a near bound. So a shape passes exactly through a stored point, or keeps clear of it.
struct Terrain {
  /// 2 cm, in radians.
  private static let clearance = 0.02 / 6_371_000
  /// A micrometre: on the outline, but for rounding.
  private static let exact = 1e-6 / 6_371_000

  let region: GeneratedRegion
  let spots: [GeneratedPoint]
  let polygons: [GeneratedShape]
  let lines: [GeneratedShape]
  private let edges: [(GeneratedPoint, GeneratedPoint)]

  private var random: SeededRandom { region.random }

  init(_ random: SeededRandom) {
    let region = GeneratedRegion(random)
    self.region = region
    let far = region.center.moved(random.double(90...179), heading: region.heading)
    spots = random.some(8...10, region.gridPoint) + random.some(8...10, region.anywhere) + [far]
    polygons = random.some(4...4) { region.polygon(size: random.pick([0.1, 0.3, 0.9])) }
    lines = random.some(4...4) { region.line(size: random.pick([0.1, 0.6])) }
    edges = (polygons + lines).flatMap(\.edges)
  }

  func spot() -> GeneratedPoint { random.pick(spots) }

  /// Where a circle or a near query starts.
  func origin() -> GeneratedPoint {
    random.percent(50) ? region.anywhere() : random.percent(50) ? spot() : region.gridPoint()
  }

  /// An angle that mostly ends at a stored point or line, or just before or after it.
  func radius(from center: GeneratedPoint, mayTouch: Bool) -> Double {
    until {
      let edge = random.pick(edges)
      let reach =
        random.percent(80)
        ? center.angle(to: spot())
        : random.pick([center.angle(to: edge.0), center.angle(toArc: edge.0, edge.1)])
      return switch random.below(20) {
      case 0: random.pick([0, 1.5, 2, 3, 3.2, 7])
      case 1...4: reach
      case 5...8: abs(reach + random.pick([-2, 2]) * Self.clearance)
      case 9...14: reach * random.pick([0.9999, 1.0001])
      default: region.scale * GeneratedPoint.degree * random.double(0.1...1.5)
      }
    } isFit: { radius in
      spots.allSatisfy { isSettled(abs(center.angle(to: $0) - radius), at: $0, mayTouch: mayTouch) }
        && edges.allSatisfy { a, b in
          abs(center.angle(toArc: a, b) - radius) > Self.clearance
            && abs(center.angle(to: a) - radius) > Self.clearance
            && abs(center.angle(to: b) - radius) > Self.clearance
        } && (mayTouch || radius > 0)
    }
  }

  /// Flat degrees that end just before or after a stored point.
  func flatBound(from center: GeneratedPoint) -> Double {
    until {
      (center.flatDistance(to: spot()) + 1e-5) * random.pick([0.99, 0.9999, 1.0001, 1.3])
    } isFit: { bound in
      spots.allSatisfy { abs(center.flatDistance(to: $0) - bound) > 1e-7 }
    }
  }

  /// A point to look for: a stored one, a vertex, or any.
  func probe() -> GeneratedPoint {
    until {
      random.percent(30) ? region.anywhere() : random.percent(70) ? spot() : random.pick(edges).0
    } isFit: {
      isClear(GeneratedShape(point: $0))
    }
  }

  /// A polygon, several, or a collection that holds some.
  func area() -> GeneratedShape {
    switch random.below(10) {
    case 0: GeneratedShape(several: random.some(1...3, polygon))
    case 1: GeneratedShape(collecting: random.some(1...2, polygon) + random.some(0...1, anyPart))
    default: polygon()
    }
  }

  func anyFigure() -> GeneratedShape {
    switch random.below(10) {
    case 0: GeneratedShape(several: random.some(1...4) { GeneratedShape(point: probe()) })
    case 1: GeneratedShape(several: random.some(1...3, line))
    case 2: GeneratedShape(collecting: random.some(1...3, anyPart))
    case 3, 4: area()
    default: anyPart()
    }
  }

  func polygon() -> GeneratedShape {
    until {
      random.percent(15)
        ? rectangle()
        : region.polygon(size: random.pick([0.5, 1, 1.4]), through: random.percent(40) ? spot() : nil)
    } isFit: {
      isClear($0)
    }
  }

  private func anyPart() -> GeneratedShape {
    random.percent(35) ? GeneratedShape(point: probe()) : random.percent(50) ? line() : polygon()
  }

  private func line() -> GeneratedShape {
    until {
      region.line(size: 1, from: random.percent(40) ? spot() : nil)
    } isFit: {
      isClear($0)
    }
  }

  /// Its sides run through stored points, while its top and bottom bow away from them.
  private func rectangle() -> GeneratedShape {
    let (a, b) = (region.gridPoint(), region.gridPoint())
    let width = abs((a.longitude - b.longitude).remainder(dividingBy: 360))
    guard width > 0, width < 170, a.latitude != b.latitude, abs(a.latitude) < 90, abs(b.latitude) < 90 else {
      return region.polygon(size: 1)
    }
    return GeneratedShape(polygon: [
      [a, GeneratedPoint(b.longitude, a.latitude), b, GeneratedPoint(a.longitude, b.latitude)]
    ])
  }

  private func isClear(_ figure: GeneratedShape) -> Bool {
    let pointsAreClear = figure.points.allSatisfy { point in
      spots.allSatisfy { isSettled(point.angle(to: $0), at: point, mayTouch: true) }
        && edges.allSatisfy { isSettled(point.angle(toArc: $0, $1), at: point, mayTouch: true) }
    }
    return pointsAreClear
      && figure.edges.allSatisfy { a, b in
        spots.allSatisfy { isSettled($0.angle(toArc: a, b), at: $0, mayTouch: true) }
          && edges.allSatisfy { c, d in
            min(a.angle(toArc: c, d), b.angle(toArc: c, d), c.angle(toArc: a, b), d.angle(toArc: a, b))
              > Self.clearance
          }
      }
  }

  private func isSettled(_ gap: Double, at point: GeneratedPoint, mayTouch: Bool) -> Bool {
    gap > Self.clearance || (mayTouch && gap < Self.exact && !point.isOnSeam)
  }

  private func until<Item>(_ make: () -> Item, isFit: (Item) -> Bool) -> Item {
    while true {
      if case let item = make(), isFit(item) { return item }
    }
  }
}
