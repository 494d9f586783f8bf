import Foundation
import GeoQuery
import Testing

@testable import GeoQueryFiles

/// The same twelve places in every form, with the answers that MongoDB 8.0 gives for them.
struct SampleFileTests {
  static let names = [
    "mongoexport-relaxed.jsonl", "mongoexport-canonical.jsonl", "mongoexport-array.json", "mongoexport.csv",
    "parse-stored.jsonl", "parse-rest.json", "parse-dashboard.json", "parse-dashboard.csv", "kinvey.json",
    "places.geojson", "places.geojsons", "lat-lng.csv", "x-y.csv", "excel-semicolon.csv", "excel-1252.csv",
    "geonames.txt",
  ]

  private func locationField(of name: String) -> String {
    name == "kinvey.json" ? "_geoloc" : name.hasPrefix("places") ? "geometry" : "location"
  }

  private func ids(_ documents: [Document]) -> [Int?] {
    documents.map { $0["_id"] ?? $0["id"] }.map { $0?.intValue ?? $0?.stringValue.flatMap { Int($0) } }
  }

  private func circleQuery(on field: String) throws -> Query {
    let circle = try Circle(center: Coordinate(latitude: 42.3133, longitude: -71.1271), radius: .meters(7000))
    return try Query(KinveyQuery(format: "\(field) = %@ AND population >= 1000", circle))
  }

  @Test(arguments: names)
  func `a circle finds the same places in every form`(name: String) throws {
    let file = try DataFile(sample: name)
    let query = try circleQuery(on: locationField(of: name))
    #expect(try ids(file.find(query)) == [101, 103, 104, 106, 108])
    #expect(try ids(file.inBlocks(of: 50).find(query)) == [101, 103, 104, 106, 108])
    #expect(try ids(LocalCollection(file.documents()).find(query)) == [101, 103, 104, 106, 108])
    #expect(try file.count(query) == 5)
    #expect(try file.locationField() == locationField(of: name))
    #expect(try file.warnings(counting: query) == [])
  }

  @Test(arguments: names)
  func `zeros, empty cells, quotes and accents survive in every form`(name: String) throws {
    let zip = name == "geonames.txt" ? "admin4" : "zip"
    let format = "\(locationField(of: name)) == nil OR \(zip) == '01907' OR name == %@ OR name BEGINSWITH %@"
    let query = try Query(KinveyQuery(format: format, #"Peña "Alta", North"#, #""Old""#))
    #expect(try ids(DataFile(sample: name).find(query)) == [103, 105, 108, 112])
  }

  @Test(arguments: ["places.geojson", "places.geojsons", "lat-lng.csv", "geonames.txt"])
  func `an absent geo field means the location that the reader names`(name: String) throws {
    let file = try DataFile(sample: name)
    let query = try circleQuery(on: "_geoloc")
    let copies = try file.documents().map { try Document(json: Value.document($0).json(style: .lossless)) }
    for backend in try [file, file.load(), LocalCollection(file.documents()), LocalCollection(copies)]
      as [any QueryBackend]
    {
      #expect(try ids(backend.find(query)) == [101, 103, 104, 106, 108])
    }
  }

  @Test(arguments: ["parse-rest.json", "parse-dashboard.json"])
  func `a Parse export reads as Parse Server stores it`(name: String) throws {
    let stored = try DataFile(path: samplePath("inputs/parse-stored.jsonl")).documents()
    let read = try DataFile(sample: name).documents()
    #expect(read.count == 12)
    for (mine, theirs) in zip(read, stored) {
      #expect(Value.document(mine).order(to: .document(theirs)) == 0)
    }
  }

  @Test func `the dashboard's table has Parse's ids, dates and permissions`() throws {
    let stored = try DataFile(path: samplePath("inputs/parse-stored.jsonl")).documents()[0]
    let read = try DataFile(path: samplePath("inputs/parse-dashboard.csv")).documents()[0]
    for key in ["_id", "location", "_rperm"] { #expect(read[key] == stored[key]) }
    // The table gives whole seconds.
    #expect(read["_created_at"]?.json == #"{"$date":"2021-03-01T09:30:00.000Z"}"#)
    #expect(read["_updated_at"]?.json == #"{"$date":"2021-04-10T09:30:00.000Z"}"#)
  }

  @Test(arguments: names.filter { $0 != "excel-1252.csv" })
  func `a file reads the same however it was saved`(name: String) throws {
    let text = try sampleText(name).replacing("\r\n", with: "\n").replacing("\u{FEFF}", with: "")
    let expected = try DataFile(text).json()
    let saved: [[UInt8]] = [
      Array(("\u{FEFF}" + text).utf8),
      Array(text.replacing("\n", with: "\r\n").utf8),
      Array(text.replacing("\n", with: "\r").utf8),
      Array(("\n \n" + text + "\n\n").utf8),
      Array(text.dropLast(text.hasSuffix("\n") ? 1 : 0).utf8),
      ("\u{FEFF}" + text).utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] },
      ("\u{FEFF}" + text).utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 0xFF)] },
    ]
    #expect(expected.count == 12)
    for (index, bytes) in saved.enumerated() {
      #expect(try DataFile(bytes: bytes).inBlocks(of: 97).json() == expected, "form \(index)")
    }
    #expect(try withPipe(of: text) { try $0.json() } == expected)
  }

  @Test func `the example in the manual runs`() throws {
    let path = samplePath("inputs/excel-semicolon.csv")
    let query = try circleQuery(on: "_geoloc")

    var options = ReadOptions()
    options.textColumns = ["id"]
    let file = try DataFile(path: path, options: options)
    let nearby = try file.find(query)  // one pass over the file
    let places = try LocalCollection(file.documents())  // in memory, for many queries

    #expect(nearby.map { $0["id"] } == ["101", "103", "104", "106", "108"])
    #expect(try places.find(query) == nearby)
  }
}
