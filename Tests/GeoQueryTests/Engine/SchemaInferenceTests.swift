import GeoQuery
import Testing

/// What a geo field means for documents in memory that came from no file.
@Suite struct SchemaInferenceTests {
  @Test(arguments: [
    (#"{"lat":50,"lng":10}"#, "_geoloc", 1), (#"{"lat":50,"lng":10}"#, "location", 1),
    (#"{"geometry":{"type":"Point","coordinates":[10,50]}}"#, "_geoloc", 1),
    // A field that the app has yet to fill is not the location.
    (#"{"lat":50,"lng":10}"#, "area", 0), (#"{"at":[10,50]}"#, "_geoloc", 0),
    // MongoDB finds nothing in these.
    (#"{"_id":1,"lat":50,"lng":10}"#, "_geoloc", 0), (#"{"_id":1,"geometry":[10,50]}"#, "_geoloc", 0),
  ])
  func `only a conventional name stands for the location, and only without an _id`(
    json: String, field: String, count: Int
  ) throws {
    let area = try Circle(center: Coordinate(latitude: 50, longitude: 10), radius: .kilometers(1))
    #expect(try LocalCollection([Document(json: json)]).count(Query(Field(field).within(area))) == count)
  }
}
