import GeoQuery
import GeoQueryFiles
import GeoQueryGateway
import Testing

struct BuilderRequestTests {
  @Test func `the gateway answers the builder's includes and sub-queries`() async throws {
    let folder =
      String(#filePath.dropLast("Tests/GeoQueryGatewayTests/BuilderRequestTests.swift".count))
      + "Specs/apps/cafes"
    let gateway = Gateway(try DataFolder(path: folder).load(), options: Gateway.Options(applicationID: "app"))

    let owners = ParseQuery(className: "_User").whereKey("username", equalTo: "ann")
    let cafes = ParseQuery(className: "Cafe").whereKey("owner", matchesQuery: owners).includeKey("owner")
    let path = try "/parse" + cafes.path()

    let response = await gateway.response(
      to: Gateway.Request(method: "GET", path: path, headers: [("X-Parse-Application-Id", "app")]))
    let results = try #require(
      Document(json: String(decoding: response.body, as: UTF8.self))["results"]?.arrayValue)
    #expect(Set(results.map { $0.documentValue?["owner"]?.documentValue?["username"] }) == ["ann"])
    #expect(
      #expect(throws: QueryError.self) { try Query(ParseQuery().includeKey("owner")) }?.code == .unsupported)
  }
}
