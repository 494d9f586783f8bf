import TestSupport
import Testing

/// Queries as people paste them.
struct WrittenQueryTests {
  private static let kiosks = """
    {"_id":1,"kind":"tea","at":{"type":"Point","coordinates":[10.001,50.001]}}
    {"_id":2,"kind":"soup","at":{"type":"Point","coordinates":[10.01,50]}}
    {"_id":3,"kind":"tea","at":{"type":"Point","coordinates":[179.5,50.5]}}
    """

  private func find(_ arguments: String) async throws -> Shell.Outcome {
    try await run("echo '\(Self.kiosks)' > $TMPDIR/k.jsonl; geoquery find \(arguments) $TMPDIR/k.jsonl")
  }

  @Test(arguments: [
    ("--circle 50,10,2km", "12"), ("--box 49,9,51,10.005", "1"), ("--box 50,179,51,-179", "3"),
    ("--polygon '49,9 51,9 50,11'", "12"), ("--circle 50,10,2km --box 49,10.005,51,11", "2"),
    (#"'kind == %@' --circle 50,10,2km --arg '"soup"'"#, "2"), ("'at = %@' --box 49,9,51,10.005", "1"),
    ("--filter '{kind: \"tea\"}' --circle 50,10,2km", "1"), ("--near 50,11 --box 49,9,51,11", "21"),
    ("--filter '[{$match: {}}, {$unset: \"kind\"}]' --circle 50,10,500", "1"),
    ("--circle 50,10,2km --field at", "12"), ("'at = %@' --circle 50,10,2km --box 49,10.005,51,11", "2"),
    (#"--polygon '{"type":"Polygon","coordinates":[[[9,49],[11,49],[10,51],[9,49]]]}'"#, "12"),
    ("--filter \"await kiosks.find({}, {sort: ['_id', 'desc'], limit: 2})\"", "32"),
    (#"--parse '{"where":{"kind":"tea"},"limit":1}'"#, "1"), (#"--parse '{"order":"kind","limit":1}'"#, "2"),
    (
      #"--parse '{"op":"subscribe","requestId":1,"query":{"className":"K","where":{"kind":"soup"},"watch":["a"]}}'"#,
      "2"
    ),
    (#"--url 'where={"at":{"$nearSphere":{"__type":"GeoPoint","latitude":0,"longitude":170}}}'"#, "321"),
    (
      #"--filter "await db.collection('k').find({}, {sort: {_id: -1}, limit: 2}).project({kind: 1}).toArray()""#,
      "32"
    ),
    (#"--filter "db['k'].find({'kind': {'\$ne': None}}).sort([('kind', 1), ('_id', -1)])""#, "231"),
    (#"--filter "db.k.find_one({'kind': {'\$exists': True}})""#, "1"),
    ("--filter \"db.k.find().sort('_id', -1)\"", "321"),
  ])
  func `it finds what was meant`(arguments: String, ids: String) async throws {
    let outcome = try await find(arguments)
    #expect(outcome.errors == "")
    #expect(outcome.lines.map { $0.dropFirst(7).prefix(1) }.joined() == ids)
  }

  @Test(arguments: [
    ("--filter 'db.k.find().hint({$natural: -1})'", "$natural"),
    ("--filter 'db.k.find({}, {}, {hint: {$natural: -1}})'", "$natural"),
    (#"--url 'where={}&hint={"$natural":-1}'"#, "$natural"),
    ("--filter '[{geoNear: {}}]'", "write $geoNear"),
    (
      #"--filter '[{$geoNear: {near: {__type: "GeoPoint", latitude: 50, longitude: 10}, distanceField: "d"}}]'"#,
      #"{type: "Point", coordinates: [10, 50]}"#
    ),
    ("--url /user/app/u1", "names no collection"), (#"--parse '{"where":"{"}'"#, "where"),
    (#"--parse '{"op":"unsubscribe","requestId":1}'"#, "has no query"),
    (#"--parse '{"where":{"a":1},"where":{"b":1}}'"#, "twice"),
    ("--box 51,9,49,11", "south edge"), ("--box 49,9,51", "SOUTH,WEST,NORTH,EAST"),
    ("'at = %@' --box 50,179,51,-179", "antimeridian"),
    ("--circle 50,10,2km --policy '{maxDistance: 1000}'", "maxDistance"),
  ])
  func `it says what is wrong`(arguments: String, cause: String) async throws {
    let outcome = try await find(arguments)
    #expect(outcome.status == 2 && outcome.output == "" && outcome.errors.contains(cause), "\(outcome)")
  }

  @Test(arguments: [
    ("--circle 50,10,1km --field dest", "may mean the coordinates in 'dest_lat'"),
    ("'dest = %@' --circle 50,10,1km", "may mean the coordinates in 'dest_lat'"),
    ("--near 50,10 --field dest_lat", "'dest_lat' holds no location"),
    ("'name = %@' --circle 50,10,1km", "'name' holds no location"),
    ("--circle 50,10,1km --field nope", "'nope' is no field"),
  ])
  func `a table's location never stands for a field that means something else`(
    arguments: String, cause: String
  )
    async throws
  {
    let outcome = try await run(
      "printf 'name,lat,lng,dest_lat,dest_lng\\nElm,50,10,60,20\\n' | geoquery find \(arguments) -")
    #expect(outcome.status == 2 && outcome.errors.contains(cause), "\(outcome)")
  }

  @Test(arguments: ["--box 45,5,48,11", "--polygon '45,5 48,5 48,11' --field geometry"])
  func `a flat shape alone does not skip areas`(shape: String) async throws {
    let outcome = try await run("geoquery find \(shape) Specs/data/countries.geojson")
    #expect(outcome.status == 2 && outcome.errors.contains("sees only points"), "\(outcome)")
  }

  @Test(.enabled(if: Subprocess.canRun("script"), "needs script, for a terminal"))
  func `a table fits the terminal, and keeps its distances`() async throws {
    let (x, y) = (String(repeating: "x", count: 50), String(repeating: "y", count: 50))
    let table = try await run(
      """
      echo '{"a":"\(x)","n":123456,"b":"\(y)","at":[10.5,50.5]}' > $TMPDIR/w.jsonl
      script -qec "stty cols 40; geoquery find --near 50.5,10.5 --distance-field m --output table $TMPDIR/w.jsonl" \\
        /dev/null | tr -d '\\r'
      """)
    #expect(
      table.lines.suffix(2) == ["\(x.prefix(26))…  123456  0.0", "not shown: b, at (choose with --fields)"])
  }
}
