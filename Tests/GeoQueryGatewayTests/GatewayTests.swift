import Foundation
import GeoQuery
import GeoQueryGateway
import Testing

/// What a spec cannot say. The replies themselves are in `Specs/exchanges` and `Specs/gateway`.
@Suite struct GatewayTests {
  private static let count: Document = ["count": 1, "limit": 0]
  private static let appID = (name: "x-parse-application-id", value: "app")

  @Test(arguments: [
    (Gateway.Caller.anonymous, 10), (.user("cat"), 11), (.user("bob"), 12),
    (.user("cat", roles: ["staff"]), 12),
    (.master, 15),
  ])
  func `the host may say who the caller is`(caller: Gateway.Caller, visible: Int) throws {
    #expect(try Gateway(cafes()).get("/classes/Cafe", Self.count, as: caller)["count"] == Value(visible))
  }

  @Test func `the host's word overrides the master key`() throws {
    let request = Gateway.Request(
      path: "/parse/classes/Cafe?count=1&limit=0", headers: [Self.appID, ("X-Parse-Master-Key", "master")],
      peerAddress: "::1", caller: .anonymous)
    #expect(try Gateway(cafes()).blockingResponse(to: request)["count"] == 10)
  }

  @Test(
    arguments: [
      (nil, "127.0.0.1", 200), (nil, "::1", 200), (nil, "::ffff:127.0.0.1", 200), (nil, "192.0.2.7", 403),
      (nil, nil, 403), ("192.0.2.0/24", "192.0.2.7", 200), ("192.0.2.0/24", "192.0.3.7", 403),
      ("0.0.0.0/0", "192.0.2.7", 200), ("0.0.0.0/0", "2001:db8::1", 403),
      ("2001:db8::/32", "2001:db8::1", 200), ("::/0", "2001:db8::1", 200), ("::/0", "192.0.2.7", 403),
    ] as [(String?, String?, Int)])
  func `the master key is taken only from its addresses`(range: String?, peer: String?, status: Int) {
    let gateway = Gateway([:]) { options in
      if let range { options.masterKeyAddresses = [range].compactMap(Gateway.AddressRange.init) }
    }
    let request = Gateway.Request(
      path: "/parse/classes/A", headers: [Self.appID, ("X-Parse-Master-Key", "master")], peerAddress: peer)
    #expect(gateway.blockingResponse(to: request).status == status)
  }

  @Test(
    arguments: [(nil, "master"), ("", ""), ("master", "maste"), ("master", "mastermaster")]
      as [(String?, String)])
  func `no other key is the master key`(set: String?, sent: String) {
    let body: Document = [
      "_method": "GET", "_ApplicationId": "app", "_MasterKey": .string(sent), "distinct": "a",
    ]
    let request = Gateway.Request(
      method: "POST", path: "/parse/aggregate/A", body: Array(body.json.utf8), peerAddress: "::1")
    #expect(Gateway([:]) { $0.masterKey = set }.blockingResponse(to: request).status == 403)
  }

  @Test func `an include costs one query for each class and level`() throws {
    let database = ChangingDatabase(try cafes())
    let response = database.gateway().get(
      "/classes/Review", ["include": "author,cafe.owner,cafe.regulars,cafe.district"])
    #expect(response.status == 200)
    let queries = database.state.withLock { $0.queries }.filter { $0 != "_SCHEMA" && $0 != "_Hooks" }
    #expect(queries.sorted() == ["Cafe", "District", "Review", "_User", "_User"])
  }

  @Test func `a database that is down declines a read without its cause, until it is back`() throws {
    let database = ChangingDatabase(try cafes())
    let gateway = database.gateway()
    database.state.withLock { $0.isDown = true }
    let response = gateway.get("/classes/Cafe")
    #expect(response.status == 405 && response["code"] == 119)
    #expect(response.failure?.code == .backend && !response.text.contains("db.internal"))
    database.state.withLock { $0.isDown = false }
    #expect(gateway.get("/classes/Cafe").status == 200)
  }

  @Test(arguments: [false, true])
  func `a server's schema and hooks are read with each request, and losing the schema opens nothing`(
    isPublic: Bool
  ) throws {
    let database = ChangingDatabase(try cafes())
    let gateway = database.gateway { $0.isPublic = isPublic }
    #expect(gateway.get("/classes/Cafe").status == 200)
    database.state.withLock {
      $0.collections["_Hooks"] = [["className": "Cafe", "triggerName": "afterFind"]]
    }
    #expect(gateway.get("/classes/Cafe").status == 405)
    database.state.withLock { $0.collections["_SCHEMA"] = nil }
    let response = gateway.get("/classes/Order")
    #expect(response.status == 400 && response["code"] == 119)
  }

  @Test func `a server's object that has its ACL in REST form is hidden`() {
    let database = ChangingDatabase([
      "_SCHEMA": [["_id": "Note"]], "Note": [["_id": "a", "ACL": ["ann": ["read": true]]]],
    ])
    #expect(database.gateway().get("/classes/Note")["results"] == [])
  }

  @Test func `a cancelled request and a late one end as time-outs`() async throws {
    let request = Gateway.Request(path: "/parse/classes/Cafe", headers: [Self.appID])
    let gateway = try Gateway(cafes())
    #expect(await gateway.response(to: request).status == 200)
    let task = Task {
      withUnsafeCurrentTask { $0?.cancel() }
      return await gateway.response(to: request)
    }
    #expect(await task.value["code"] == 124)
    #expect(try Gateway(cafes()) { $0.timeLimit = .zero }.blockingResponse(to: request)["code"] == 124)
  }

  @Test(
    arguments: [("", 400, nil), ("?limit=20000", 200, 10_000), ("?skip=1", 200, 10_000)]
      as [(String, Int, Int?)])
  func `a Kinvey list is capped`(query: String, status: Int, count: Int?) throws {
    let gateway = Gateway(["rows": (0...10_000).map { ["_id": Value($0)] }]) { $0.api = .kinvey }
    let response = gateway.blockingResponse(
      to: Gateway.Request(path: "/appdata/app/rows" + query, caller: .master))
    #expect(response.status == status)
    #expect(try Value(json: response.text).arrayValue?.count == count)
  }

  @Test func `an error carries the headers of CORS`() {
    let headers = Gateway([:]).blockingResponse(to: Gateway.Request(path: "/elsewhere")).headers
    #expect(headers.contains { $0 == ("Access-Control-Allow-Origin", "*") })
  }

  @Test(arguments: [
    ("GET", "/parse/classes/login", "", true), ("POST", "/parse/classes/A", #"{"_method":"GET"}"#, true),
    ("POST", "/parse/classes/A", "{}", false),
    ("POST", "/parse/classes/A", #"{"_method":"GET","_method":"PUT"}"#, false),
    ("DELETE", "/parse/classes/A/a", #"{"_method":"GET"}"#, false),
    ("GET", "/parse/%4Cogin?username=a", "", false),
    ("POST", "/parse/functions/f", #"{"_method":"GET"}"#, false),
    ("GET", "/parse/classes/../login", "", false),
  ])
  func `a read is told from a write`(method: String, path: String, body: String, isRead: Bool) {
    #expect(Gateway.Request(method: method, path: path, body: Array(body.utf8)).isRead == isRead)
  }

  @Test func `a date is written as the text that reads back as it`() {
    for instant in stride(from: -62_167_219_200_000 as Int64, to: 253_402_300_800_000, by: 7_777_777_777) {
      var text = ByteBuffer()
      let isWritten = text.append(isoDate: instant)
      let read = ISODate.milliseconds(from: text.string)
      #expect(isWritten && read == instant)
    }
  }
}
