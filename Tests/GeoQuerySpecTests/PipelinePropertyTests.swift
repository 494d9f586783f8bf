import GeoQuery
import GeoQuerySpec
import Testing

@Suite struct PipelinePropertyTests {
  private static let fields = ["a", "b.p", "s", "tags", "geo", "flat", "stops.at"]
  private static let require: Document = ["n": ["$gte": 1]]

  private struct Outcome: Equatable {
    var documents: [Document] = []
    var warnings: [QueryWarning] = []
    var error: QueryError?

    init(_ query: Document, over data: [Document], under policy: Policy? = nil) {
      do {
        let engine = QueryEngine(QueryDatabase(LocalCollection(data)), policy: policy)
        let reply = try engine.reply(to: QueryRequest(document: query))
        (documents, warnings) = (reply.documents, reply.warnings)
      } catch {
        self.error = error
      }
    }
  }

  @Test(arguments: 1...6 as ClosedRange<UInt64>)
  func `under a policy, a pipeline answers as if only what is allowed were stored`(seed: UInt64) throws {
    var generator = QueryGenerator(seed: seed)
    let (stored, others) = (generator.data.documents, QueryGenerator(seed: seed + 100).data.documents)
    let policy = try Policy(fields: Self.fields, require: Self.require)
    let visible = try LocalCollection(stored).find(Query().restricted(by: policy))
    let isRequired = try PreparedQuery(Query(MongoQuery(filter: Self.require)))
    let changed = try stored.enumerated().map { index, document in
      var (document, other) = (document, others[index % others.count])
      guard try isRequired.matches(document) else {
        other["n"] = nil
        return other
      }
      // `d` and `far` are where the pipelines put their distances.
      for key in ["loc", "d", "far"] { document[key] = other["loc"] }
      return document
    }
    var answered = 0
    for index in 0..<150 {
      let query = index % 3 == 0 ? generator.nextQuery(in: [.mongo]) : generator.nextPipeline()
      let outcome = Outcome(query, over: stored, under: policy)
      #expect(outcome == Outcome(query, over: changed, under: policy), "\(query)")
      guard outcome.error == nil, Pipeline.isPipeline(query) else { continue }
      #expect(outcome.documents == Outcome(query, over: visible).documents, "\(query)")
      answered += outcome.documents.isEmpty ? 0 : 1
    }
    #expect(answered >= 5)
  }

  @Test(arguments: 1...4 as ClosedRange<UInt64>)
  func `a pipeline that is written and read back gives the same documents`(seed: UInt64) throws {
    var generator = QueryGenerator(seed: seed)
    let data = generator.data.documents
    var compared = 0
    for index in 0..<150 {
      let query = index % 2 == 0 ? generator.nextQuery(in: [.mongo, .kinvey]) : generator.nextPipeline()
      let expected = Outcome(query, over: data)
      guard expected.error == nil else { continue }
      let written: Document
      do {
        written = try Pipeline(document: query).document()
      } catch {
        #expect(error.code == .unsupported, "\(query)")
        continue
      }
      let actual = Outcome(try Document(json: written.json), over: data)
      #expect(actual.error == nil && actual.documents == expected.documents, "\(query) became \(written)")
      compared += 1
    }
    #expect(compared > 100)
  }
}
