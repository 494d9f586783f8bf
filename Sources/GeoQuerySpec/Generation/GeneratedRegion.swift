import GeoQuery

/// The part of the Earth where one data set lies, and generators of shapes there.
struct GeneratedRegion {
  private static let hardPlaces: [(Double, Double)] = [
    (0, 90), (0, -90), (180, 0), (-180, -17), (180, 66), (0, 0), (90, 30), (45, 35), (-71, 42), (180, 89),
  ]

  let random: SeededRandom
  let center: GeneratedPoint
  /// Roughly the radius, in degrees: from a city block to a continent.
  let scale: Double

  init(_ random: SeededRandom) {
    self.random = random
    let (longitude, latitude) =
      random.percent(75)
      ? random.pick(Self.hardPlaces) : (Double(random.int(-179...179)), Double(random.int(-85...85)))
    center = GeneratedPoint(longitude, latitude)
    scale = random.pick([0.002, 0.04, 1, 1, 8, 40])
  }

  var heading: Double { random.double(0...2 * .pi) }

  func anywhere() -> GeneratedPoint {
    center.moved(scale * random.double(0...1).squareRoot(), heading: heading)
  }

  /// A point of a coarse grid, so that many share a meridian, a parallel or a diagonal, or lie on a pole.
  func gridPoint() -> GeneratedPoint {
    let step = scale / 4
    let across = abs(center.latitude) + scale >= 90 ? 22.5 : step
    let longitude = GeneratedPoint.tidy(center.longitude + Double(random.int(-4...4)) * across)
    let latitude = GeneratedPoint.tidy(center.latitude + Double(random.int(-4...4)) * step)
    let wrapped =
      abs(longitude) == 180
      ? random.pick([-180, 180]) : GeneratedPoint.tidy(longitude.remainder(dividingBy: 360))
    return GeneratedPoint(
      wrapped, abs(latitude) <= 90 ? latitude : GeneratedPoint.tidy((latitude > 0 ? 180 : -180) - latitude))
  }

  /// A valid open ring, counter-clockwise, with its vertices between 0.6 and 1 of `radius` from `middle`.
  func ring(around middle: GeneratedPoint, radius: Double, vertices: Int, from start: Double)
    -> [GeneratedPoint]
  {
    (0..<vertices).map { index in
      let turn = (Double(index) + (index == 0 ? 0 : random.double(-0.2...0.2))) / Double(vertices)
      return middle.moved(radius * random.double(0.6...1), heading: start + turn * 2 * .pi)
    }
  }

  /// A valid polygon, wound either way, with up to two holes. `vertex` becomes a corner of it, or of a hole.
  func polygon(size: Double, through vertex: GeneratedPoint? = nil) -> GeneratedShape {
    let radius = scale * size * random.double(0.5...1.2)
    let count = random.percent(4) ? random.int(20...80) : random.int(3...8)
    let holeCount = count < 5 ? 0 : random.pick([0, 1, 1, 2])
    let isOnHole = holeCount == 1 && random.percent(50)
    let middle = vertex?.moved(radius * (isOnHole ? 0.3 : 0.8), heading: heading) ?? anywhere()
    let start = vertex.map(middle.heading) ?? heading
    var rings = [ring(around: middle, radius: radius, vertices: count, from: start)]
    for side in 0..<holeCount {
      let hub = holeCount == 1 ? middle : middle.moved(radius * 0.18, heading: start + Double(side) * .pi)
      rings.append(
        ring(around: hub, radius: radius * 0.33 / Double(holeCount), vertices: random.int(3...5), from: start)
      )
    }
    if let vertex { rings[isOnHole ? 1 : 0][0] = vertex }
    return GeneratedShape(polygon: rings.map { random.percent(50) ? $0 : $0.reversed() })
  }

  func line(size: Double, from start: GeneratedPoint? = nil) -> GeneratedShape {
    var points = [start ?? anywhere()]
    for index in 0..<random.int(1...3) {
      points.append(points[index].moved(scale * size * random.double(0.2...1), heading: heading))
    }
    return GeneratedShape(line: points)
  }
}
