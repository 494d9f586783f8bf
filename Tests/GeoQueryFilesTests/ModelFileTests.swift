import Foundation
import GeoQuery
import GeoQueryFiles
import Testing

@Suite final class ModelFileTests {
  /// With these keys and no `_id`, a file of them looks like a Parse export.
  private struct Note: Codable, Equatable, Identifiable {
    var objectId: String
    var createdAt = Date(timeIntervalSince1970: 1.5)
    var at: Coordinate
    var id: String { objectId }
  }

  private let folder = NSTemporaryDirectory() + UUID().uuidString

  init() throws { try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true) }

  deinit { try? FileManager.default.removeItem(atPath: folder) }

  @Test(arguments: [0, 1, 3]) func `a saved collection opens as it was`(count: Int) throws {
    let notes = try (0..<count).map {
      Note(objectId: "n\($0)\n", at: try Coordinate(latitude: Double($0), longitude: 2))
    }
    try ModelCollection(notes).save(to: folder + "/notes.jsonl")
    #expect(try ModelCollection<Note>(contentsOf: folder + "/notes.jsonl").find(Query()) == notes)
  }

  @Test func `saving replaces the file whole, and keeps what the model does not know`() throws {
    let line =
      #"{"objectId":"a","createdAt":"2024-01-01T00:00:00Z","at":{"lat":42,"lng":-71},"extra":1}"# + "\n"
    let (path, link) = (folder + "/notes.jsonl", folder + "/link.jsonl")
    try Data(line.utf8).write(to: URL(filePath: path))
    try FileManager.default.createSymbolicLink(atPath: link, withDestinationPath: path)
    let reader = try FileHandle(forReadingFrom: URL(filePath: path))

    var notes = try ModelCollection<Note>(contentsOf: link)
    let boston = try Coordinate(latitude: 42, longitude: -71)
    try notes.insert(Note(objectId: "b", at: boston))
    #expect(try notes.find(Query().near(boston, on: "at", within: .meters(1))).map(\.at) == [boston, boston])
    try notes.save(to: link)

    #expect(try reader.readToEnd() == Data(line.utf8))
    #expect(try String(contentsOfFile: path, encoding: .utf8).hasPrefix(line + #"{"objectId":"b""#))
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: folder).sorted() == ["link.jsonl", "notes.jsonl"])
  }

  @Test func `a file that cannot be written is named`() throws {
    let error = #expect(throws: QueryError.self) {
      try ModelCollection([Note]()).save(to: folder + "/no/notes.jsonl")
    }
    #expect(error?.message.contains("/no/notes.jsonl: cannot be written") == true)
  }
}
