import Foundation
import GeoQuery
import Testing

@Suite struct StandingQueryTests {
  private static let runaway: Value = ["$regex": #"^(.*)*(.*)*\d$"#]

  private func watching(_ filters: KeyValuePairs<String, Document>) throws -> StandingQueries<String> {
    var standing = StandingQueries<String>()
    for (key, filter) in filters { try standing.watch(Query(MongoQuery(filter: filter)), as: key) }
    return standing
  }

  private func circle(_ x: Double, _ y: Double, radians: Double) -> Value {
    ["$geoWithin": ["$centerSphere": [[.double(x), .double(y)], .double(radians)]]]
  }

  @Test func `the manual's example gives what it says`() throws {
    let area = try Circle(center: Coordinate(latitude: 42.3133, longitude: -71.1271), radius: .kilometers(7))

    var alerts = StandingQueries<String>()
    try alerts.watch(Query(KinveyQuery(format: "_geoloc = %@ AND stars >= 4", area)), as: "good and near")
    try alerts.watch(
      Query(MongoQuery(filter: ["open": true])), as: "open", policy: Policy(require: ["tenant": "acme"]))

    let change = try alerts.change(
      from: ["_id": 7, "tenant": "acme", "open": true, "stars": 3, "_geoloc": [-71.12, 42.31]],
      to: ["_id": 7, "tenant": "acme", "open": false, "stars": 4, "_geoloc": [-71.12, 42.31]])
    #expect(change.enter == ["good and near"] && change.update == [] && change.leave == ["open"])
  }

  @Test func `a key is replaced, and stays as it was if the new query is refused`() throws {
    var standing = try watching(["a": ["n": 1], "b": ["n": 1]])
    let copy = standing
    try standing.watch(Query(Field("n") == 2), as: "a")
    #expect(throws: QueryError.self) { try standing.watch(Query().limit(1), as: "a") }
    #expect([standing.unwatch("b"), standing.unwatch("b")] == [true, false])

    let change = try standing.change(from: ["_id": 1, "n": 1], to: ["_id": 1, "n": 2])
    #expect((standing.count, change.enter, change.leave) == (1, ["a"], []))
    #expect(try copy.change(from: ["_id": 1, "n": 1], to: nil).leave.sorted() == ["a", "b"])
  }

  @Test func `paging is refused, but a policy's own limit is no paging`() throws {
    var standing = StandingQueries<Int>()
    for query in [try Query().limit(5), try Query().skip(1)] {
      #expect(#expect(throws: QueryError.self) { try standing.watch(query, as: 0) }?.code == .unsupported)
    }
    let policy = try Policy(fields: ["n"], maxLimit: 10, require: ["tenant": "acme"])
    try standing.watch(Query().restricted(by: policy), as: 1)
    let hidden = Query(Field("secret") == 1)
    #expect(
      #expect(throws: QueryError.self) { try standing.watch(hidden, as: 2, policy: policy) }?.code
        == .forbidden)
    #expect(
      try standing.change(from: ["_id": 1, "tenant": "other"], to: ["_id": 1, "tenant": "acme"]).enter == [1])
  }

  @Test func `a runaway pattern fails its query alone, and not on a document that a policy hides`() throws {
    var standing = try watching(["bad": ["note": Self.runaway], "good": ["note": ["$exists": true]]])
    try standing.watch(
      Query(MongoQuery(filter: ["note": Self.runaway])), as: "blind",
      policy: Policy(require: ["n": ["$gt": 1]]))
    let change = try standing.change(
      from: nil, to: ["_id": 1, "note": "A long note, on which the pattern tries every split of the words"])
    #expect(change.enter == ["good"])
    #expect(change.failures.mapValues(\.code) == ["bad": .limit])
  }

  @Test func `a relative time is counted from the change`() async throws {
    let parse = try Query(ParseQuery(where: ["due": ["$lte": ["$relativeTime": "now"]]]))
    var standing = try watching(["mongo": ["$expr": ["$lte": ["$due", "$$NOW"]]]])
    try standing.watch(parse, as: "parse")
    try standing.watch(Query(parse.filter || Field("n") == 1), as: "rebuilt")
    try await Task.sleep(for: .milliseconds(5))
    let change = try standing.change(
      from: ["_id": 1, "due": Value(Date() + 3600)], to: ["_id": 1, "due": Value(Date() - 0.001)])
    #expect(change.enter.sorted() == ["mongo", "parse", "rebuilt"])
  }

  @Test(
    arguments: [
      ["lat": 42.3, "lng": -71.1], ["position": [-71.1, 42.3]], ["_geoloc": ["lat": 42.3, "lng": -71.1]],
      ["_id": 1, "lat": 42.3, "lng": -71.1], ["name": "nowhere"],
    ] as [Document])
  func `a document's location is found as a find would find it`(document: Document) throws {
    let filter: Document = ["_geoloc": circle(-71.1, 42.3, radians: 0.001)]
    let count = try LocalCollection([document]).count(Query(MongoQuery(filter: filter)))
    #expect(try watching(["a": filter]).change(from: nil, to: document).enter.count == count)
  }

  @Test(
    arguments: [["lat": 95, "lng": 0, "a": 1], ["lat": 0, "lng": 0, "location": [-30, 40], "a": 1]]
      as [Document])
  func `a location in doubt fails only the queries that need it`(document: Document) throws {
    let standing = try watching(["plain": ["a": 1], "geo": ["_geoloc": circle(-30, 40, radians: 0.01)]])
    let change = try standing.change(from: nil, to: document)
    #expect(change.enter == ["plain"] && change.failures.mapValues(\.code) == ["geo": .invalidData])
  }

  @Test func `shapes of every size are found, across the antimeridian and by a stored outline`() throws {
    let standing = try watching([
      "dot": ["at": circle(180, 0, radians: 0)], "fiji": ["at": circle(179.99, 0, radians: 0.001)],
      "world": ["at": circle(0, 0, radians: 4)], "far": ["at": circle(0, 0, radians: 0.1)],
      "either": ["$or": [["at": circle(10, 10, radians: 0.01)], ["at": circle(-179.99, 0, radians: 0.001)]]],
      "plane": ["at": ["$geoWithin": ["$box": [[-1e300, -1], [1e300, 1]]]]],
      "near": ["at": ["$near": [-179.9, 0], "$maxDistance": 0.2]],
      "pin": ["at": ["$geoIntersects": ["$geometry": ["type": "Point", "coordinates": [30, 30]]]]],
    ])
    let outline: Value = [
      "type": "Polygon", "coordinates": [[[0, 20], [60, 20], [60, 50], [0, 50], [0, 20]]],
    ]
    let change = try standing.change(from: ["_id": 1, "at": [-180, 0]], to: ["_id": 1, "at": outline])
    #expect(change.leave.sorted() == ["dot", "either", "fiji", "near", "plane"])
    #expect((change.update, change.enter) == (["world"], ["pin"]))
  }
}
