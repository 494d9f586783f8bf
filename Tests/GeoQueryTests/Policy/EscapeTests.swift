import GeoQuery
import Testing

@Suite struct EscapeTests {
  private let collection = LocalCollection([
    ["_id": 1, "tenant": "acme", "name": "a", "salary": 9, "at": [0, 0], "home": [1, 1]],
    ["_id": 2, "tenant": "acme", "name": "b", "salary": 8, "at": [0, 1]],
    ["_id": 3, "tenant": "other", "name": "c", "at": [0, 0]],
  ])
  private let restricted: Query
  private let origin: Coordinate

  init() throws {
    origin = try Coordinate(latitude: 0, longitude: 0)
    restricted = try Query().restricted(
      by: Policy(
        fields: ["name", "at"], maxLimit: 2, maxDistance: .kilometers(5), require: ["tenant": "acme"]))
  }

  @Test func `a change that breaks the policy is forbidden`() {
    var replaced = restricted
    replaced.filter = Field("salary") > 1
    let changes: [() throws -> Query] = [
      { try restricted.fields(["salary"]) }, { try restricted.limit(3) },
      { try restricted.sorted(by: "salary") },
      { try restricted.near(origin, on: "home") },
      { try restricted.near(origin, on: "at", within: .kilometers(6)) },
      { restricted && Field("salary") > 1 }, { Query(Field("salary") > 1) && restricted }, { replaced },
      { restricted.rewriting { _ in Field("salary") > 1 } },
    ]
    for change in changes {
      #expect(#expect(throws: QueryError.self) { try collection.find(change()) }?.code == .forbidden)
    }
  }

  @Test func `a change that keeps to the policy stays under it`() throws {
    var replaced = restricted
    replaced.filter = .all([])
    let changed = try [
      restricted.fields([]), restricted.excludingFields(["salary"]), restricted.skip(0), replaced,
      restricted.rewriting { _ in .all([]) }, Query() && restricted,
    ]
    for query in changed {
      #expect(try collection.find(query).map(\.keys) == [["_id", "name", "at"], ["_id", "name", "at"]])
      #expect(try collection.count(query) == 2)
    }
    #expect(try collection.count(restricted.near(origin, on: "at")) == 1)
  }
}
