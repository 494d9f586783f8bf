import GeoQuery
import Synchronization
import Testing

@Suite struct StageTests {
  /// A backend that counts what it is asked.
  private final class Watched: QueryBackend, Sendable {
    let base = LocalCollection((0..<1000).map { ["_id": Value($0), "pay": Value(10 * $0)] })
    let asked = Mutex((queries: 0, documents: 0))

    func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
      let found = try base.find(query)
      asked.withLock { $0 = ($0.queries + 1, $0.documents + found.count) }
      try found.forEach(body)
    }

    func count(_ query: Query) throws(QueryError) -> Int { try base.count(query) }
  }

  private let people = Watched()
  private var engine: QueryEngine

  init() {
    let shops = (0..<200).map { number -> Document in
      ["_id": Value(number), "owner": Value(number / 2), "list": .array((0..<300).map { Value($0) })]
    }
    engine = QueryEngine(QueryDatabase(["shops": LocalCollection(shops), "people": people]))
  }

  private func request(_ text: String) throws -> QueryRequest {
    QueryRequest(try Pipeline(document: ShellStatement(text).document), collection: "shops")
  }

  private func failure(_ request: QueryRequest) -> QueryError? {
    #expect(throws: QueryError.self) { try engine.reply(to: request) }
  }

  @Test(arguments: [
    "localField: 'owner', foreignField: '_id'",
    "let: {id: '$owner'}, pipeline: [{$match: {$expr: {$eq: ['$_id', '$$id']}}}]",
  ])
  func `a join asks for the keys of many rows at once`(keys: String) throws {
    let reply = try engine.reply(
      to: request("[{$lookup: {from: 'people', \(keys), as: 'by'}}, {$project: {pay: {$first: '$by.pay'}}}]"))
    #expect(reply.documents.map { $0["pay"]?.intValue } == (0..<200).map { $0 / 2 * 10 })
    #expect(people.asked.withLock { $0 } == (2, 100))
  }

  @Test mutating func `a join is under the policy of the collection that it names`() throws {
    engine.policies["people"] = try Policy(fields: [], require: ["pay": ["$gt": 0]])
    let join = "{$lookup: {from: 'people', localField: 'owner', foreignField: '_id', as: 'by'}}"
    let reply = try engine.reply(to: request("[{$limit: 3}, \(join), {$project: {_id: 0, by: 1}}]"))
    #expect(reply.documents == [["by": []], ["by": []], ["by": [["_id": 1]]]])
  }

  @Test func `a join with no such collection is refused, even if no row comes`() throws {
    let error = failure(
      try request("[{$match: {owner: -1}}, {$lookup: {from: 'peeple', pipeline: [], as: 'x'}}]"))
    #expect(error?.hint?.contains("people") == true)
  }

  @Test func `an expression reads a field by its new name`() throws {
    let query = try Query(
      MongoQuery(filter: ["$expr": ["$gt": [["$add": ["$boss.age", 1]], "$$ROOT.boss"]]]))
    let renamed = try MongoQuery(query.renaming(["boss": "owner"])).filter
    #expect(renamed == ["$expr": ["$gt": [["$add": ["$owner.age", 1]], "$owner"]]])
  }

  @Test func `an expression is a node of the public tree`() throws {
    let expression = try QueryExpression(["$lt": ["$owner", ["$divide": ["$_id", 2]]]])
    guard case .expression(let read) = Query(Filter(.expression(expression))).filter.node else {
      throw QueryError(.invalidQuery, "another node")
    }
    var fields: [String] = []
    read.walk { if case .field(let path) = $0 { fields.append(path.text) } }
    #expect(fields == ["owner", "_id"])
  }

  @Test func `an error names the stage, the field and the document`() throws {
    let error = failure(try request("[{$skip: 1}, {$set: {share: {$divide: [1, '$owner']}}}]"))
    #expect(error?.message == "$addFields of the document 1: in 'share': $divide cannot divide by zero")
  }

  @Test func `a constant that an earlier stage makes is no unknown field`() throws {
    let reply = try engine.reply(to: request("[{$project: {kind: 'shop'}}, {$sortByCount: '$kind'}]"))
    #expect(reply.documents == [["_id": "shop", "count": 200]] && reply.warnings == [])
  }

  @Test func `an expression has no Kinvey form`() throws {
    let query = try Query(MongoQuery(filter: ["$expr": ["$gt": ["$a", 1]]]))
    #expect(#expect(throws: QueryError.self) { try KinveyQuery(query) }?.code == .unsupported)
  }

  @Test func `a value that doubles stops at the limit on size`() throws {
    let doubling = String(repeating: "{$set: {list: {$concatArrays: ['$list', '$list']}}}, ", count: 40)
    #expect(failure(try request("[\(doubling){$count: 'n'}]"))?.code == .limit)
  }

  @Test(arguments: [
    "{$set: {a: '$list', b: '$list'}}, {$unwind: '$list'}, {$unwind: '$a'}, {$unwind: '$b'}",
    "{$set: {a: {$map: {input: '$list', in: {$sum: {$map: {input: '$list', in: {$sum: {$map: {input: '$list', in: 1}}}}}}}}}}",
  ])
  func `the time limit stops what multiplies`(stages: String) throws {
    var request = try request("[\(stages), {$count: 'n'}]")
    request.timeLimit = .milliseconds(50)
    #expect(failure(request)?.message.contains("time limit") == true)
  }
}
