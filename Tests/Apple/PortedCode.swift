import GeoQuery
import GeoQueryFiles
import GeoQueryGateway
import GeoQueryLocation
import MapKit

/// Code written for the SDKs of Kinvey and Parse, with Apple's own points and shapes.
func portedCode() async throws {
  let harbour = CLLocation(latitude: 42.36, longitude: -71.05)
  var pier: Document = ["_id": "pier"]
  pier["_geoloc"] = harbour
  pier["location"] = try ParseGeoPoint(location: harbour)
  let places = LocalCollection([pier, ["_id": "inland", "_geoloc": [-72, 42], "location": [-72, 42]]])
  func check(_ query: Query, finds ids: [Value] = ["pier"], line: UInt = #line) throws {
    let found = try places.find(query).map { $0["_id"] }
    precondition(found == ids, "found \(found)", line: line)
  }

  let circle = MKCircle(center: CLLocationCoordinate2D(latitude: 42.35, longitude: -71.06), radius: 3000)
  var corners = [(42.3, -71.1), (42.4, -71.1), (42.4, -71.0), (42.3, -71.0)].map(CLLocationCoordinate2D.init)
  let polygon = MKPolygon(coordinates: &corners, count: corners.count)
  let dock = [(42.35, -71.06), (42.37, -71.06), (42.36, -71.03)].map(CLLocationCoordinate2D.init)
  let holed = MKPolygon(
    coordinates: corners, count: 4, interiorPolygons: [MKPolygon(coordinates: dock, count: 3)])

  try check(Query(format: "_geoloc = %@", circle))
  try check(Query(format: "_geoloc = %@", polygon))
  try check(Query(format: "_geoloc = %@", holed), finds: [])
  try check(Query(format: "distanceToLocation:fromLocation:(_geoloc, %@) < %f", harbour, CGFloat(10)))
  try check(
    Query(Field("_geoloc").within(circle) && Field("_geoloc") == polygon && Field("_geoloc") == harbour))
  try check(Query(Field("_geoloc").within(southwest: corners[0], northeast: corners[2])))
  try check(Query().near(harbour.coordinate, on: "_geoloc", within: .kilometers(1)))

  var query = ParseQuery(className: "Place")
  query.whereKey("location", nearGeoPoint: harbour, withinMiles: 1)
  try check(Query(query))
  try check(Query(ParseQuery().whereKey("location", withinPolygon: polygon)))
  try check(Query(ParseQuery().whereKey("location", withinPolygon: ParsePolygon(coordinates: corners))))

  var fences = Geofences<String>()
  try fences.add(circle, as: "harbour")
  let crossings = try fences.move(to: Location(Coordinate(harbour)))
  precondition(crossings.map(\.key) == ["harbour"])

  let bundled = try DataFile(path: URL(filePath: "Specs/data/cities.jsonl"))
  let cityCount = try bundled.count(Field("_geoloc").within(circle))
  precondition(cityCount == 2)
  let geocoder = ReverseGeocoder(provider: try OfflineGeocoder(bundled.documents()))
  let city = try await geocoder.place(at: harbour)
  precondition(city.name == "Boston")
  try Gateway(QueryDatabase(["Place": places]), options: Gateway.Options(applicationID: "app")).checkOptions()
}
