import GeoQuery
import Synchronization
import Testing

@Suite struct PipelineTests {
  private let cafes = LocalCollection([
    ["_id": 1, "stars": 5, "tags": ["tea", "cake"], "at": [10.5, 50.5]],
    ["_id": 2, "stars": 3, "tags": ["tea"], "at": [10.01, 50]],
  ])

  /// A backend of endless documents, which knows nothing of pipelines.
  private final class Counter: QueryBackend, Sendable {
    let given = Mutex(0)

    func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
      for number in 0..<(query.limit ?? 1000) {
        given.withLock { $0 += 1 }
        try body(["_id": Value(number), "at": [0.5, Value(number % 90)]])
      }
    }

    func count(_ query: Query) -> Int { 1000 }
  }

  private func pipeline(_ text: String) throws -> Pipeline {
    try Pipeline(document: ShellStatement(text).document)
  }

  @Test func `the manual's pipeline finds the nearest, with its distance`() throws {
    let pipeline = try Pipeline(stages: [
      ["$geoNear": ["near": ["type": "Point", "coordinates": [10, 50]], "distanceField": "metres"]],
      ["$limit": 1],
    ])
    let nearest = try QueryEngine(QueryDatabase(cafes)).reply(to: QueryRequest(pipeline)).documents
    #expect(nearest.map { $0["_id"] } == [2])
    #expect(nearest.first?["metres"]?.doubleValue?.rounded() == 716)
  }

  @Test func `stages that one query can say are left to the collection`() throws {
    let pipeline = try pipeline(
      "[{$geoNear: {near: [0, 0], distanceField: 'd'}}, {$sort: {d: 1}}, {$match: {a: 1}}, {$limit: 3}]")
    #expect(pipeline.stages.count == 1)
    #expect(pipeline.source.limit == 3 && pipeline.source.sort.isEmpty && pipeline.source.root != .always)
  }

  @Test func `a late limit stops the source, and a count reads no documents`() throws {
    let backend = Counter()
    func reply(_ text: String) throws -> [Document] {
      try QueryEngine(QueryDatabase(backend)).reply(to: QueryRequest(pipeline(text))).documents
    }
    #expect(try reply("[{$skip: 1}, {$count: 'n'}]") == [["n": 999]])
    #expect(try reply("[{$limit: 900}, {$match: {_id: {$gt: 2}}}, {$limit: 2}]").map { $0["_id"] } == [3, 4])
    #expect(backend.given.withLock { $0 } == 5)
  }

  @Test func `on a backend of one's own, $geoNear finds the location in the documents`() throws {
    let request = QueryRequest(
      try pipeline("[{$geoNear: {near: [0.5, -3], distanceField: 'd'}}, {$limit: 1}]"))
    #expect(try QueryEngine(QueryDatabase(Counter())).reply(to: request).documents.first?["d"] == 3.0)
  }

  @Test func `distinct values obey the query, new names and the policy`() throws {
    let engine = QueryEngine(QueryDatabase(cafes))
    var request = QueryRequest(Query()).renaming(["labels": "tags"])
    #expect(try engine.distinct("labels", in: request) == ["cake", "tea"])
    #expect(try engine.distinct("tags", in: QueryRequest(Query(Field("stars") < 4))) == ["tea"])
    request.policy = try Policy(maxLimit: 1)
    #expect(try engine.distinct("stars", in: request) == [3])
  }

  @Test func `a restricted query stays restricted as a pipeline`() throws {
    let query = try Query().restricted(by: Policy(fields: ["tags"], require: ["stars": 3]))
    let engine = QueryEngine(QueryDatabase(cafes))
    #expect(try engine.reply(to: QueryRequest(Pipeline(query))).documents == [["_id": 2, "tags": ["tea"]]])
    let error = #expect(throws: QueryError.self) { try engine.distinct("stars", in: QueryRequest(query)) }
    #expect(error?.code == .forbidden)
  }

  @Test func `a constant cannot blow a result up`() throws {
    let long = LocalCollection([["list": .array(Array(repeating: 0, count: 100_000))]])
    let query = try Query(MongoQuery(projection: ["list.x": .string(String(repeating: "x", count: 1 << 20))]))
    let error = #expect(throws: QueryError.self) {
      try QueryEngine(QueryDatabase(long)).reply(to: QueryRequest(query))
    }
    #expect(error?.code == .limit)
  }

  @Test func `an unknown stage is named, with its place`() {
    let error = #expect(throws: QueryError.self) { try pipeline("[{$limit: 1}, {$out: 'tags'}]") }
    #expect(error?.message == "stage 2: the stage $out is not supported")
  }
}
