import Foundation
import GeoQuery
import GeoQueryFiles
import Testing

/// A collection of models loses nothing that its file held.
final class ModelKeepingTests {
  private struct Shop: Codable, Identifiable {
    struct Clerk: Codable {
      var name: String
    }

    var id: Int
    var name: String
    var note: String?
    var owner: Clerk?
    var staff: [Clerk]?
  }

  private let folder = FileManager.default.temporaryDirectory.appending(path: UUID().uuidString)

  init() throws { try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true) }

  deinit { try? FileManager.default.removeItem(at: folder) }

  private func file(_ name: String, _ text: String) throws -> URL {
    let url = folder.appending(path: name)
    try Data(text.utf8).write(to: url)
    return url
  }

  @Test func `an update keeps the fields that the model lacks`() throws {
    let url = try file(
      "my shops.jsonl",
      #"{"id":1,"vat":7,"name":"Elm","note":"x","owner":{"name":"O","age":50},"#
        + #""staff":[{"name":"A","pay":1},{"name":"B","pay":2}]}"#)
    var shops = try ModelCollection<Shop>(contentsOf: url)
    var shop = try #require(try shops.find(id: 1))
    (shop.name, shop.note) = ("Oak", nil)
    shop.owner?.name = "P"
    shop.staff?.removeFirst()
    try shops.update(shop)
    try shops.save(to: url)
    #expect(
      try DataFile(path: url).documents() == [
        [
          "id": 1, "vat": 7, "name": "Oak", "owner": ["name": "P", "age": 50],
          "staff": [["name": "B", "pay": 2]],
        ]
      ])
  }

  @Test func `an update keeps a row's coordinates`() throws {
    var shops = try ModelCollection<Shop>(contentsOf: file("shops.csv", "id,name,lat,lng\n1,Elm,50.5,10.5\n"))
    try shops.update(Shop(id: 1, name: "Oak"))
    let near = try Query().near(
      Coordinate(latitude: 50.5, longitude: 10.5), on: "location", within: .meters(1))
    #expect(try shops.find(near).map(\.name) == ["Oak"])
  }

  @Test(arguments: [
    ("shops.csv", "id,name\n1,Elm\n"), ("shops.txt", "id,name\n1,Elm\n"),
    ("shops.json", #"[{"id":1,"name":"Elm"}]"#),
    ("shops.json", #"{"ttl":9,"data":[{"id":1,"name":"Elm","lat":1,"lng":2}]}"#),
    ("shops.json", #"{"id":9,"data":[{"id":1,"name":"Elm","lat":1,"lng":2}]}"#),
    ("shops", #"{"type":"Feature","id":1,"properties":{"name":"Elm"},"geometry":null}"#),
  ])
  func `a file of another format is not overwritten`(name: String, text: String) throws {
    let url = try file(name, text)
    let shops = try ModelCollection<Shop>(contentsOf: url)
    #expect(#expect(throws: QueryError.self) { try shops.save(to: url) }?.code == .invalidData)
    #expect(try String(contentsOf: url, encoding: .utf8) == text)
  }

  @Test(arguments: ["shops.json", "shops.ndjson", "shops"], 0...2)
  func `what was saved can be saved again`(name: String, count: Int) throws {
    let (url, shops) = (
      folder.appending(path: name), try ModelCollection((0..<count).map { Shop(id: $0, name: "Elm") })
    )
    try shops.save(to: url)
    try shops.save(to: url)
    #expect(try String(contentsOf: url, encoding: .utf8).count { $0 == "\n" } == count)
  }

  @Test func `records that were skipped are not erased`() throws {
    let url = try file("shops.jsonl", "{\"id\":1,\"name\":\"Elm\"}\n{\"id\":2,\n")
    var options = ReadOptions()
    options.skipsInvalidRecords = true
    let shops = try ModelCollection<Shop>(contentsOf: url, options: options)
    #expect(#expect(throws: QueryError.self) { try shops.save(to: url) }?.hint == "save to another file")
    try shops.save(to: folder.appending(path: "good.jsonl"))
  }

  @Test func `an element never gets the fields of another`() throws {
    let staff: Value = [["name": "A", "pay": 1], ["name": "B", "pay": 2], ["name": "C", "pay": 3]]
    var shops = ModelCollection<Shop>(documents: [["id": 1, "name": "Elm", "staff": staff]])
    func update(_ names: String...) throws(QueryError) {
      try shops.update(Shop(id: 1, name: "Elm", staff: names.map(Shop.Clerk.init)))
    }
    #expect(
      #expect(throws: QueryError.self) { try update("B", "c", "D") }?.message.hasPrefix("staff: ") == true)
    try update("A", "B", "c")
    try update("B", "c")
    try update("B", "c", "D")
    #expect(
      shops.storedDocuments[0]["staff"] == [
        ["name": "B", "pay": 2], ["name": "c", "pay": 3], ["name": "D"],
      ])
  }

  private struct Pin: Codable, Identifiable {
    var id: Int
    var location: Coordinate?
  }

  @Test(arguments: [
    (
      #"{"id":1,"location":{"lat":1,"lng":2,"off":5}}"#,
      #"{"id":1,"location":{"lat":48.5,"lng":2.5,"off":5}}"#
    ),
    (
      #"{"id":1,"location":{"type":"Point","coordinates":[2,1,30],"of":"x"}}"#,
      #"{"id":1,"location":{"type":"Point","coordinates":[2.5,48.5,30],"of":"x"}}"#
    ),
    (#"{"id":1,"lat":1,"lng":2}"#, #"{"id":1,"lat":48.5,"lng":2.5,"location":[2.5,48.5]}"#),
    (
      #"{"id":1,"wkt":"POINT (2 1)","n":3}"#,
      #"{"id":1,"n":3,"location":{"type":"Point","coordinates":[2.5,48.5]}}"#
    ),
  ])
  func `a moved point keeps its form, and leaves nothing stale`(stored: String, expected: String) throws {
    var pins = try ModelCollection<Pin>(contentsOf: file("pins.jsonl", stored))
    let moved = try Coordinate(latitude: 48.5, longitude: 2.5)
    try pins.update(Pin(id: 1, location: moved))
    #expect(pins.storedDocuments.map(\.json) == [expected])
    #expect(try pins.count(Field("location") == moved) == 1)
    try pins.update(Pin(id: 1))
    #expect(try pins.find(id: 1)?.location == nil)
  }

  @Test func `coordinates out of range make no location`() throws {
    struct Stop: Codable, Identifiable { var id, lat, lng: Double }
    var stops = try ModelCollection<Stop>(contentsOf: file("stops.csv", "id,lat,lng\n1,50,10\n"))
    let error = #expect(throws: QueryError.self) { try stops.insert(Stop(id: 2, lat: 148, lng: 2)) }
    #expect(error?.code == .invalidGeometry)
  }

  @Test func `models throws for a record that does not decode`() throws {
    let shops = ModelCollection<Shop>(documents: [["id": 1, "name": "Elm"], ["id": 2]])
    #expect(#expect(throws: QueryError.self) { try shops.models }?.message.hasPrefix("document 2") == true)
  }

  @Test func `a URL must name a file`() throws {
    let url = try #require(URL(string: "https://example.com/shops.jsonl"))
    #expect(#expect(throws: QueryError.self) { try DataFile(path: url) }?.code == .invalidData)
  }
}
