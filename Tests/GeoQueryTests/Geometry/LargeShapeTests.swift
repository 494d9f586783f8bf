import Foundation
import GeoQuery
import Testing

/// Shapes whose edges are long, close together and aslant, so that their boxes nearly all overlap.
struct LargeShapeTests {
  private static func geometry(_ type: Value, _ coordinates: Value) -> Document {
    ["type": type, "coordinates": coordinates]
  }

  private static func list(_ points: [PlanarPoint]) -> Value { .array(points.map(\.value)) }

  private static func polygon(_ rings: [[PlanarPoint]]) -> Document {
    geometry("Polygon", .array(rings.map { list($0 + $0.prefix(1)) }))
  }

  /// A square spiral, turned by 45°. `shift` moves it outwards by that part of the gap between its arms.
  private static func spiral(shift: Double) -> [PlanarPoint] {
    (0..<600).map { step in
      let (reach, turn) = (1 + (Double(step) + 4 * shift) / 1000, Double(step) * .pi / 2)
      return PlanarPoint(x: reach * cos(turn), y: reach * sin(turn))
    }
  }

  private static func band(from inner: Double, to outer: Double) -> Document {
    polygon([spiral(shift: inner) + spiral(shift: outer).reversed()])
  }

  private static func count(_ stored: Document, _ test: String, _ shape: Document, budget: Budget? = nil)
    throws
    -> Int
  {
    let query = try Query(MongoQuery(filter: ["g": [test: ["$geometry": .document(shape)]]]))
    return try LocalCollection([["g": .document(stored)]]).search(for: query, result: .count, within: budget)
      .total()
  }

  @Test func `spirals meet only where they touch`() throws {
    let line = Self.geometry("LineString", Self.list(Self.spiral(shift: 0)))
    var other = Self.spiral(shift: 0.5)
    #expect(try Self.count(line, "$geoIntersects", Self.geometry("LineString", Self.list(other))) == 0)
    other[7] = Self.spiral(shift: -0.2)[7]
    #expect(try Self.count(line, "$geoIntersects", Self.geometry("LineString", Self.list(other))) == 1)
  }

  @Test func `spiral areas hold and overlap one another exactly`() throws {
    let wide = Self.band(from: 0, to: 0.6)
    #expect(try Self.count(Self.band(from: 0.7, to: 0.9), "$geoIntersects", wide) == 0)
    var inner = Array(Self.spiral(shift: 0.3)[1..<599])
    #expect(try Self.count(Self.geometry("LineString", Self.list(inner)), "$geoWithin", wide) == 1)
    inner[6] = Self.spiral(shift: 0.7)[7]
    #expect(try Self.count(Self.geometry("LineString", Self.list(inner)), "$geoWithin", wide) == 0)
  }

  @Test(arguments: [3, 300, 597])
  func `a spiral ring that crosses itself once is refused`(step: Int) throws {
    var inner = Self.spiral(shift: 0)
    inner[step] = Self.spiral(shift: 0.6)[step]
    let ring = Self.polygon([inner + Self.spiral(shift: 0.5).reversed()])
    #expect(
      #expect(throws: QueryError.self) { try Geometry(geoJSON: ring) }?.message.contains("crosses") == true)
  }

  @Test func `many thin holes are checked against one another`() throws {
    func sliver(_ place: Double, width: Double = 0.5, from low: Double = 1) -> [PlanarPoint] {
      let x = 1 + place / 1000
      return [(x, low), (x + width / 1000, low), (x + 0.2, 1.4)].map { PlanarPoint(x: $0, y: $1) }
    }
    let shell = [(0, 0), (3, 0), (3, 3), (0, 3)].map { PlanarPoint(x: $0, y: $1) }
    let holes = (0..<200).map { sliver(Double($0)) }
    _ = try Geometry(geoJSON: Self.polygon([shell] + holes))
    let speck = [(1.0502, 1.0001), (1.0503, 1.0001), (1.0503, 1.0002)].map { PlanarPoint(x: $0, y: $1) }
    for (extra, fault) in [(sliver(50.7), "crosses"), (speck, "nest"), (sliver(3000), "inside ring 0")] {
      let error = #expect(throws: QueryError.self) {
        try Geometry(geoJSON: Self.polygon([shell] + holes + [extra]))
      }
      #expect(error?.message.contains(fault) == true, "\(fault)")
    }
  }

  @Test func `a check that its budget cuts short is limit, and no verdict`() {
    let error = #expect(throws: QueryError.self) {
      try Budget.$current.withValue(Budget(.zero)) { try Geometry(geoJSON: Self.band(from: 0, to: 0.5)) }
    }
    #expect(error?.code == .limit)
  }

  @Test(arguments: [1e-6, 0.05, 30])
  func `an index places points on and beside a star's edges as a scan does`(size: Double) throws {
    let ring = (0..<24).map { step in
      let (reach, turn) = (size / Double(1 + step % 2), Double(step) * .pi / 12)
      return PlanarPoint(x: 20 + reach * cos(turn), y: 40 + reach * sin(turn))
    }
    var random = SeededGenerator(seed: 2)
    let documents = (0..<1200).map { number -> Document in
      let (a, b) = (ring[number % 24], ring[(number + 1) % 24])
      let (along, spread) = (Double(number / 24 % 5) / 4, size * [0, 1e-7, 1e-5, 1e-3, 0.5][number / 240])
      let flat = PlanarPoint(x: a.x + (b.x - a.x) * along, y: a.y + (b.y - a.y) * along)
      let point = number / 120 % 2 == 0 ? flat : (Vector(a) * (1 - along) + Vector(b) * along).lngLat
      let offsets = (0..<2).map { _ in Double.random(in: -spread...spread, using: &random) }
      return ["g": PlanarPoint(x: point.x + offsets[0], y: point.y + offsets[1]).value]
    }
    for shape in [["$geometry": .document(Self.polygon([ring]))], ["$polygon": Self.list(ring)]] as [Value] {
      let query = try Query(MongoQuery(filter: ["g": ["$geoWithin": shape]]))
      let expected = try LocalCollection(documents).withoutIndexes.ids(query)
      #expect(try LocalCollection(documents).ids(query) == expected)
      #expect((200..<1150).contains(expected.count))
    }
  }

  @Test(arguments: 0..<36) func `a hole inside any one of a grid of holes is found`(place: Int) throws {
    func square(_ index: Int, from low: Double, to high: Double) -> [PlanarPoint] {
      let corners = [(low, low), (high, low), (high, high), (low, high)]
      return (0..<4).map { corners[($0 + index) % 4] }.map {
        PlanarPoint(x: Double(index % 6) + $0, y: Double(index / 6) + $1)
      }
    }
    let rings = [square(0, from: 0, to: 6)] + (0..<36).map { square($0, from: 0.1, to: 0.9) }
    _ = try Geometry(geoJSON: Self.polygon(rings))
    let error = #expect(throws: QueryError.self) {
      try Geometry(geoJSON: Self.polygon(rings + [square(place, from: 0.4, to: 0.6)]))
    }
    #expect(error?.message.contains("rings \(place + 1) and 37") == true)
  }
}
