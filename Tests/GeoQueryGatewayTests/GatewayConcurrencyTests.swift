import GeoQuery
import GeoQueryGateway
import Testing

@Suite struct GatewayConcurrencyTests {
  /// A fresh gateway, so that its schemas and indexes are made while others ask for them.
  @Test(arguments: [true, false])
  func `many requests at once get the replies that each gets alone`(hasSchema: Bool) async throws {
    var collections = try cafes()
    if !hasSchema { collections["_SCHEMA"] = nil }
    let near = #"{"location":{"$nearSphere":{"__type":"GeoPoint","latitude":47,"longitude":8}}}"#
    let requests = ["/classes/Cafe?include=owner&where=" + near, "/classes/Review?include=cafe", "/users/me"]
      .flatMap { route in
        ["r:ann", "r:dan"].map {
          Gateway.Request(
            path: "/parse" + route,
            headers: [("X-Parse-Application-Id", "app"), ("X-Parse-Session-Token", $0)])
        }
      }
    let (alone, shared) = (
      Gateway(collections) { ($0.timeLimit, $0.isPublic) = (nil, true) },
      Gateway(collections) { ($0.timeLimit, $0.isPublic) = (nil, true) }
    )
    await withTaskGroup { group in
      for request in requests {
        let expected = alone.blockingResponse(to: request)
        #expect(expected.status == 200)
        for _ in 0..<4 { group.addTask { await shared.response(to: request).body == expected.body } }
      }
      for await isSame in group { #expect(isSame) }
    }
  }
}
