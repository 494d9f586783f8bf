import GeoQuery
import GeoQueryFiles
import Testing

/// `_geoloc` stands for a table's location wherever a request or a policy names it.
struct KinveyLocationTests {
  private let file: DataFile

  init() throws { file = try DataFile(bytes: "name,lat,lng\nMill,50.01,10.01\n".utf8) }

  @Test func `in a projection, when near names no field`() throws {
    let near: Document = ["near": ["type": "Point", "coordinates": [10, 50]], "distanceField": "d"]
    let pipeline = try Pipeline(stages: [["$geoNear": .document(near)], ["$project": ["_geoloc": 1]]])
    let reply = try QueryEngine(QueryDatabase(file)).reply(to: QueryRequest(pipeline))
    #expect(reply.documents == [["location": [10.01, 50.01]]])
  }

  @Test func `in a policy, over the file's bare documents`() throws {
    let engine = QueryEngine(
      QueryDatabase(LocalCollection(try file.documents())),
      policy: try Policy(document: ["fields": ["name", "_geoloc"]]))
    let circle = try Circle(center: Coordinate(latitude: 50, longitude: 10), radius: .kilometers(5))
    let reply = try engine.reply(to: QueryRequest(Query(Field("_geoloc").within(circle))))
    #expect(reply.documents.map { $0["name"] } == ["Mill"])
  }
}
