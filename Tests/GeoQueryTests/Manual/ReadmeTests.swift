import GeoQuery
import Testing

struct ReadmeTests {
  @Test func `the README's example translates and evaluates a query`() throws {
    let documents: [Document] = [
      ["_id": 1, "stars": 4, "_geoloc": [-71.13, 42.32]],
      ["_id": 2, "stars": 3, "_geoloc": [-71.13, 42.32]],
      ["_id": 3, "stars": 5, "_geoloc": [2.35, 48.85]],
    ]

    let here = try Coordinate(latitude: 42.3133, longitude: -71.1271)
    let area = try Circle(center: here, radius: .kilometers(7))
    let query = Query(format: "_geoloc = %@ AND stars >= %d", area, 4)

    let json = try MongoQuery(query).json  // for a server
    let found = try LocalCollection(documents).find(query)  // or answered here

    #expect(json.hasSuffix(#"[[-71.1271,42.3133],0.001098728614032334]}},"stars":{"$gte":4}}}"#))
    #expect(found == [documents[0]])
  }
}
