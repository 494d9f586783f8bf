import GeoQuery
import Testing

@testable import GeoQueryFiles

/// Where GeoQuery chooses the location, it reads it as it was meant, and misses no record.
struct ChosenLocationTests {
  private func expect(_ text: String, near latitude: Double = 50, _ longitude: Double = 10) throws {
    let file = try DataFile(text)
    #expect(try file.names(near: latitude, longitude) == ["a"])
    #expect(try file.load().names(near: latitude, longitude) == ["a"])
    #expect(try withPipe(of: text) { try $0.names(near: latitude, longitude) } == ["a"])
  }

  @Test(arguments: [
    #""location":{"lat":Y,"lng":X}"#, #""loc":{"y":Y,"x":X}"#, #""at":{"_latitude":Y,"_longitude":X}"#,
    #""geometry":{"location":{"lat":Y,"lng":X},"viewport":{"east":{"lat":1.5,"lng":1.5}}}"#,
    #""_geoloc":[{"lat":1.5,"lng":1.5},{"lat":Y,"lng":X}]"#, #""latlng":[Y,X]"#, #""start_latlng":[Y,X]"#,
    #""geo":{"accuracy":5,"latitude":Y,"longitude":X}"#, #""loc":{"type":"Point","coordinates":["X","Y"]}"#,
    #""location":[Y,X],"lat":Y,"lng":X"#, #""location":{"lng":X,"lat":Y}"#,
    #""start":{"type":"Point","coordinates":[X,Y]},"stops":[{"location":{"type":"Point","coordinates":[Y,X]}}]"#,
  ])
  func `names give the axes, in a search and in GeoJSON`(fields: String) throws {
    func record(_ name: String, _ latitude: String, _ longitude: String) -> String {
      #"{"_id":"\#(name)","n":"\#(name)",\#(fields.replacing("Y", with: latitude).replacing("X", with: longitude))}"#
        + "\n"
    }
    try expect(record("a", "50.001", "10.001") + record("mirrored", "10.001", "50.001"))
    #expect(try DataFile(record("a", "50.001", "10.001")).output(.geojson).contains("[10.001,50.001]"))
  }

  @Test func `a named field keeps MongoDB's meaning, and documents with an _id are not searched mirrored`()
    throws
  {
    let file = try DataFile(#"{"_id":1,"n":"a","at":{"lat":50.001,"lng":10.001}}"#)
    let query = try Query().near(Coordinate(latitude: 10, longitude: 50), on: "at", within: .kilometers(2))
    #expect(try file.count(query) == 1)
    #expect(try file.warnings(counting: query).map(\.code) == [.swappedCoordinates])
    #expect(try failure { try LocalCollection(file.documents()).names() }.remedies == [.locationField])
  }

  @Test(arguments: [
    "n,Latitude (N),Longitude (W)\na,42.5,71.5\n", "n,Latitude (N),Longitude (W)\na,42.5,-71.5\n",
    "n,lat,lat_dir,lon,lon_dir\na,42.5,N,71.5,W\nb,42.5,N,71.5,E\n",
    "n,lat,h1,lon,h2\na,42.5,North,71.5,West\n",
    "n,lat_deg,lat_min,lat_sec,lon_deg,lon_min,lon_sec\na,42,29,59,-71,30,01\n",
    "LatD,LatM,LatS,NS,LonD,LonM,LonS,EW,n\n42,30,0,N,71,30,0,W,a\n",
    "n,lat,lon\na,42.5,288.5\nb,42.5,71.5\n",
    "n,lat,lat_min,lat_max,lon,side\na,42.5,40,44,-71.5,E\n",
    "n,coordinates\na,\"-71.5,42.5\"\nb,\"-122.4,37.8\"\nc,\"-118.2,34.1\"\n",
    #"{"n":"a","GPSLatitude":42.5,"GPSLatitudeRef":"N","GPSLongitude":71.5,"GPSLongitudeRef":"W"}"#,
    #"{"n":"a","gps":{"lat":42.5,"lat_ref":"N","lon":71.5,"lon_ref":"W"}}"#,
    #"{"n":"a","lat":42.5,"lon":288.5}"#,
    "n,lat,lon,datum\na,42.5,-71.5,WGS 84\n", "n,lat,lon,Datum\na,42.5,-71.5,24.12.2024\n",
    "n,latitud norte,longitud oeste\na,42.5,71.5\n", "n,lat,lng,dir_lng\na,42.5,71.5,Western\n",
    "n,lat,lng,ew\n" + String(repeating: "b,1.5,1.5,\n", count: 200) + "a,42.5,71.5,W\n",
    "n,X,Y,site_lat,site_lng\na,512000,4700000,42.5,-71.5\n",
  ])
  func `hemispheres, minutes and ranges are followed`(text: String) throws {
    try expect(text, near: 42.5, -71.5)
  }

  @Test(arguments: [
    ("n,X,Y,depot_lat,depot_lng\na,10,50,48.1,11.5\n", "several pairs"),
    ("n,lat,lng,lat,lng\na,50,10,48,11\n", "several pairs"),
    ("n,WKT,depot_lat,depot_lng\na,POINT(10 50),48.1,11.5\n", "several fields"),
    (#"{"n":"a","loc":[11.5,48.1],"lat":50,"lng":10}"#, "several fields"),
    (#"{"from":{"type":"Point","coordinates":[1,2]},"driver":{"location":[3,4]}}"#, "several fields"),
    (
      #"{"n":"a","lat":50,"lon":10}"# + "\n" + #"{"n":"b","location":[10,50]}"#,
      "this record has a location in 'lat'"
    ),
    (#"{"loc":[10,50]}"# + "\n" + #"{"location":[10,50]}"#, "this record has a location in 'loc'"),
    (#"{"loc":[37.7,-122.4]}"#, "out of range"), ("n,lat,lng\na,50,10\nb,151.2,-33.9\n", "out of range"),
    ("n,lat,lng\na,50,-10\nb,50,200\n", "out of range"),
    ("n,lat,lng\na,50,10\nb,50,10\nc,ca. 50,10\n", "cannot be read"),
    ("n,lat,lat_dir,lon,lon_dir\na,-50,N,10,E\n", "cannot be read"),
    ("n,g\na,SRID=3857;POINT(1 2)\n", "reference system"),
    ("n,lat,lng,srid\na,50,10,4806\n", "reference system"),
    ("n,lat,lng,geodeticDatum\na,50,10,WGS84\nb,50,10,NAD27\n", "reference system"),
    (
      #"{"type":"FeatureCollection","features":[{"type":"Feature","geometry":{"type":"Point","coordinates":[0,41]}}],"crs":{"properties":{"name":"EPSG:4806"}}}"#,
      "reference system"
    ),
    ("n,X,Y,lat,lng\na,10,50,50,10\nb,10,50,,\n", "this record has a location in 'Y' and 'X'"),
    (#"[{"lat":50,"lng":10,"at":{"lat":50,"lng":10}},{"at":{"lat":50,"lng":10}}]"#, "has a location in 'at'"),
    (
      #"[{"lat":50,"lng":10,"my_lat":50,"my_lng":10},{"my_lat":50,"my_lng":10}]"#,
      "has a location in 'my_lat'"
    ),
    ("n,lat,Longitude (O)\na,50,10\n", "cannot be read"),
    ("n,lat,lon,lon_hem\na,50,10,O\n", "'lon_hem' cannot"),
    (
      #"{"spatialReference":{"wkid":4267},"features":[{"geometry":{"x":10.5,"y":50.5}}]}"#, "reference system"
    ),
    ("n,room\na,4\n", "no field seems"), (#"{"n":"a"}"#, "no field seems"),
  ])
  func `what competes with a location, or contradicts it, fails a search and nothing else`(
    text: String, cause: String
  ) throws {
    let file = try DataFile(text)
    for backend in [file as any QueryBackend, try file.load()] {
      #expect(try failure { try backend.names() }.message.contains(cause))
      #expect(try backend.count(Query()) > 0)
    }
  }

  @Test(arguments: [
    #""loc":{"lat":50,"lng":10}"#, #""loc":["10","50"]"#, #""loc":[10,95]"#, #""lat":50,"lng":10"#,
  ])
  func `a late record that contradicts the first is named by its line, or skipped`(fields: String) throws {
    let text =
      #"{"n":"a","loc":[10,50]}"# + "\n" + String(repeating: "{\"loc\":[0,0]}\n", count: 3000)
      + "{\(fields)}\n"
    let error = try failure { try DataFile(text).inBlocks(of: 500).names() }
    #expect(error.message.hasPrefix("data:3002: ") && error.remedies.contains(.skipInvalid))
    #expect(try DataFile(text) { $0.skipsInvalidRecords = true }.names() == ["a"])
  }

  @Test func `a record without a location is no fault, and one that is first to have keys is found`() throws {
    try expect(
      #"[{"n":"a","loc":[10,50],"depot":{"type":"Point","coordinates":[1,2]}},{"loc":null},{"loc":[]},{"loc":"Room 4"},"#
        + #"{"depot":{"type":"Point","coordinates":[1,2]}},{"size":[1.5,2.5]}]"#)
    let late = try DataFile(
      String(repeating: "{\"note\":\"none\"}\n", count: 5000) + #"{"n":"a","lat":50,"lon":10}"#)
    #expect(try late.names() == ["a"])
  }

  @Test func `Kinvey's name means the location of documents that are not MongoDB's`() throws {
    let query = try Query(filter: #"{"_geoloc": {"$nearSphere": [10, 50]}}"#)
    #expect(try DataFile(#"{"location":[10,50]}"#).count(query) == 1)
    #expect(try DataFile(#"{"_id":1,"location":[10,50]}"#).count(query) == 0)
  }

  @Test func `a hidden record is not held to the location`() throws {
    let file = try DataFile(#"[{"n":"a","t":1,"loc":[10,50]},{"t":2,"loc":[10,95]}]"#)
    #expect(try file.names(policy: Policy(require: ["t": 1])) == ["a"])
  }

  @Test
  func `near measures to an outline that MongoDB refuses, and a shape's test tells that it skipped one`()
    throws
  {
    let file = try DataFile(path: samplePath("countries.geojson"))
    let khartoum = try Coordinate(latitude: 15.6, longitude: 32.5)
    for backend in [file as any QueryBackend, try file.load()] {
      #expect(try backend.find(Query().near(khartoum, on: "geometry").limit(1)).map { $0["id"] } == ["Sudan"])
    }
    let query = try Query(
      filter: #"{"geometry":{"$geoIntersects":{"$geometry":{"type":"Point","coordinates":[32.5,15.6]}}}}"#)
    #expect(try file.count(query) == 0)
    #expect(try file.warnings(counting: query).contains { $0.message.contains("invalid outline") })
  }

  @Test(arguments: [
    "[[9,49],[11,49],[11,51],[9,51]]", "[[9,49],[11,49],[11,51],[9,51],[9,49]],[[0,0],[1,0],[1,1],[0,0]]",
    "[[10,50],[10.001,50],[10,50]]",
  ])
  func `so it does to a ring that is open, has a stray hole, or has no area`(rings: String) throws {
    try expect(#"{"n":"a","area":{"type":"Polygon","coordinates":[\#(rings)]}}"#)
  }
}
