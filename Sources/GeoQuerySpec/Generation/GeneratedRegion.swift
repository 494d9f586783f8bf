import GeoQuery

/// The part of the Earth where one data set lies, and the makings of shapes there.
struct GeneratedRegion {
  private static let hardPlaces: [(Double, Double)] = [
    (0, 90), (0, -90), (180, 0), (-180, -17), (180, 66), (0, 0), (90, 30), (45, 35), (-71, 42), (180, 89),
  ]

  let dice: Dice
  let center: GeneratedPoint
  /// Roughly the radius, in degrees: from a city block to a continent.
  let scale: Double

  init(_ dice: Dice) {
    self.dice = dice
    let (longitude, latitude) =
      dice.percent(75)
      ? dice.pick(Self.hardPlaces) : (Double(dice.int(-179...179)), Double(dice.int(-85...85)))
    center = GeneratedPoint(longitude, latitude)
    scale = dice.pick([0.002, 0.04, 1, 1, 8, 40])
  }

  var heading: Double { dice.double(0...2 * .pi) }

  func anywhere() -> GeneratedPoint {
    center.moved(scale * dice.double(0...1).squareRoot(), heading: heading)
  }

  /// A point of a coarse grid, so that many share a meridian, a parallel or a diagonal, or lie on a pole.
  func gridPoint() -> GeneratedPoint {
    let step = scale / 4
    let across = abs(center.latitude) + scale >= 90 ? 22.5 : step
    let longitude = GeneratedPoint.tidy(center.longitude + Double(dice.int(-4...4)) * across)
    let latitude = GeneratedPoint.tidy(center.latitude + Double(dice.int(-4...4)) * step)
    let wrapped =
      abs(longitude) == 180
      ? dice.pick([-180, 180]) : GeneratedPoint.tidy(longitude.remainder(dividingBy: 360))
    return GeneratedPoint(
      wrapped, abs(latitude) <= 90 ? latitude : GeneratedPoint.tidy((latitude > 0 ? 180 : -180) - latitude))
  }

  /// A valid open ring, counter-clockwise, with its vertices between 0.6 and 1 of `radius` from `middle`.
  func ring(around middle: GeneratedPoint, radius: Double, vertices: Int, from start: Double)
    -> [GeneratedPoint]
  {
    (0..<vertices).map { index in
      let turn = (Double(index) + (index == 0 ? 0 : dice.double(-0.2...0.2))) / Double(vertices)
      return middle.moved(radius * dice.double(0.6...1), heading: start + turn * 2 * .pi)
    }
  }

  /// A valid polygon, wound either way, with up to two holes. `vertex` becomes a corner of it, or of a hole.
  func polygon(size: Double, through vertex: GeneratedPoint? = nil) -> GeneratedShape {
    let radius = scale * size * dice.double(0.5...1.2)
    let count = dice.percent(4) ? dice.int(20...80) : dice.int(3...8)
    let holeCount = count < 5 ? 0 : dice.pick([0, 1, 1, 2])
    let isOnHole = holeCount == 1 && dice.percent(50)
    let middle = vertex?.moved(radius * (isOnHole ? 0.3 : 0.8), heading: heading) ?? anywhere()
    let start = vertex.map(middle.heading) ?? heading
    var rings = [ring(around: middle, radius: radius, vertices: count, from: start)]
    for side in 0..<holeCount {
      let hub = holeCount == 1 ? middle : middle.moved(radius * 0.18, heading: start + Double(side) * .pi)
      rings.append(
        ring(around: hub, radius: radius * 0.33 / Double(holeCount), vertices: dice.int(3...5), from: start))
    }
    if let vertex { rings[isOnHole ? 1 : 0][0] = vertex }
    return GeneratedShape(polygon: rings.map { dice.percent(50) ? $0 : $0.reversed() })
  }

  func line(size: Double, from start: GeneratedPoint? = nil) -> GeneratedShape {
    var points = [start ?? anywhere()]
    for index in 0..<dice.int(1...3) {
      points.append(points[index].moved(scale * size * dice.double(0.2...1), heading: heading))
    }
    return GeneratedShape(line: points)
  }
}
