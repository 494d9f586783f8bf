import GeoQuery
import Testing

struct IndexConcurrencyTests {
  @Test func `many tasks can make and read the index at once`() async throws {
    var area = Area(longitude: 180, latitude: 0)
    let documents = (0..<500).map { area.document(id: $0) }
    let (indexed, scanned) = (LocalCollection(documents), LocalCollection(documents).withoutIndexes)
    let queries = try (0..<40).map { try area.query(kind: $0 % Area.queryKinds) }
    try await withThrowingTaskGroup { group in
      for query in queries { group.addTask { try #expect(indexed.ids(query) == scanned.ids(query)) } }
      try await group.waitForAll()
    }
  }

  @Test func `copies that share an index change and search it apart`() async throws {
    var area = Area(longitude: 0, latitude: 0)
    let original = LocalCollection((0..<300).map { area.document(id: $0) })
    _ = try original.count(area.query(kind: 5))
    let work = try (0..<8).map { (area.document(id: $0), try area.query(kind: 12 + $0)) }
    try await withThrowingTaskGroup { group in
      for (document, query) in work {
        group.addTask {
          var copy = original
          try copy.update(document)
          try #expect(copy.ids(query) == copy.withoutIndexes.ids(query))
          try #expect(original.ids(query) == original.withoutIndexes.ids(query))
        }
      }
      try await group.waitForAll()
    }
  }
}
