import GeoQuery
import Testing

@testable import GeoQueryFiles

struct SearchTests {
  private static let lines = (0..<600).map { number in
    #"{"_id":\#(number),"stars":\#(number % 5),"note":"\#(String(repeating: "x", count: number % 40))","#
      + #""at":[\#(number * 7 % 60),\#(number * 11 % 50)]}"#
  }

  @Test(arguments: [
    #"{}"#, #"{"filter": {"stars": 3}, "skip": 7, "limit": 30}"#,
    #"{"sort": {"stars": -1}, "skip": 3, "limit": 9, "projection": {"note": 1}}"#,
    #"{"filter": {"at": {"$nearSphere": [20, 20]}}, "skip": 2, "limit": 5}"#,
    #"{"filter": {"at": {"$near": [20, 20], "$maxDistance": 9}, "stars": {"$gt": 0}}, "projection": {"at": 0}}"#,
  ])
  func `a scan gives what a collection gives, over any blocks and files`(json: String) throws {
    let (query, text) = (try Query(mongo: json), Self.lines.joined(separator: "\n"))
    let collection = LocalCollection(try Self.lines.map { try Document(json: $0) })
    let expected = try collection.find(query)
    #expect(try DataFile(text).inBlocks(of: 300).find(query) == expected)
    #expect(try DataFile(text).inBlocks(of: 300).count(query) == collection.count(query))
    #expect(try DataFile("[\(Self.lines.joined(separator: ","))]").inBlocks(of: 300).find(query) == expected)

    let halves = try [Self.lines[..<250], Self.lines[250...]].map { try DataFile($0.joined(separator: "\n")) }
    #expect(try FileSearch(halves).search(query).reply().documents == expected)
  }

  @Test(arguments: [
    #"{"filter": {"location": {"$geoWithin": {"$centerSphere": [[20, 20], 0.2]}}, "stars": {"$gt": 0}}}"#,
    #"{"filter": {"location": {"$geoWithin": {"$box": [[0, 10], [40, 20]]}}}}"#,
    #"{"filter": {"location": {"$geoWithin": {"$geometry": {"type": "Polygon", "coordinates": [[[0, 20], [59, 20], [59, 30], [0, 30], [0, 20]]]}}}}}"#,
    #"{"filter": {"location": {"$not": {"$geoWithin": {"$box": [[0, 10], [40, 20]]}}}}}"#,
    #"{"filter": {"location": {"$nearSphere": [20, 20]}}, "skip": 1, "limit": 4}"#,
    #"{"filter": {"location": {"$near": [20, 20], "$maxDistance": 9}}}"#,
  ])
  func `passing over far latitudes loses no match`(json: String) throws {
    let rows = (0..<600).map { "\($0),\($0 % 5),\($0 * 11 % 50),\($0 * 7 % 60)\n" }
    let table = try DataFile("id,stars,lat,lng\n" + rows.joined())
    let (query, documents) = (try Query(mongo: json), try table.documents())
    let collection = LocalCollection(documents)
    for file in [table, try DataFile(documents.map(\.json).joined(separator: "\n"))] {
      #expect(try file.inBlocks(of: 300).find(query) == collection.find(query))
      #expect(try file.inBlocks(of: 300).count(query) == collection.count(query))
    }
  }

  @Test(arguments: [
    #"{"a":1,"at":[1,80],"b":01}"#, #"{"a":1,"at":[1,80.],"b":1}"#, #"{"a":1,"at":[1,80],"b":1} x"#,
  ])
  func `a far record is checked all the same`(bad: String) throws {
    let (near, far) = (#"{"a":1,"at":[1,1],"b":1}"# + "\n", #"{"a":1,"at":[1,80],"b":1}"# + "\n")
    let good = String(repeating: near + far + far + far, count: 100)
    let query = try Query(filter: #"{"at": {"$geoWithin": {"$center": [[1, 1], 1]}}}"#)
    let error = try failure { try DataFile(good + bad + "\n" + good).inBlocks(of: 700).count(query) }
    #expect(error.message.hasPrefix("data:401:"))
  }

  @Test func `an endless pipe is left at the limit`() throws {
    let query = try Query(mongo: #"{"limit": 3}"#)
    #expect(try withPipe(of: Self.lines[0] + "\n", repeats: .max) { try $0.find(query).count } == 3)
  }

  @Test func `an endless line is refused`() throws {
    let text = #"{"a":""# + String(repeating: "x", count: 1 << 20)
    #expect(try failure { try withPipe(of: text, repeats: .max) { try $0.count(Query()) } }.code == .limit)
  }

  @Test func `a long pipe streams, and can be read only once`() throws {
    try withPipe(of: Self.lines.joined(separator: "\n") + "\n", repeats: 8) { file throws in
      #expect(try file.locationField() == "at")
      #expect(try file.count(Query()) == 4800)
      #expect(try failure { try file.count(Query()) }.message.contains("only once"))
    }
  }

  @Test func `the results before a bad line are delivered, and a limit before it is no error`() throws {
    let file = try DataFile(Self.lines.joined(separator: "\n") + "\n{oops}\n").inBlocks(of: 300)
    var count = 0
    #expect(
      try failure { try file.forEach(matching: Query()) { _ in count += 1 } }.message.hasPrefix("data:601:"))
    #expect(count == 600)
    #expect(try file.find(Query(mongo: #"{"limit": 600}"#)).count == 600)
  }

  @Test(arguments: [
    (#"{"stras": 1}"#, QueryWarning.Code.unknownField),
    (#"{"at": {"$geoWithin": {"$box": [[0, 52], [50, 60]]}}}"#, .swappedCoordinates),
  ])
  func `the data's warnings come from one pass over a pipe`(filter: String, code: QueryWarning.Code) throws {
    let warnings = try withPipe(of: Self.lines.joined(separator: "\n") + "\n", repeats: 3) { file in
      try file.warnings(counting: Query(filter: filter))
    }
    #expect(warnings.map(\.code) == [code])
  }

  @Test func `a geo field that any feature has means itself`() throws {
    let plain = #"{"type":"Feature","properties":{},"geometry":{"type":"Point","coordinates":[1,1]}}"# + "\n"
    let text = String(repeating: plain, count: 2000) + plain.replacing("{}", with: #"{"door":[1,1]}"#)
    let query = try Query(filter: #"{"door": {"$geoWithin": {"$center": [[1, 1], 1]}}}"#)
    #expect(try DataFile(text).count(query) == 1)
    #expect(try failure { try withPipe(of: text) { try $0.count(query) } }.message.hasPrefix("pipe:2001:"))
  }

  @Test func `each file gives an absent geo field its own meaning`() throws {
    let files = try ["kinvey.json", "places.geojson", "x-y.csv"].map {
      try DataFile(path: samplePath("inputs/\($0)"))
    }
    let query = try Query(
      mongo: #"{"filter": {"_geoloc": {"$nearSphere": [-74, 41]}}, "limit": 3, "projection": {"_geoloc": 1}}"#
    )
    let keys = try FileSearch(files).search(query).reply().documents.map(\.keys.last)
    #expect(keys == ["_geoloc", "geometry", "location"])
  }

  @Test(
    arguments: [
      (#"{"range":[1,5],"spot":[2.5,1.5]}"#, "spot"), (#"{"size":{"w":1.5,"h":2}}"#, nil),
      (#"{"address":{"coord":[2.5,1.5]}}"#, "address.coord"),
      (#"{"_id":1,"stops":[{"at":{"x":1.5,"y":2}}]}"#, "stops.at"),
      (#"{"stops":[{"at":{"x":1.5,"y":2}}]}"#, "at"),
      (#"{"area":{"type":"Polygon","coordinates":[]},"loc":[1,2]}"#, "loc"),
    ] as [(String, String?)])
  func `the location's field is found by its name and its form`(text: String, field: String?) throws {
    #expect(try DataFile(text).locationField() == field)
  }

  @Test func `two fields that are as likely are not chosen between`() throws {
    #expect(
      try failure { try DataFile(#"{"from":[1.5,2],"to":[3.5,4]}"#).locationField() }.remedies
        == [.locationField])
  }

  @Test func `the check refuses just the locations that MongoDB was recorded to refuse`() throws {
    let file = try DataFile(path: samplePath("locations.jsonl"))
    var refused: [Value?] = []
    _ = try LocationCheck(file, field: "a.loc").run { refused.append($0.id) }
    #expect(try refused == file.find(Query(filter: #"{"refused": true}"#)).map { $0["_id"] })
    #expect(refused.count == 162)
  }

  @Test func `the check names the three outlines that MongoDB refuses`() throws {
    var refusals: [LocationCheck.Refusal] = []
    let outcome = try LocationCheck(DataFile(path: samplePath("countries.geojson"))).run {
      refusals.append($0)
    }
    #expect(refusals.map(\.id) == ["Sudan", "North Korea", "Somaliland"])
    #expect(refusals.map(\.line) == [16, 97, 169])
    #expect(outcome.documentCount == 177)
    #expect(outcome.warnings == [])
  }
}
