import GeoQuery
import Testing

/// The examples of `docs/swift.md`, in the page's order.
struct SwiftManualTests {
  struct Venue: Codable {
    var name: String
    var stars: Int
  }

  @Test func `Parse's builder leaves its receiver as it was`() throws {
    var request = ParseQuery()
    request = request.whereKey("stars", greaterThan: 3)

    _ = request.whereKey("name", equalTo: "Mill")
    #expect(try MongoQuery(Query(request)).filter == ["stars": ["$gt": 3]])
  }

  @Test func `the examples give what the page says`() async throws {
    let here = try Coordinate(latitude: 42.3133, longitude: -71.1271)
    let area = try Circle(center: here, radius: .kilometers(7))

    let kinvey = try Query(KinveyQuery(format: "_geoloc = %@ AND stars >= %d", area, 4))
    let parse = try Query(ParseQuery().whereKey("location", nearGeoPoint: here, withinMiles: 10).limit(10))
    let typed = Query(Field("_geoloc").within(area) && Field("stars") >= 4)
    #expect(try MongoQuery(kinvey) == MongoQuery(typed))
    #expect(try MongoQuery(parse).limit == 10)

    let open = Field("tags").isIn(["cafe", "bar"]) && !(Field("closed") == true)
    let nearest = try Query(open).near(here, on: "_geoloc", within: .miles(5)).limit(2).fields(["name"])
    let best = try Query(open).sorted(by: "-stars,name").skip(1)

    let json = try MongoQuery(typed).json
    let predicate = try KinveyQuery(typed).format
    let request = try typed.renaming(["_geoloc": "location"]).url(in: .parse)
    #expect(json.hasPrefix(#"{"filter":{"_geoloc":{"$geoWithin":{"$centerSphere":[[-71.1271,42.3133],"#))
    #expect(predicate == "_geoloc == %@ AND stars >= %@")
    #expect(request.hasPrefix("where=%7B%22location%22"))

    var places = LocalCollection([
      ["_id": 1, "name": "Mill", "stars": 4, "tags": ["cafe"], "_geoloc": [-71.13, 42.32]],
      try Document(
        json: #"{"_id": 2, "name": "Quay", "stars": 5, "tags": ["bar"], "_geoloc": [-71.06, 42.33]}"#),
    ])
    let found = try places.find(typed)
    let total = try places.count(typed)
    let meters = try places.matches(nearest).map { $0.distance?.meters }
    #expect(found.map { $0["name"] } == ["Mill", "Quay"])
    #expect(total == 2)
    #expect(meters.map { $0?.rounded() } == [782, 5821])
    #expect(try places.find(best).map { $0["name"] } == ["Mill"])

    try places.insert(["_id": 3, "name": "Dunes", "stars": 2, "_geoloc": [-71.12, 42.31]])
    try places.update(["_id": 3, "name": "Dunes", "stars": 5, "_geoloc": [-71.12, 42.31]])
    places.remove(id: 1)

    let live = try PreparedQuery(typed)
    let isShown = try live.matches(["stars": 5, "_geoloc": [-71.12, 42.31]])
    #expect(isShown)

    let decoded = try places.find(typed, as: Venue.self)
    let measured = try await places.async.matches(typed.near(here, on: "_geoloc"), as: Venue.self)
    let many = try await places.async.timeLimit(.seconds(60)).count(typed)
    #expect(decoded.map(\.name) == ["Quay", "Dunes"])
    #expect(measured.map(\.model.name) == ["Dunes", "Quay"])
    #expect(many == 2)

    let typo = Query(Field("stras") >= 4)
    let warnings = typo.warnings + places.warnings(for: typo)
    let report = Explanation(of: nearest, in: places, named: "places").description
    #expect(warnings.map(\.code) == [.unknownField])
    #expect(report.contains(#"db.places.createIndex({"_geoloc": "2dsphere"})"#))
  }
}
