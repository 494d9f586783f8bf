import GeoQuery
import Testing

@Suite struct ParseLearningTests {
  private static let ann: Value = ["__type": "Pointer", "className": "_User", "objectId": "ann"]
  private static let shops: [Document] = [
    ["_id": 1, "owner": .null], ["_id": 2, "_p_owner": "_User$ann", "fans": []],
    ["_id": 3, "_p_owner": "_User$bob", "fans": [ann]],
  ]

  private func reply(to parse: Document, policy: Policy? = nil, in shops: [Document] = shops) throws
    -> QueryReply
  {
    try QueryEngine(QueryDatabase(LocalCollection(shops)), policy: policy)
      .reply(to: QueryRequest(document: ["parse": .document(parse)]))
  }

  @Test(
    arguments: [
      (["owner": ["$exists": true]], [2, 3]), (["owner": .null], [1]), (["owner": ["$in": ["bob"]]], [3]),
      (["fans": ann], [3]),
    ] as [(Document, [Value])])
  func `pointers and arrays are learnt from the data`(constraints: Document, ids: [Value]) throws {
    #expect(try reply(to: ["where": .document(constraints)]).documents.compactMap { $0["_id"] } == ids)
  }

  @Test func `a key through a learnt pointer is refused`() {
    #expect(#expect(throws: QueryError.self) { try reply(to: ["keys": "owner.name"]) }?.code == .unsupported)
  }

  @Test func `a document that a policy hides teaches nothing`() throws {
    let shops: [Document] = [["_id": 1, "_p_owner": "_User$ann"], ["_id": 2, "owner": "Ann"]]
    let found = try reply(to: ["where": ["owner": "Ann"]], policy: Policy(require: ["_id": 2]), in: shops)
    #expect(found.documents == [shops[1]])
  }

  @Test func `an SDK's body is read without its credentials`() throws {
    let body: Document = ["_method": "GET", "_ApplicationId": "app", "where": #"{"a": 1}"#, "limit": "2"]
    #expect(try ParseMessage(body).document == ["parse": ["where": ["a": 1], "limit": 2, "rules": "server"]])
    #expect(throws: QueryError.self) { try ParseMessage(["_method": "PUT"]) }
  }
}
