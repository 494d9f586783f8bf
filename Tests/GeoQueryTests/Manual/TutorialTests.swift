import GeoQuery
import Testing

struct TutorialTests {
  @Test func `the tutorial's last step finds the cafe`() throws {
    struct Cafe: Codable {
      var name: String
      var stars: Int
      var place: Coordinate
    }

    let here = try Coordinate(latitude: 42.36, longitude: -71.06)
    let cafes = [Cafe(name: "Mill", stars: 4, place: here), Cafe(name: "Quay", stars: 2, place: here)]
    let area = try Circle(center: here, radius: .kilometers(2))
    let good = try cafes.filter(Query(format: "place = %@ AND stars >= %d", area, 4))

    #expect(good.map(\.name) == ["Mill"])
  }
}
