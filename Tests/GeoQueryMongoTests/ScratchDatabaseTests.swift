import GeoQuery
import GeoQuerySpec
import Testing

@Suite(.enabled(if: OwnServer.isAvailable, "needs the MongoDB trait and mongod")) struct ScratchDatabaseTests
{
  private struct Abandoned: Error {}

  @Test func `a run has a database of its own, which is dropped however the run ends`() async throws {
    let server = try await OwnServer()
    try server.run(["insert": "documents", "documents": [["_id": 1]]], in: "app")
    func databases() throws -> Set<String> {
      let list = try server.run(["listDatabases": 1, "nameOnly": true])["databases"]?.arrayValue ?? []
      return Set(list.compactMap { $0.documentValue?["name"]?.stringValue })
        .subtracting(["admin", "config", "local"])
    }
    let specCase = try SpecFile(
      yaml: "{spec: 1, data: [{_id: 2}], cases: [{name: a, query: {mongo: {}}, expect: {ids: [2]}}]}",
      path: "t.yaml"
    ).cases[0]
    for isAbandoned in [false, true] {
      var (failures, during) = (["never ran"], Set<String>())
      try? MongoTarget.with(uri: "mongodb://\(server.address)/app", timeout: .seconds(120)) { target in
        (failures, during) = (specCase.run(on: [target]).failures, try databases())
        if isAbandoned { throw Abandoned() }
      }
      #expect(failures == [])
      #expect(during.count == 2)
      #expect(try databases() == ["app"])
    }
    #expect(try server.run(["count": "documents", "query": ["_id": 1]], in: "app")["n"] == 1)
  }
}
