import GeoQuery
import Testing

@Suite struct ModelConcurrencyTests {
  private struct Pin: Codable, Identifiable {
    var id: Int
    var at: [Double]
  }

  @Test func `tasks edit their own copies of one collection, and see no other's edits`() async throws {
    let shared = ModelCollection<Pin>(documents: (0..<50).map { ["id": Value($0), "at": [Value($0), 0]] })
    let query = try Query().near(Coordinate(latitude: 0, longitude: 0), on: "at").limit(3)
    try await withThrowingTaskGroup { group in
      for id in 0..<8 {
        group.addTask {
          #expect(try shared.find(id: id)?.at == [Double(id), 0])
          var own = shared
          try own.remove(id: 0)
          try own.insert(Pin(id: 100 + id, at: [0.5, 0]))
          #expect(try own.find(query).map(\.id) == [100 + id, 1, 2])
          #expect(try shared.find(query).map(\.id) == [0, 1, 2])
          #expect(try shared.find(id: 100 + id) == nil)
        }
      }
      try await group.waitForAll()
    }
  }
}
