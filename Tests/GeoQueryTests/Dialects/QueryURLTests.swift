import GeoQuery
import Testing

@Suite struct QueryURLTests {
  @Test(arguments: [
    (
      "https://example.com/parse/classes/Place?where=%7B%22a%22%3A%22x+y%2B%22%7D&order=-a,b&count=1#top",
      #"{"parse": {"where": {"a": "x y+"}, "order": "-a,b", "count": 1}}"#
    ),
    (#"where={"a":"why?/#"}&keys=a"#, #"{"parse": {"where": {"a": "why?/#"}, "keys": "a"}}"#),
    ("/classes/Place?limit=0", #"{"parse": {"limit": 0}}"#),
    ("/appdata/kid_1/places/?limit=0&tls=true", #"{"kinvey": {}}"#),
    (
      #"?query={"a":"%C3%A9"}&sort={"a":-1}&fields=a,b&skip=2"#,
      #"{"kinvey": {"query": {"a": "é"}, "sort": {"a": -1}, "fields": ["a", "b"], "skip": 2}}"#
    ),
    (#"GET /parse/classes/Place?where={"a":"x y"} HTTP/1.1"#, #"{"parse": {"where": {"a": "x y"}}}"#),
    ("/parse/classes/users/a%201?keys=name", #"{"parse": {"where": {"objectId": "a 1"}, "keys": "name"}}"#),
    ("https://example.com/parse/users/u1", #"{"parse": {"where": {"objectId": "u1"}}}"#),
    ("https://users/parse?limit=1", #"{"parse": {"limit": 1}}"#),
    (
      #"order=["-a","b"]&keys=["a"]&hint="a_1"&count=true"#,
      #"{"parse": {"order": "-a,b", "keys": "a", "count": 1}}"#
    ),
    (
      "/appdata/kid_1/places/twelve-bytes",
      #"{"kinvey": {"query": {"_id": {"$in": ["twelve-bytes", {"$oid": "7477656c76652d6279746573"}]}}}}"#
    ),
    (
      #"query={"at":{"$nearSphere":[1,2],"$maxDistance":"10"}}"#,
      #"{"kinvey": {"query": {"at": {"$nearSphere": [1, 2], "$maxDistance": 10}}}}"#
    ),
    ("sort=name", #"{"kinvey": {"sort": {"name": 1}}}"#),
    ("where={}&readPreference=SECONDARY", #"{"parse": {}}"#),
    ("skip=1&limit=2\n", #"{"mongo": {"skip": 1, "limit": 2}}"#),
    ("", #"{"mongo": {}}"#),
  ])
  func `a URL reads as its query document`(url: String, json: String) throws {
    #expect(try Query(url: url) == Query(document: Document(json: json)))
  }

  @Test(arguments: [
    ("where=%7", QueryError.Code.syntax),
    ("where=%FF", .syntax),
    ("where={a:1}", .syntax),
    ("where=[]", .syntax),
    ("sort=-name", .syntax),
    ("where={}&where={}", .invalidQuery),
    ("where={}&sort={}", .invalidQuery),
    ("wehre={}", .invalidQuery),
    ("where={}&rules=server", .invalidQuery),
    ("where={}&limit=ten", .invalidQuery),
    ("limit=0", .invalidQuery),
    ("include=owner", .unsupported),
    ("query={}&resolve=owner", .unsupported),
    ("/parse/users/me", .unsupported),
    ("/parse/classes/Place/a1B2/more", .unsupported),
    ("/appdata/kid_1/places/_count", .unsupported),
    ("POST /parse/classes/Place HTTP/1.1", .unsupported),
    ("where={}&readPreference=FASTEST", .invalidQuery),
  ])
  func `a bad URL is refused`(url: String, code: QueryError.Code) {
    #expect(#expect(throws: QueryError.self) { try Query(url: url) }?.code == code)
  }

  @Test(arguments: [Dialect.parse, .kinvey])
  func `a written URL reads back as the same query`(dialect: Dialect) throws {
    let query = try Query(
      MongoQuery(filter: ["a": "1+1 & é=%?#"], sort: ["a": -1, "b": 1], skip: 1, limit: 2))
    #expect(try MongoQuery(Query(url: query.url(in: dialect))).json == MongoQuery(query).json)
  }

  @Test func `near with no bound stays unbounded in a Parse URL`() throws {
    let query = try Query(MongoQuery(filter: ["at": ["$nearSphere": [0, 0]]]))
    let antipode = LocalCollection([["at": [180, 0]]] as [Document])
    #expect(try antipode.count(Query(url: query.url(in: .parse))) == 1)
    #expect(try Query(url: query.url(in: .parse)).warnings == [])
  }

  @Test(arguments: [(Dialect.mongo, "a"), (.parse, "_p_owner")])
  func `what a URL cannot carry is refused`(dialect: Dialect, key: String) throws {
    let query = try Query(MongoQuery(filter: [key: ["$exists": true]]))
    #expect(#expect(throws: QueryError.self) { try query.url(in: dialect) }?.code == .unsupported)
  }
}
