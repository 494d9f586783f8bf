import Foundation
import GeoQuery
import GeoQueryFiles
import Testing

/// The examples of `docs/swift.md` that use a file.
struct AppManualTests {
  struct Venue: Codable, Identifiable {
    var id: Int
    var name: String
    var stars: Int
    var place: Coordinate

    enum CodingKeys: String, CodingKey {
      case id = "_id"
      case place = "_geoloc"
      case name, stars
    }
  }

  @Test func `a store of models is opened, searched, edited, saved and paged`() throws {
    let path = NSTemporaryDirectory() + UUID().uuidString + ".jsonl"
    try """
    {"_id": 1, "name": "Mill", "stars": 4, "_geoloc": [-71.13, 42.32]}
    {"_id": 2, "name": "Quay", "stars": 5, "_geoloc": [-71.06, 42.33]}
    {"_id": 3, "name": "Salem", "stars": 4, "_geoloc": {"lat": 42.52, "lng": -70.9}}
    """.write(toFile: path, atomically: false, encoding: .utf8)
    defer { try? FileManager.default.removeItem(atPath: path) }
    let here = try Coordinate(latitude: 42.3133, longitude: -71.1271)
    var rows: [String] = []

    var venues = try ModelCollection<Venue>(contentsOf: path)
    let good = try Query(Field(Venue.CodingKeys.stars) >= 4).near(here, on: Venue.CodingKeys.place)
    for match in try venues.matches(good.limit(20)) {
      rows.append("\(match.model.name): \(match.distance?.kilometers.rounded() ?? 0) km")
    }

    try venues.insert(Venue(id: 7, name: "Dunes", stars: 2, place: here))
    try venues.update(Venue(id: 7, name: "Dunes", stars: 5, place: here))
    try venues.remove(id: 1)
    let dunes = try venues.find(id: 7)
    try venues.save(to: path)

    #expect(rows == ["Mill: 1.0 km", "Quay: 6.0 km", "Salem: 30.0 km"])
    #expect(dunes?.stars == 5)
    #expect(try ModelCollection<Venue>(contentsOf: path).models.map(\.id) == [2, 3, 7])

    let first = try venues.page(good.limit(2))
    let second = try venues.page(good.limit(2), after: first.next)
    let names = (first.matches + second.matches).map(\.model.name)

    let closest = try venues.lazyMatches(good).prefix(1).map { try $0.get().model }
    let ring = try Query().near(here, on: Venue.CodingKeys.place, from: .kilometers(1), within: .miles(9))

    #expect([first, second].map { $0.matches.map(\.model.id) } == [[7, 2], [3]])
    #expect(second.next == nil && names.count == 3 && names[0] == "Dunes")
    #expect(closest.map(\.id) == [7])
    #expect(try venues.find(ring).map(\.id) == [2])
  }
}
