import GeoQuery
import Testing

@testable import GeoQueryFiles

/// Files whose locations MongoDB would not see: coordinates under two keys, in one text, or inside a wrapper.
struct DerivedLocationTests {
  private func circle(on field: String = "_geoloc") throws -> Query {
    try Query(filter: #"{"\#(field)": {"$geoWithin": {"$centerSphere": [[10, 50], 0.001]}}}"#)
  }

  /// The names of the results, which must be the same from the file and from memory.
  private func names(in file: DataFile, on field: String = "_geoloc") throws -> [Value?] {
    let found = try file.find(circle(on: field))
    #expect(try file.load().find(circle(on: field)) == found)
    return found.map { $0["n"] }
  }

  @Test(arguments: [
    #"[{"n":"a","lat":50.001,"lon":10.001},{"n":"b","lat":10,"lon":50},{"n":"c"}]"#,
    "\u{FEFF}{\"n\":\"a\",\"LATITUDE\":\"50.001\",\"Longitude\":\" 10,001\"}\r\n\r\n{\"n\":\"b\",\"LATITUDE\":\"\"}\r\n",
    #"{"n":"a","address":{"geo":{"lat":"50.001","lng":"10.001"}}}"#,
    #"{"n":"a","prices":[1.5,3.5],"home_lat":1,"home_lng":2,"lat":50,"lng":10}"#,
    #"{"n":"a","shape":"POINT (10 50)"}"#,
    #"[{"n":"b","lat":0,"lon":0},{"n":"a","center":{"lat":50.001,"lon":10.001}}]"#,
    #"{"n":"a","g":{"at":{"lat":"50","lng":"10"},"view":{"east":{"lat":"0","lng":"0"}}}}"#,
    #"{"ttl":1,"data":{"stations":[{"n":"a","lat":50,"lon":10},{"n":"b","lat":0,"lon":0}],"tags":[{"t":1}]},"end":1}"#,
    #"{"elements":[{"n":"b","nodes":[1,2]},{"n":"a","lat":50,"lon":10}]}"#,
    "n,the_geom\na,POINT (10.001 50.001)\nb,POINT EMPTY\nc,\n", "n,location\na,SRID=4326;point z(10 50 3)\n",
    "n,Location 1\na,\"(50.001, 10.001)\"\nb,\"(10.001, 50.001)\"\n", "n;Coordonnées\na;50,001, 10,001\n",
    "n,where\na,\"4 Elm St\nTown\n(50.001, 10.001)\"\n", "n,lng_lat\na,\"10.001,50.001\"\n",
  ])
  func `the location is found when a query needs one`(text: String) throws {
    let file = try DataFile(text)
    #expect(try names(in: file) == ["a"])
    #expect(try names(in: file, on: #require(try file.locationField())) == ["a"])
    #expect(
      try file.load().schema(for: SchemaRequest(location: .ifAny)).location?.text == file.locationField())
    #expect(try file.warnings(counting: circle()) == [])
    #expect(try withPipe(of: text) { try $0.count(circle()) } == 1)
  }

  @Test(arguments: [#"{"n":"a","lat":50,"lon":10}"#, #"{"data":[{"n":"a","lat":50,"lon":10}]}"#])
  func `a query that needs no location sees the documents as they are`(text: String) throws {
    let file = try DataFile(text)
    #expect(try file.find(circle()).map(\.json) == [#"{"n":"a","lat":50,"lon":10,"location":[10.0,50.0]}"#])
    #expect(try file.json() == [text])
    #expect(try file.documents().map(\.json) == [text])
  }

  @Test func `a stored location is used before one that could be derived`() throws {
    let file = try DataFile(#"{"n":"a","loc":[10,50],"lat":50,"lng":10,"stops":[{"lat":1,"lng":2}]}"#)
    #expect(try file.locationField() == "loc")
    #expect(try file.find(circle(on: "loc")) == file.documents())
  }

  @Test func `given keys are used, in any case, at any depth and inside a wrapper`() throws {
    let record = #"{"n":"a","lat":0,"lng":0,"At":{"up":50,"pair":[7,10]}}"#
    for text in [record, #"{"rows":[\#(record)]}"#] {
      let file = try DataFile(text) { ($0.latitudeColumn, $0.longitudeColumn) = ("at.up", "At.pair.1") }
      #expect(try names(in: file) == ["a"])
    }
    let error = try failure {
      try DataFile(record) { ($0.latitudeColumn, $0.longitudeColumn) = ("latt", "lng") }
    }
    #expect((error.message, error.hint) == ("data: there is no key 'latt'", "did you mean 'lat'?"))
  }

  @Test(arguments: [false, true])
  func `records may spell the keys in different letter case`(isGiven: Bool) throws {
    let text = """
      {"n":"a","lat":50,"lng":10}
      {"n":"b","Lat":50,"Lng":10}
      {"n":"far","LAT":0,"LNG":0}
      {"n":"c","LAT":50,"lng":10}
      """
    let file = try DataFile(text) { if isGiven { ($0.latitudeColumn, $0.longitudeColumn) = ("Lat", "lng") } }
    #expect(try names(in: file) == ["a", "b", "c"])
    #expect(try file.warnings(counting: circle()) == [])
  }

  @Test(arguments: [#""Lat":50,"LON":10"#, #""latitude":50,"lng":10"#])
  func `a late record may spell the keys otherwise, unless a policy hides those`(keys: String) throws {
    let early = String(repeating: #"{"n":"far","lat":0,"lon":0}"# + "\n", count: 5000)
    let file = try DataFile(early + #"{"n":"late",\#(keys)}"#)
    #expect(try names(in: file) == ["late"])
    let policy = try Policy(fields: ["n", "lat", "lon", "location"])
    #expect(try file.count(circle(on: "location").restricted(by: policy)) == 0)
  }

  @Test func `keys that one record has in two letter cases stay apart`() throws {
    let text = #"[{"n":"a","lat":0,"lng":0,"Lat":50,"Lng":10},{"n":"b","lat":50,"lng":10}]"#
    let file = try DataFile(text) { ($0.latitudeColumn, $0.longitudeColumn) = ("Lat", "Lng") }
    #expect(try names(in: file) == ["a"])
  }

  @Test func `keys inside a field, latitude first, are named as the remedy and then stand for it`() throws {
    let text = #"{"n":"a","location":{"lat":50.001,"lng":10.001}}"#
    #expect(try DataFile(text).warnings(counting: circle(on: "location")).map(\.remedies) == [[.coordinates]])
    let file = try DataFile(text) {
      ($0.latitudeColumn, $0.longitudeColumn) = ("location.lat", "location.lng")
    }
    #expect(try names(in: file, on: "location") == ["a"])
  }

  @Test func `of several files, one that lacks the location is named`() throws {
    let files = [
      try DataFile(#"{"at":[10,50]}"#), try DataFile(bytes: #"{"loc":[10,50]}"#.utf8, name: "other"),
    ]
    let warnings = try FileSearch(files).warnings(counting: circle(on: "at"))
    #expect(warnings.map { $0.message.hasPrefix("other: no record has a location in 'at'") } == [true])
  }

  @Test func `a wrapper may be larger than a record`() throws {
    let record = #"{"lat":50,"lng":10,"n":"\#(String(repeating: "x", count: 1 << 20))"}"#
    let file = try DataFile(#"{"rows":[\#(Array(repeating: record, count: 18).joined(separator: ","))]}"#)
    #expect(try file.count(circle()) == 18)
    #expect(try failure { try file.count(Query()) }.remedies == [.records("rows")])
  }

  @Test func `given keys that never occur in a long file are named`() throws {
    let text = String(repeating: "{\"n\":\"a long enough name to fill the first blocks\"}\n", count: 3000)
    let error = try failure {
      try DataFile(text) { ($0.latitudeColumn, $0.longitudeColumn) = ("up", "along") }
    }
    #expect(error.message == "data: there is no key 'up'")
  }

  @Test func `a record with one coordinate gets a warning with its line`() throws {
    let warnings = try DataFile(#"{"lat":50,"lng":10}"# + "\n" + #"{"lat":1}"#).warnings(counting: circle())
    #expect(
      warnings.map { $0.message.hasPrefix("data: 1 record had only one coordinate; the first is at line 2") }
        == [true])
  }

  @Test func `a tie is an error, and its remedy settles it`() throws {
    let table = try DataFile("n,from,to\na,POINT(10 50),POINT(0 0)\nb,POINT(0 0),POINT(10 50)\n")
    #expect(try failure { try table.count(circle()) }.remedies == [.locationField])
    #expect(try names(in: table, on: "to") == ["b"])

    let text = #"{"bikes":[{"n":"a","lat":50,"lng":10}],"docks":[{"n":"b","lat":50,"lng":10}]}"#
    #expect(try failure { try DataFile(text).count(circle()) }.remedies == [.records(nil)])
    #expect(try names(in: DataFile(text) { $0.recordsPath = "docks" }) == ["b"])
  }

  @Test func `named records are streamed, whatever stands round them`() throws {
    let text = #"{"v":1,"log":{"pages":[{"a":0}],"entries":[{"a":1},{"a":2}],"z":{}},"end":[]}"#
    for size in [1, 5, 1000] {
      let file = try DataFile(text) { $0.recordsPath = "log.entries" }.inBlocks(of: size)
      #expect(try file.json() == [#"{"a":1}"#, #"{"a":2}"#])
    }
    let error = try failure { try DataFile(text) { $0.recordsPath = "entries" }.json() }
    #expect(error.hint == "there are records in 'log.pages' or 'log.entries'")
  }

  @Test func `a field that the wrapper lacks points to its records`() throws {
    let (file, query) = (try DataFile(#"{"data":[{"n":"a"}]}"#), try Query(filter: #"{"n": "a"}"#))
    #expect(try failure { try file.find(query) }.remedies == [.records("data")])
    #expect(try failure { try file.load().find(query) }.remedies == [.records("data")])
  }

  @Test(
    arguments: [
      ("POINT(1 2)", #"{"type":"Point","coordinates":[1.0,2.0]}"#),
      ("PointZM (1 2 3 4)", #"{"type":"Point","coordinates":[1.0,2.0]}"#),
      ("MULTIPOINT((1 2), 3e0 -4)", #"{"type":"MultiPoint","coordinates":[[1.0,2.0],[3.0,-4.0]]}"#),
      (
        "MULTILINESTRING((1 2,3 4),EMPTY)",
        #"{"type":"MultiLineString","coordinates":[[[1.0,2.0],[3.0,4.0]]]}"#
      ),
      (
        "MULTIPOLYGON(((0 0,1 0,0 1,0 0)))",
        #"{"type":"MultiPolygon","coordinates":[[[[0.0,0.0],[1.0,0.0],[0.0,1.0],[0.0,0.0]]]]}"#
      ),
      (
        "GEOMETRYCOLLECTION(POINT EMPTY,GEOMETRYCOLLECTION(POINT(1 2)))",
        #"{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[1.0,2.0]}]}"#
      ),
      ("POINT(1, 2)", nil), ("POINT(1 2", nil), ("POINT(1 nan)", nil), ("POLYGON(0 0,1 1)", nil),
      ("POINT(1 2) x", nil),
      (String(repeating: "GEOMETRYCOLLECTION(", count: 50) + "POINT(1 2", nil),
    ] as [(String, String?)])
  func `WKT reads as GeoJSON`(text: String, expected: String?) throws {
    let file = try DataFile("n\tshape\nx\tPOINT(0 0)\ny\t\(text)\n").located().file.lenient
    #expect(try file.documents()[1]["location"]?.json == expected)
    #expect(try file.warnings().count == (expected == nil ? 1 : 0))
  }
}
