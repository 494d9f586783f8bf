import Foundation
import GeoQuery
import Testing

/// Code that was written for the SDKs keeps its meaning.
struct PortingTests {
  private let places = LocalCollection([
    ["_id": "a", "stars": 4, "location": [-30, 40], "_geoloc": [-30, 40]],
    ["_id": "b", "stars": 2, "location": [-30.01, 40], "_geoloc": [-30.01, 40]],
    ["_id": "c", "stars": 5, "location": [0.5, 0.5], "_geoloc": [0.5, 0.5]],
  ])

  private func ids(_ query: Query) throws -> [String] {
    try places.find(query).compactMap { $0["_id"]?.stringValue }
  }

  @Test func `a program in the manner of Parse's GeoPoint guide runs`() throws {
    let point = try ParseGeoPoint(latitude: 40, longitude: -30)
    var object = Document()
    object["location"] = point

    var query = ParseQuery(className: "Place")
    query.whereKey("location", nearGeoPoint: point)
    query.limit = 10
    let found = try LocalCollection([object]).find(Query(query))
    #expect(try found.map { try $0["location"]?.decode(as: ParseGeoPoint.self) } == [point])
    #expect(try ids(Query(query)) == ["a", "b"])

    let corners = [[0, 0], [0, 1], [1, 1], [1, 0]]
    let square = try ParsePolygon(coordinates: corners)
    let middle = try ParseGeoPoint(latitude: 0.5, longitude: 0.5)
    #expect(square.contains(middle) && !square.contains(point))
    #expect(
      try ParsePolygon(coordinates: square.points)
        == ParsePolygon(coordinates: [[0, 0], [0, 1.0], [1, 1], [1, 0]]))

    var inside = ParseQuery(className: "Place")
    inside.whereKey("location", withinPolygon: square.points)
    var boxed = ParseQuery(className: "Place")
    boxed.whereKey("location", withinGeoBoxFromSouthwest: square.points[0], toNortheast: square.points[2])
    #expect(try ids(Query(inside)) == ["c"] && ids(Query(boxed)) == ["c"])

    object["bounds"] = square
    var holding = ParseQuery(className: "Place")
    holding.whereKey("bounds", polygonContains: middle)
    #expect(try LocalCollection([object]).count(Query(holding)) == 1)
  }

  @Test func `a program in the manner of Kinvey's location guide runs`() throws {
    let circle = try Circle(center: ParseGeoPoint(latitude: 40, longitude: -30), radius: .meters(500))
    let query = Query(format: "_geoloc = %@", circle)
    #expect(try ids(query) == ["a"])
    #expect(
      try ids(Query(format: "_geoloc = %@", ParsePolygon(coordinates: [[0, 0], [0, 2], [2, 0]]))) == ["c"])
    #expect(throws: QueryError.self) { try ids(Query(format: "_geoloc = %@")) }
  }

  @Test func `Parse's builder works as a statement and as a chain`() throws {
    var statements = ParseQuery()
    statements.whereKey("stars", greaterThan: 3)
    statements.order(byDescending: "stars")
    statements.limit(1)
    let chain = ParseQuery().whereKey("stars", greaterThan: 3).order(byDescending: "stars").limit(1)
    #expect(statements == chain)
    #expect(try ids(Query(statements.skip(1))) == ["a"])
    #expect(try ids(Query(statements)) == ["c"])
  }

  @Test(arguments: [
    (ParseQuery().limit(1), "limit"), (ParseQuery().skip(1), "skip"),
    (ParseQuery().order(byAscending: "a"), "order"),
    (ParseQuery().selectKeys(["a"]), "keys"), (ParseQuery(className: "Other"), "className"),
  ])
  func `a part of an OR cannot lose what it asked for`(part: ParseQuery, name: String) throws {
    let error = try #require(throws: QueryError.self) {
      try Query(ParseQuery.or([ParseQuery(className: "Place"), part]))
    }
    #expect(error.code == .invalidQuery && error.message.hasSuffix("its own \(name)"))
  }

  @Test func `near refuses points that were stored in REST form`() throws {
    let point = try ParseGeoPoint(latitude: 40, longitude: -30)
    let error = try #require(throws: QueryError.self) {
      try LocalCollection([["location": point.parseValue]]).find(Query().near(point, on: "location"))
    }
    #expect(error.code == .invalidData)
  }

  @Test func `a field equals an area that it lies in`() throws {
    let circle = try Circle(center: Coordinate(latitude: 40, longitude: -30), radius: .meters(500))
    let triangle = try FlatPolygon(ParsePolygon(coordinates: [[0, 0], [0, 2], [2, 0]]).points)
    let at = Field("_geoloc")
    #expect((at == circle) == at.within(circle) && (at == Optional(triangle)) == at.within(triangle))
    #expect(try ids(Query(at != circle)) == ["b", "c"])
    #expect(try ids(Query(at.isIn([circle]))) == ["a"])
    for filter in [at < circle, at.containsAll([triangle])] {
      #expect(#expect(throws: QueryError.self) { try places.find(filter) }?.code == .argument)
    }
  }

  @Test func `a distance reads back as it was written`() throws {
    let near: Value = ["$geometry": ["type": "Point", "coordinates": [0, 0]], "$maxDistance": 1000]
    let query = try Query(MongoQuery(filter: ["at": ["$near": near]]))
    guard case .spherical(_, _, let bound?) = query.near?.measure else {
      throw QueryError(.argument, "no bound")
    }
    #expect(bound.meters == 1000 && bound.kilometers == 1 && "\(bound)" == "1000 m")
    #expect(try JSONDecoder().decode(Distance.self, from: JSONEncoder().encode(bound)).meters == 1000)

    // MongoDB reports 890.55 m for this point.
    let distance = try #require(LocalCollection([["at": [0.008, 0]]]).matches(query).first?.distance)
    #expect(abs(distance.meters - 890.55) < 0.005)
    #expect(try Query(KinveyQuery(query)).near?.measure == query.near?.measure)
  }

  @Test func `a filter prints, compares and searches`() async throws {
    let good = Field("stars") >= 4
    #expect("\(good)" == "stars >= 4")
    #expect(Set([good, Field("stars") >= 4, Field("stars") > 4]).count == 2)
    #expect(try places.find(good).count == 2 && places.count(good) == 2)
    #expect(try await places.async.count(good) == 2)
    #expect(try [["stars": 4], ["stars": 1]].filter(good) == [["stars": 4]])
  }

  // MARK: Operands

  private enum Kind: String, QueryOperand { case cafe }

  private func expectEveryDialect(
    takes operand: some QueryOperand, as stored: Value, at place: SourceLocation = #_sourceLocation
  ) throws {
    var document: Document = ["_id": 1]
    document["a"] = operand
    #expect(document["a"] == stored, sourceLocation: place)
    let collection = LocalCollection([document, ["_id": 2, "a": "other"]])
    let queries = [
      Query(format: "a == %@", operand), try Query(ParseQuery().whereKey("a", equalTo: operand)),
      Query(Field("a") == operand),
    ]
    for query in queries { #expect(try collection.find(query) == [document], sourceLocation: place) }
  }

  @Test func `an operand means the same in every dialect`() throws {
    let id = try #require(UUID(uuidString: "0f8fad5b-d9cb-469f-a165-70867728950e"))
    try expectEveryDialect(takes: id, as: "0F8FAD5B-D9CB-469F-A165-70867728950E")
    try expectEveryDialect(takes: Float(0.1), as: 0.1)
    try expectEveryDialect(takes: UInt8(7), as: 7)
    try expectEveryDialect(takes: Kind.cafe, as: "cafe")
    try expectEveryDialect(takes: Data([1]), as: .binary([1]))
    try expectEveryDialect(takes: Coordinate(latitude: 1.5, longitude: 2.5), as: [2.5, 1.5])

    let stars: Set = [5, 4]
    #expect(KinveyQuery(format: "stars IN %@", stars).arguments == [[4, 5]])
    let queries = [
      Query(format: "stars IN %@", stars), try Query(ParseQuery().whereKey("stars", containedIn: stars)),
      Query(Field("stars").isIn(stars)),
    ]
    for query in queries { #expect(try ids(query) == ["a", "c"]) }
  }

  #if FullFoundation
    @Test func `Foundation's own types are operands`() throws {
      try expectEveryDialect(takes: NSNumber(value: 1), as: 1)
      try expectEveryDialect(takes: NSNumber(value: true), as: true)
      try expectEveryDialect(takes: NSNumber(value: Float(0.1)), as: 0.1)
      try expectEveryDialect(takes: NSNumber(value: 2.0), as: 2.0)
      try expectEveryDialect(takes: CGFloat(2.5), as: 2.5)
      try expectEveryDialect(takes: NSString(string: "x"), as: "x")
    }
  #endif
}
