import Testing

/// An empty answer or an error gives the cause, and what it advises then works.
struct HintTests {
  private static let page = #"{"data":{"rows":[{"n":1,"lat":50,"lon":10}],"links":[{"to":2}]}}"#
  private static let pages = page + #"\n"# + page
  private static let withID = #"{"_id":7,"data":{"rows":[{"n":1,"lat":50,"lon":10}]}}"#
  private static let socrata = #"{"meta":{"view":{"columns":[{"top":"POINT (1 2)"}]}},"data":[["r1",50,10]]}"#
  private static let near = "find --near 50,10,5km"
  private static let circle = "find 'at = %@' --circle 50,10,5km"

  private func geoquery(_ arguments: String, on data: String) async throws -> Shell.Outcome {
    try await run("printf '\(data)' | geoquery \(arguments) -")
  }

  @Test(arguments: [pages, withID], [near, circle, "find 'n = 1'", "find --lat lat --lng lon", "check"])
  func `pages, and a wrapper with an id, name the array that helps`(data: String, command: String)
    async throws
  {
    #expect(try await geoquery(command, on: data).errors.contains("(--records data.rows)"))
    let mended = try await geoquery("\(command) --records data.rows", on: data)
    #expect(mended.status == 0)
    #expect(command == "check" || mended.errors.isEmpty && mended.output.contains(#""n":1"#))
  }

  @Test(arguments: [
    (page + #"\n{"error":"busy"}"#, near), (pages, "find 'other = 1'"), ("[\(page),\(page)]", near),
    (withID + withID, "find 'lon = 10'"),
  ])
  func `an array that would not help is not named`(data: String, command: String) async throws {
    let errors = try await geoquery(command, on: data).errors
    #expect(errors.contains(command == Self.near ? "no field seems" : "unknown-field"), "\(errors)")
    #expect(!errors.contains("--records"), "\(errors)")
  }

  @Test(arguments: [near, "check", "find --records x", "find --records data", "find --lat 2 --lng 3"])
  func `records that are arrays are named as such`(command: String) async throws {
    let errors = try await geoquery(command, on: Self.socrata).errors
    #expect(errors.contains("as CSV") && !errors.contains("columns"), "\(errors)")
  }

  @Test(arguments: [#"{"n":"#, #"{"n":"a"#, #"{"n":1."#, #"{"n":tru"#], ["", "--records rows"])
  func `a wrapper that is cut off says so, and is not to be skipped`(end: String, flags: String) async throws
  {
    let errors = try await geoquery("find --count \(flags)", on: #"{"rows":[{"n":0},"# + end).errors
    #expect(errors.contains("cut short") && !errors.contains("--skip-invalid"), "\(errors)")
  }

  @Test(arguments: [
    (#"{"latlng":[50,10]}"#, circle, "latlng.0", "latlng.1"),
    (#"{"where":["10","50"]}"#, circle, "where.1", "where.0"),
    (#"{"at":{"type":"Point","coordinates":["10","50"]}}"#, circle, "at.coordinates.1", "at.coordinates.0"),
  ])
  func `a pair that is misread names the keys that read it`(
    data: String, command: String, latitude: String, longitude: String
  ) async throws {
    let errors = try await geoquery(command, on: data).errors
    #expect(errors.contains("read '\(latitude)' and '\(longitude)' as the coordinates"), "\(errors)")
    let mended = try await geoquery("\(command) --lat \(latitude) --lng \(longitude) --count", on: data)
    #expect(mended == Shell.Outcome(output: "1\n"))
  }

  @Test(arguments: [#"{"size":[3,4],"loc":["10","50"]}"#, #"{"latlng":[50,10]}"#])
  func `near reads a pair as it is meant`(data: String) async throws {
    #expect(try await geoquery(Self.near + " --count", on: data) == Shell.Outcome(output: "1\n"))
  }

  @Test(arguments: [("coordinates", "10.01,50.01", "lng_lat"), ("lng_lat", "50.01,10.01", "lat_lng")])
  func `a text in the other order names the column that reads it`(name: String, cell: String, remedy: String)
    async throws
  {
    let errors = try await geoquery(Self.near, on: #"n,\#(name)\na,"\#(cell)"\n"#).errors
    #expect(errors.contains("rename it \(remedy)") && !errors.contains("[longitude, latitude]"), "\(errors)")
    let mended = try await geoquery("\(Self.near) --count", on: #"n,\#(remedy)\na,"\#(cell)"\n"#)
    #expect(mended == Shell.Outcome(output: "1\n"))
  }

  @Test func `a location made from a text named latlng raises no warning`() async throws {
    let table = #"from_latlng,to_latlng\n"50.01, 10.01","0.5, 0.5"\n"#
    let outcome = try await geoquery("\(Self.near) --field from_latlng --count", on: table)
    #expect(outcome == Shell.Outcome(output: "1\n"))
  }

  @Test(arguments: [
    (#"test> db.c.find()\n{ _id: 1, n: 2 }\n{ _id: 2, n: 3 }\n"#, "the shell's prompt"),
    (#"test> db.c.find()\n{\n  _id: 1,\n  n: 2\n}\n"#, "the shell's prompt"),
    (#"/* 1 */\n{\n  _id: 1,\n  n: 2\n}\n"#, "no comments"),
    (#"[\n  { _id: 1 }\n]\nType "it" for more\n"#, "only its first results"),
    (#"{\n"rows": [{"n": 1}],\n}\n"#, "comma"),
  ])
  func `what was copied along with the records is named`(data: String, cause: String) async throws {
    let outcome = try await geoquery("find --count", on: data)
    #expect(outcome.status == 2)
    #expect(outcome.errors.contains(cause), "\(outcome.errors)")
  }

  @Test(arguments: [
    #""$WKT""#, #"@<(printf '\xef\xbb\xbfSRID=4326;%s\r\n' "$WKT")"#,
    #"@<(printf 'n;shape\na;%s\n' "$WKT" | geoquery find -)"#,
    #"@<(printf 'n;shape\na;%s\n' "$WKT" | geoquery find --near 50,10 -)"#,
  ])
  func `an outline may be WKT`(argument: String) async throws {
    let outcome = try await run(
      """
      WKT='Polygon ((9 49, 11 49, 11 51, 9 51, 9 49))'
      echo '{"at":[10,50]}{"at":[50,10]}' | geoquery find 'at = %@' --polygon \(argument) -
      """)
    #expect(outcome == Shell.Outcome(output: #"{"at":[10,50]}"# + "\n"))
  }

  @Test(arguments: [
    ("POLYGON ((9 49, 11 49", "malformed"), ("POLYGON EMPTY", "empty"),
    ("SRID=3857;POLYGON ((0 0, 1 0, 0 1, 0 0))", "SRID is 3857"),
  ])
  func `WKT that is no outline is told with its cause`(text: String, cause: String) async throws {
    let outcome = try await run("geoquery translate 'a = %@' --polygon '\(text)'")
    #expect(outcome.status == 2)
    #expect(outcome.errors.contains(cause), "\(outcome.errors)")
  }

  @Test(arguments: [
    ("find --count --sort n", "--sort"), ("find --count --output csv", "--output"),
    ("find 'n = 1' --var a=1", "--var"), ("find --gpsd 127.0.0.1:1 --limit 1", "--gpsd"),
  ])
  func `a flag that can do nothing is named`(command: String, flag: String) async throws {
    let outcome = try await geoquery(command, on: #"{"n":1}"#)
    #expect(outcome.status == 0 && outcome.errors.contains("\(flag) has no effect"), "\(outcome.errors)")
  }

  @Test func `the values of distinct are sorted by their own name`() async throws {
    let distinct = #"--filter 'db.c.distinct("n")'"#
    #expect(try await geoquery("find \(distinct) --sort -n", on: #"{"n":1}{"n":2}"#).output == "2\n1\n")
    #expect(try await geoquery("find \(distinct) --sort m", on: #"{"n":1}"#).status == 2)
    #expect(try await run("geoquery translate \(distinct) --sort -n").errors.contains("after distinct"))
    #expect(try await run("geoquery translate \(distinct) --as pipeline").status == 2)
  }

  @Test func `a search of files ends at its time limit`() async throws {
    let outcome = try await run("yes '{\"n\":1}' | geoquery find 'n = 2' --timeout 0.2 -")
    #expect(outcome.errors.contains("error[limit]"), "\(outcome.errors)")
  }

  @Test(arguments: [
    (#"{"id":1,"lat":50,"lon":10,"doors":[{"lat":51,"lon":11}]}"#, near),
    (
      #"{"id":1,"lat":50,"lon":10}"#,
      "find --filter '[{$limit: 5}, {$match: {_geoloc: {$geoWithin: {$center: [[10, 50], 1]}}}}]'"
    ),
  ])
  func `a record's own coordinates are searched`(data: String, command: String) async throws {
    let outcome = try await geoquery(command, on: data)
    #expect(outcome.output.hasPrefix(#"{"id":1,"#) && outcome.errors.isEmpty, "\(outcome.errors)")
  }

  @Test(arguments: [
    (#"n,place\n1,"(50, 10)"\n"#, "'place' holds latitudes and longitudes, name it (--field"),
    (#"[{"page":1},[{"lat":50,"lon":10}]]"#, "inner array"),
    (
      #"{"g":{"type":"Point","coordinates":[0,0]}}{"g":{"type":"Point","coordinates":[10,50],"#
        + #""crs":{"type":"name","properties":{"name":"EPSG:3857"}}}}"#,
      "names a reference system other than EPSG:4326"
    ),
  ])
  func `a location that is passed over is told with its cause`(data: String, cause: String) async throws {
    let errors = try await geoquery(Self.near, on: data).errors
    #expect(errors.contains(cause), "\(errors)")
  }

  @Test func `a ring in WGS 84 is wound though it names its crs`() async throws {
    let data =
      #"{"g":{"type":"Polygon","crs":{"type":"name","properties":{"name":"EPSG:4326"}},"#
      + #""coordinates":[[[0,0],[0,1],[1,1],[0,0]]]}}"#
    #expect(
      try await geoquery("find --output geojson", on: data).output.contains("[[[0,0],[1,1],[0,1],[0,0]]]"))
  }

  @Test func `an ObjectId is a predicate's argument in either notation`() async throws {
    let id = "507f1f77bcf86cd799439011"
    for argument in [#"{"$oid":"\#(id)"}"#, #"ObjectId("\#(id)")"#] {
      let outcome = try await geoquery(
        "find '_id = %@' --arg '\(argument)' --count", on: #"{"_id":{"$oid":"\#(id)"}}"#)
      #expect(outcome == Shell.Outcome(output: "1\n"))
    }
  }
}
