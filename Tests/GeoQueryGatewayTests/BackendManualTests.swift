import GeoQuery
import GeoQueryFiles
import GeoQueryGateway
import Testing

/// The examples of `docs/backend.md` and `docs/policies.md`.
struct BackendManualTests {
  @Test func `a host passes a request on`() async throws {
    let (folder, masterKey) = (cafesFolder, "secret")
    let database = try DataFolder(path: folder).load()
    let gateway = Gateway(database, options: Gateway.Options(applicationID: "app", masterKey: masterKey))
    try gateway.checkOptions()

    let request = Gateway.Request(
      method: "GET", path: "/parse/classes/Cafe?count=1&limit=0",
      headers: [("X-Parse-Application-Id", "app")],
      peerAddress: "192.0.2.7", caller: .user("bob"))
    let response = await gateway.response(to: request)
    #expect(response.status == 200 && response["count"] == 12)
  }

  @Test func `a restricted query carries its rules`() throws {
    let (query, tenant) = (try Query(url: #"where={"stars":4}"#), "acme")
    let policy = try Policy(
      fields: ["name", "stars"], allowsPatterns: false, maxLimit: 100, require: ["tenant": .string(tenant)])
    let mongo = try MongoQuery(query.restricted(by: policy))
    #expect(
      mongo.json == #"{"filter":{"stars":4,"tenant":"acme"},"limit":100,"projection":{"name":1,"stars":1}}"#)
  }
}
