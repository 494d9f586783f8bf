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

  @Test func `models throws for a record that does not decode`() throws {
    let shops = ModelCollection<Shop>(documents: [["id": 1, "name": "Elm"], ["id": 2]])
    #expect(#expect(throws: QueryError.self) { try shops.models }?.message.hasPrefix("document 2") == true)
  }

  @Test func `a URL must name a file`() throws {
    let url = try #require(URL(string: "https://example.com/shops.jsonl"))
    #expect(#expect(throws: QueryError.self) { try DataFile(path: url) }?.code == .invalidData)
  }
}
