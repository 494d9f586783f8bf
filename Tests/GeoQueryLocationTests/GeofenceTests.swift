import GeoQuery
import GeoQueryLocation
import Testing

@Suite(.timeLimit(.minutes(30)))
struct GeofenceTests {
  @Test func `positions give exits and then entries, each once`() throws {
    var fences = Geofences<String>()
    func move(to location: Location) throws -> [String] {
      try fences.move(to: location).map { "\($0.direction) \($0.key)" }
    }
    try fences.add(Circle(center: boston.coordinate, radius: .meters(200)), as: "home")
    let corners = try [(48.0, 2.0), (49, 2), (49, 3), (48, 3)].map {
      try Coordinate(latitude: $0, longitude: $1)
    }
    try fences.add(FlatPolygon(corners), as: "france")

    #expect(try move(to: boston) == ["entry home"])
    #expect(try move(to: boston) == [])
    #expect(try move(to: paris) == ["exit home", "entry france"])
    try fences.add(Circle(center: paris.coordinate, radius: .meters(1)), as: "cafe")
    fences.remove("france")
    #expect(try move(to: paris) == ["entry cafe"])
    #expect((fences.inside, fences.count) == (["cafe"], 2))
  }

  @Test func `the manual's loop greets on entry and ends on exit`() async throws {
    let manager = FakeLocationManager(location: boston)
    let (retriever, home) = (LocationRetriever(manager: manager), boston.coordinate)
    var greeted: [String] = []
    func greet(_ key: String) {
      greeted.append(key)
      manager.send(locations: [boston, paris])
    }

    var fences = Geofences<String>()
    try fences.add(Circle(center: home, radius: .meters(200)), as: "home")
    for try await crossing in fences.crossings(of: retriever.updates) {
      if crossing.direction == .exit { break }
      greet(crossing.key)
    }

    #expect(greeted == ["home"])
  }
}
