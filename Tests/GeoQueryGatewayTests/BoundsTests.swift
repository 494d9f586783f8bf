import Dispatch
import GeoQuery
import GeoQueryGateway
import Testing

/// What one request, and all of them together, may cost.
@Suite struct BoundsTests {
  private static let posts: [Document] = (0..<20).map {
    [
      "_id": .string("p\($0)"), "title": "t",
      "body": .string("\($0)" + String(repeating: "x", count: 50_000)),
    ]
  }

  @Test func `each limit gives its refusal`() throws {
    let gateway = try Gateway(cafes())
    func subqueries(_ count: Int) -> Document {
      let one: Value = ["cafe": ["$inQuery": ["className": "Cafe", "where": [:]]]]
      return ["where": ["$or": .array(Array(repeating: one, count: count))]]
    }
    #expect(gateway.get("/classes/Review", subqueries(100)).status == 200)
    #expect(gateway.get("/classes/Review", subqueries(101))["code"] == 154)
    #expect(gateway.get("/classes/Cafe", ["include": .array((0...200).map { "k\($0)" })])["code"] == 154)
    #expect(
      gateway.get("/classes/Cafe", ["comment": .string(String(repeating: "x", count: 2 << 20))]).status == 413
    )
  }

  @Test func `includes that multiply are refused, not written`() {
    let selves = Array(repeating: ParsePointer(className: "A", objectId: "a").parseValue, count: 100)
    let object: Document = [
      "_id": "a", "all": .array(selves), "bytes": .binary(Array(repeating: 0, count: 1 << 20)),
    ]
    let gateway = Gateway(["A": [object]]) { ($0.timeLimit, $0.isPublic) = (nil, true) }
    #expect(gateway.get("/classes/A", ["include": "all.all.all.all.all.all"])["code"] == 154)
  }

  @Test(arguments: [(3, nil), (40, 154)] as [(Int, Value?)])
  func `nesting counts through a where that is text`(levels: Int, code: Value?) throws {
    var text = "{}"
    for _ in 0..<levels {
      let escaped = text.replacing("\\", with: "\\u005c").replacing("\"", with: "\\u0022")
      text = #"{"cafe":{"$inQuery":{"className":"Review","where":"\#(escaped)"}}}"#
    }
    #expect(try Gateway(cafes()).get("/classes/Review", ["where": .string(text)])["code"] == code)
  }

  @Test func `what a request holds counts against the memory`() {
    let gateway = Gateway(["Post": Self.posts]) { ($0.memoryLimit, $0.isPublic) = (2 << 20, true) }
    let select: Value = ["title": ["$select": ["key": "body", "query": ["className": "Post"]]]]
    for parameters: Document in [[:], ["keys": "", "where": select]] {
      #expect(gateway.get("/classes/Post", parameters).text.contains("needs more memory"))
    }
    #expect(gateway.get("/classes/Post", ["limit": 5]).status == 200)
  }

  @Test func `a request is turned away while others hold the memory`() async {
    let (isHolding, mayEnd) = (AsyncStream<Void>.makeStream(), DispatchSemaphore(value: 0))
    let stalled = WatchedBackend(LocalCollection()) { _ in
      isHolding.continuation.yield()
      mayEnd.wait()
    }
    var options = Gateway.Options(applicationID: "app")
    (options.memoryLimit, options.timeLimit) = (8 << 20, nil)
    let schema = LocalCollection([["_id": "Post"], ["_id": "Slow"]])
    let gateway = Gateway(
      QueryDatabase(["_SCHEMA": schema, "Post": LocalCollection(Self.posts), "Slow": stalled]),
      options: options)
    let large = Gateway.Request(
      path: "/parse/classes/Slow?comment=" + String(repeating: "x", count: 200_000),
      headers: [("X-Parse-Application-Id", "app")])
    async let first = gateway.response(to: large)
    for await _ in isHolding.stream { break }
    let busy = gateway.get("/classes/Post")
    #expect(busy.status == 503 && busy["code"] == 155)
    mayEnd.signal()
    #expect(await first.status == 200)
    #expect(gateway.get("/classes/Post").status == 200)
  }

  @Test(
    arguments: [
      ["keys": "title"], ["excludeKeys": "body"], ["keys": "title", "where": ["title": ["$regex": "t|u"]]],
      [
        "keys": "title",
        "where": ["at": ["$nearSphere": ["__type": "GeoPoint", "latitude": 1, "longitude": 1]]],
      ],
      ["keys": "next.title"],
      ["keys": "", "where": ["title": ["$select": ["key": "title", "query": ["className": "Post"]]]]],
    ] as [Document])
  func `a server is asked only for the fields that are needed`(parameters: Document) throws {
    let post: Document = ["_id": "a", "title": "t", "body": "long", "at": [1, 1], "_p_next": "Post$a"]
    let backend = WatchedBackend(LocalCollection([post])) { query in
      let sent = try query.projection?.apply(to: post) ?? post
      #expect(sent["body"] == nil)
    }
    let schema = LocalCollection([["_id": "Post", "at": "geopoint", "next": "*Post"]])
    let gateways = [backend as QueryDatabase.Collection, LocalCollection([post])].map {
      Gateway(QueryDatabase(["_SCHEMA": schema, "Post": $0]), options: Gateway.Options(applicationID: "app"))
    }
    let replies = gateways.map { $0.get("/classes/Post", parameters) }
    #expect(replies[0].text == replies[1].text && replies[0]["results"]?.arrayValue?.count == 1)
  }
}

/// A user's own backend, which shows each query to `watch` first.
private struct WatchedBackend: QueryBackend, Sendable {
  let collection: LocalCollection
  let watch: @Sendable (Query) throws -> Void

  init(_ collection: LocalCollection, watch: @escaping @Sendable (Query) throws -> Void) {
    (self.collection, self.watch) = (collection, watch)
  }

  func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    try watch(query)
    try collection.forEach(matching: query, body)
  }

  func count(_ query: Query) throws(QueryError) -> Int { try collection.count(query) }
}
