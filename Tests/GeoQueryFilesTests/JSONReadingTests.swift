import GeoQuery
import Testing

@testable import GeoQueryFiles

struct JSONReadingTests {
  private static let two = [#"{"a":1}"#, #"{"a":2}"#]

  @Test(arguments: [
    "{\"a\":1}\n{\"a\":2}", "{\"a\":1}{\"a\":2}", "{\n  \"a\": 1\n}\n{\n  \"a\": 2\n}\n",
    "{\"a\":1}\n{\"a\":\n2}\n",
    "[{\"a\":1},\n{\"a\":2}]", "[{\"a\":1}]\n[]\n[{\"a\":2}]", "\u{1E}{\"a\":1}\n\u{1E}{\"a\":2}\n",
    #"{"results":[{"a":1},{"a":2}],"count":2}"#, #"{"count":1,"results":[{"a":1}]} {"results":[{"a":2}]}"#,
    #"{"features":[{"properties":{"a":1},"type":"Feature"},{"type":"Feature","properties":{"a":2}}],"type":"FeatureCollection"}"#,
    #"[{"type":"Feature","properties":{"a":1}},{"type":"Feature","properties":{"a":2}}]"#,
  ])
  func `records are found in any arrangement, across any block's end`(text: String) throws {
    for size in [1, 2, 3, 7, 1000] { #expect(try DataFile(text).inBlocks(of: size).json() == Self.two) }
  }

  @Test(arguments: ["", " \n", "[]", #"{"results":[]}"#, #"{"type":"FeatureCollection","features":[]}"#])
  func `an empty file or list has no documents`(text: String) throws {
    #expect(try DataFile(text).json() == [])
  }

  @Test(arguments: [
    #"{"_id":1,"results":[{"a":1}]}"#, #"{"results":[{"a":1}],"name":"race"}"#, #"{"results":[1,2]}"#,
    #"{"features":["wifi"],"name":"inn"}"#, #"{"features":[]}"#, #"{"objectId":"x","name":"inn"}"#,
    #"{"_id":1,"type":"Feature","properties":{},"geometry":null}"#, #"{"a":"}]\"{"}"#,
    #"{"_id":1,"at":{"__type":"GeoPoint","latitude":1,"longitude":2}}"#,
  ])
  func `a document that only resembles an export is left as it is`(text: String) throws {
    #expect(try DataFile(text).json() == [text])
    #expect(try DataFile("[\(text)]").inBlocks(of: 3).json() == [text])
  }

  @Test func `stored documents in a list of results are left as they are`() throws {
    let record = #"{"_id":1,"createdAt":"today"}"#
    #expect(try DataFile(#"{"results":[\#(record)]}"#).json() == [record])
  }

  @Test(arguments: [
    ("```json\n{\"a\":1}\n```", "Markdown"), ("[\n// places\n{\"a\":1}]", "no comments"),
    ("{\"a\":1}\n\u{FEFF}{\"a\":2}", "byte-order mark"),
  ])
  func `what was copied along with the JSON is named`(text: String, cause: String) throws {
    #expect(try failure { try DataFile(text).json() }.hint?.contains(cause) == true)
  }

  @Test(arguments: [
    #"{"_id" : ObjectId("650000000000000000000001"), "n" : NumberInt(5), "s" : "}'"}"#,
    "{\n  \"_id\" : ObjectId(\"650000000000000000000001\"),\n  \"n\" : 5, \"s\": \"}'\"\n}\n",
    "[\n  {\n    _id: ObjectId('650000000000000000000001'),\n    n: 5,\n    s: '}\\''\n  }\n]",
  ])
  func `a record may be written as the shell prints it`(text: String) throws {
    let expected = #"{"_id":{"$oid":"650000000000000000000001"},"n":5,"s":"}'"}"#
    for size in [1, 7, 1000] { #expect(try DataFile(text).inBlocks(of: size).json() == [expected]) }
    #expect(try DataFile(text).count(Query(filter: #"{"n": 5}"#)) == 1)
  }

  @Test(
    arguments: [
      ("{at: ISODate('2020-01-01'), 'd': {e: [{n: 1}, {n: 2}]}, s: 'x}'}", "d.e"),
      ("{results: [{objectId: 'a'}, {objectId: 'b'}]}", nil),
      ("[{\n'a}':1\n},{k:[\n'\"']}]", nil),
    ] as [(String, String?)])
  func `a wrapper or a list may be in the shell's notation`(text: String, path: String?) throws {
    #expect(try DataFile(text) { $0.recordsPath = path }.count(Query()) == 2)
  }

  @Test(arguments: [#"{"a":1,}"#, #"{"day":2024/01/05}"#, #"{"a":soon}"#, #"{"a":ObjectId("x")}"#])
  func `a mistake is not taken for the shell's notation`(text: String) throws {
    #expect(try failure { try DataFile(text).json() }.code == .invalidData)
  }

  @Test func `records may differ in their keys, order and spacing`() throws {
    let lines = [
      #"{"a":1,"b":"x"}"#, #"{"b":"y","a":2}"#, #"{"a":  3 , "b" :"z" }"#, #"{"ab":0,"a":4}"#, #"{}"#,
      #"{"\u0061":5}"#, #"{"a key that is longer than thirty-two bytes":0,"a":6}"#,
    ]
    let file = try DataFile(Array(repeating: lines, count: 5).joined().joined(separator: "\n"))
    let expected = try lines.map { try Document(json: $0) }
    #expect(try Array(file.documents().suffix(lines.count)) == expected)
    for number in 1...6 { #expect(try file.count(Query(filter: #"{"a": \#(number)}"#)) == 5) }
  }

  @Test func `a sequence may mix features and collections`() throws {
    let (one, two) = (
      #"{"type":"Feature","properties":{"a":1}}"#, #"{"type":"Feature","properties":{"a":2}}"#
    )
    func collection(_ feature: String) -> String { #"{"type":"FeatureCollection","features":[\#(feature)]}"# }
    for text in [one + "\n" + collection(two), collection(one) + "\n" + two, "[\(one),\(collection(two))]"] {
      #expect(try DataFile(text).json() == Self.two)
    }
  }

  @Test func `the format overrides the content`() throws {
    let feature = #"{"type":"Feature","properties":{"a":1},"geometry":null}"#
    #expect(try DataFile(feature).json() == [#"{"a":1,"geometry":null}"#])
    #expect(try DataFile(feature) { $0.format = .json }.json() == [feature])
    #expect(try DataFile(#"{"objectId":"x"}"#) { $0.format = .parse }.json() == [#"{"_id":"x"}"#])
  }

  @Test func `a property never hides a feature's id, and is never lost`() throws {
    let text = #"{"type":"Feature","id":1,"properties":{"id":"b","geometry":"round"},"geometry":null}"#
    #expect(
      try DataFile(text).json() == [#"{"id":1,"properties":{"id":"b","geometry":"round"},"geometry":null}"#])
  }

  @Test(arguments: [
    ("{\"a\":1}\n\n{\"a\":}\n{\"a\":2}", "data:3: expected a JSON value"),
    ("{\"a\":1,\n{\"a\":2}\n", "data:1: the JSON ends early"),
    ("{\"a\":1}\r{\"a\":2}\r5", "data:3: expected a JSON object, found a number"),
    ("{\"a\":1},\n{\"a\":2}", "data:1: unexpected text after the record"),
    ("// places\n{\"a\":1}\n", "data:1: expected a JSON value"),
    ("```json\n[\n{\"a\":1}\n]\n```", "data:1: expected a JSON value"),
    ("[\n{\"a\":1},\n{\n\"a\":tru}]", "data:4: expected a JSON value"),
    ("[\n{\"a\":1}\n{\"a\":2}]", "data:3: expected ',' or ']' after a record"),
    ("[\n{\"a\":1},\n]", "data:3: expected a record before ']'"),
    ("[\n{\"a\":1},\n{\"a\":2}", "data:3: the JSON ends early"),
    ("[\n{\"a\":\"open},\n{\"a\":2}]", "data:2: a string holds a raw control character"),
    ("{\"results\":[{\"a\":1}]\n,\"count\":}", "data:2: expected a JSON value"),
    ("{\"type\":\"FeatureCollection\",\"features\":[\n{\"a\":1}]}", "data:2: expected a GeoJSON Feature"),
  ])
  func `a bad record stops the run with its line`(text: String, message: String) throws {
    for size in [1, 5, 1000] {
      // The query reads no field, and the fault is found all the same.
      let error = try failure { try DataFile(text).inBlocks(of: size).count(Query()) }
      #expect(error.code == .invalidData)
      #expect(error.message.hasPrefix(message), "\(error)")
    }
  }

  @Test(arguments: ["{\"a\":1}\n{\"a\":\nnope\n{\"a\":2}\n", "[{\"a\":1},\n{\"a\":x}, 7,\n{\"a\":2}]"])
  func `bad records can be skipped, and are counted`(text: String) throws {
    let file = try DataFile(text) { $0.skipsInvalidRecords = true }
    #expect(try file.inBlocks(of: 4).json() == Self.two)
    let warning = try #require(try file.warnings().first)
    #expect(warning.code == .skippedRecords)
    #expect(warning.message.hasPrefix("data: skipped 2 invalid records; the first is at line 2: "))
  }

  @Test func `a cut-off array is an error even when bad records are skipped`() throws {
    let error = try failure { try DataFile("[{\"a\":1},{\"a\"") { $0.skipsInvalidRecords = true }.json() }
    #expect(error.message.contains("ends early"))
  }

  @Test func `an error after a skipped record names that record`() throws {
    let text = "[\n{\"a\":[1},\n{\"a\":2}\n]"
    let error = try failure { try DataFile(text) { $0.skipsInvalidRecords = true }.json() }
    #expect(error.hint?.contains("skipped at line 2") == true)
    #expect(error.hint?.contains("cut short") == true)
  }

  @Test(arguments: ["%@", "[%@]"])
  func `a record may be 100 levels deep, and no more`(frame: String) throws {
    func file(depth: Int) throws -> DataFile {
      let record = String(repeating: #"{"a":"#, count: depth) + "1" + String(repeating: "}", count: depth)
      return try DataFile(frame.replacing("%@", with: record))
    }
    #expect(try file(depth: 100).count(Query()) == 1)
    #expect(try failure { try file(depth: 101).count(Query()) }.code == .limit)
    #expect(
      try failure { try DataFile(String(repeating: "[", count: 1_000_000)).count(Query()) }.code == .limit)
  }

  @Test func `an overlong line is refused, or skipped without losing count of the lines`() throws {
    let text = "{\"a\":1}\n{\"a\":\"" + String(repeating: "x", count: 17 << 20) + "\"}\n{\"a\":2}\n"
    let error = try failure { try DataFile(text).count(Query()) }
    #expect((error.code, error.message) == (.limit, "data:2: the record is larger than 16 MiB"))
    var options = ReadOptions()
    options.skipsInvalidRecords = true
    let everything = try LocationCheck(DataFile(bytes: text.utf8, options: options), field: "a")
    var lines: [Int] = []
    _ = try everything.run { lines.append($0.line) }
    #expect(lines == [1, 3])
    #expect(try withPipe(of: text, options: options) { try $0.json() } == Self.two)
  }

  @Test(arguments: [
    #"{"type":"FeatureCollection","crs":%@,"features":[]}"#,
    #"{"type":"FeatureCollection","features":[],"crs":%@}"#,
    #"{"type":"Feature","crs":%@,"properties":{},"geometry":null}"#,
    #"{"type":"Feature","geometry":{"type":"Point","coordinates":[1,2],"crs":%@}}"#,
  ])
  func `a foreign reference system fails a geo query wherever it stands`(frame: String) throws {
    func count(_ filter: String, in crs: String) throws -> Int {
      try DataFile(frame.replacing("%@", with: crs)).count(Query(filter: filter))
    }
    let near = #"{"geometry": {"$nearSphere": [1, 2]}}"#
    for crs in [
      #"{"type":"name","properties":{"name":"EPSG:3857"}}"#, #"{"type":"EPSG","properties":{"code":3857}}"#,
    ] {
      #expect(try failure { try count(near, in: crs) }.description.contains("3857"))
      #expect(try count(#"{"n": 1}"#, in: crs) == 0)
    }
    let usual = #"{"type":"name","properties":{"name":"urn:ogc:def:crs:OGC:1.3:CRS84"}}"#
    #expect(try count(near, in: usual) == (frame.contains("Point") ? 1 : 0))
  }

  @Test(
    arguments: [
      (Array(#"{"type":"Topology","objects":{},"arcs":[]}"#.utf8), "TopoJSON"),
      ([0x50, 0x4B, 3, 4], "Excel"), ([0, 0, 0, 0, 1, 0, 0, 0], "binary"),
      (Array("<!DOCTYPE html>\n<p>a, b".utf8), "web page"),
      (Array(#"var places = [{"a":1,"b":2}];"#.utf8), "neither JSON nor a table"),
      (Array("just words\nand more".utf8), "neither JSON nor a table"),
    ] as [([UInt8], String)])
  func `what is no data file is named for what it is`(bytes: [UInt8], cause: String) throws {
    #expect(try failure { try DataFile(bytes: bytes) }.message.contains(cause))
  }

  @Test func `a missing file or a folder is named`() throws {
    #expect(try failure { try DataFile(path: samplePath("none")) }.message.contains("none: cannot be opened"))
    #expect(try failure { try DataFile(path: samplePath("inputs")) }.message.hasSuffix("inputs: is a folder"))
  }
}
