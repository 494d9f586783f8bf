import Testing

@Suite(.timeLimit(.minutes(30)))
struct ShellNotationTests {
  private static let table =
    #"printf 'name,stars,lat,lng\nMill,5,50,10.001\nQuay,3,50,10.01\nBirch,3,51,11\n'"#

  @Test(arguments: [
    ("'db.c.countDocuments({stars: 3})'", "2"),
    ("'db.c.countDocuments({}, {limit: 1})'", "1"),
    (#"'db.c.distinct("stars")'"#, "3\n5"),
    (#"'db.c.distinct("stars")' --output json"#, "[3,5]"),
    ("'db.c.findOne({name: /^q/i}, {name: 1})'", #"{"name":"Quay"}"#),
    ("'[{$limit: 2}]' --count", "2"),
    ("'[{$limit: 2}]' --sort -name --limit 1 --fields name", #"{"name":"Quay"}"#),
    ("'[{$match: {stars: 3}}]' --near 51,11 --limit 1 --fields name", #"{"name":"Birch"}"#),
    (
      #"'{$geoNear: {near: [11, 50], distanceField: "d"}}' --skip 2 --fields name,d"#,
      #"{"name":"Birch","d":1.0}"#
    ),
    (
      "'[{$limit: 2}, {$match: {_geoloc: {$geoWithin: {$box: [[10.005, 0], [20, 60]]}}}}]' --fields name",
      #"{"name":"Quay"}"#
    ),
  ])
  func `find takes statements and pipelines, on a pipe too`(form: String, expected: String) async throws {
    let outcome = try await run("\(Self.table) | geoquery find --filter \(form) -")
    #expect(outcome == Shell.Outcome(output: expected + "\n"))
  }

  @Test(arguments: ["jsonl", "json", "geojson"])
  func `a document that find printed is an outline`(format: String) async throws {
    let outcome = try await run(
      """
      geoquery find 'name == "Iceland"' $COUNTRIES --output \(format) > $TMPDIR/area
      geoquery find '_geoloc = %@' --polygon @$TMPDIR/area --count $CITIES
      """)
    #expect(outcome == Shell.Outcome(output: "1\n"))
  }

  @Test(arguments: [
    ("find 'db.c.find({a: 1})' $CITIES", "write --filter in front of it"),
    ("translate 'a = %@' --polygon @<(geoquery find --limit 2 $COUNTRIES)", "holds 2 documents"),
    ("translate 'a = %@' --polygon @<(head -1 $CITIES)", "no GeoJSON Polygon"),
    (#"translate 'a = %@' --polygon @<(echo '{"type": "Topology"}')"#, "TopoJSON"),
    (
      #"translate 'a = %@' --polygon @<(echo '{"type": "Feature", "crs": {"properties": {"name": "EPSG:3857"}}}')"#,
      "'EPSG:3857'"
    ),
    ("translate 'a = 1' --as pipeline --to parse", "is for MongoDB"),
  ])
  func `a mistake is told with its cause`(command: String, cause: String) async throws {
    let outcome = try await run("geoquery \(command)")
    #expect(outcome.status == 2)
    #expect(outcome.errors.contains(cause), "\(outcome.errors)")
  }

  @Test func `explain shows the stages after the query`() async throws {
    let outcome = try await run("geoquery explain --filter '[{$limit: 2}, {$match: {a: 1}}]'")
    #expect(outcome.output.contains("  limit 2\n  then keep those where\n    a "), "\(outcome)")
  }
}
