import GeoQuery
import Testing

/// The examples of `docs/swift.md`, in the page's order.
struct SwiftManualTests {
  struct Venue: Codable {
    var name: String
    var stars: Int
  }

  @Test func `each shape can be made`() throws {
    let here = try Coordinate(latitude: 42.3133, longitude: -71.1271)
    let circle = try Circle(center: here, radius: .miles(5))
    let corners = try [(42.2, -71.2), (42.4, -71.2), (42.3, -71.0)].map(Coordinate.init(latitude:longitude:))
    let triangle = try FlatPolygon(corners)
    let zone = try Geometry(geoJSON: ["type": "Polygon", "coordinates": [Value(corners + [corners[0]])]])
    let viewport = Field("_geoloc").within(southwest: corners[0], northeast: here)

    #expect(circle.contains(here) && triangle.contains(here) && zone.contains(here))
    #expect(try LocalCollection([["_geoloc": Value(here)]]).count(viewport) == 1)
  }

  @Test func `results and errors can be read`() throws {
    let places = LocalCollection([
      ["name": "Mill", "stars": 4, "tags": ["cafe"], "_geoloc": [-71.13, 42.32]]
    ])
    var lines: [String] = []

    for place in try places.find(Field("stars") >= 4) {
      let name = place["name"]?.stringValue ?? "unnamed"
      let tags = place["tags"]?.arrayValue?.compactMap(\.stringValue) ?? []
      let point = try place["_geoloc"]?.decode(as: Coordinate.self)
      lines.append("\(name) \(tags) at \(point?.latitude ?? 0)")
    }

    do {
      _ = try places.find(Query(format: "stars >="))
    } catch {
      lines.append(error.code == .syntax ? error.message : "\(error)")
    }
    #expect(lines == [#"Mill ["cafe"] at 42.32"#, "expected a value after '>='"])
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
