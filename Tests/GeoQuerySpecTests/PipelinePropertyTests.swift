import GeoQuery
import GeoQuerySpec
import Testing

@Suite struct PipelinePropertyTests {
  private static let fields = [
    "a", "b.p", "s", "tags", "geo", "flat", "stops.at", "x", "i", "t", "k", "l", "o.p", "items",
  ]
  private static let require: Document = ["n": ["$not": ["$lt": 1]]]

  private struct Outcome: Equatable {
    var documents: [Document] = []
    var warnings: [QueryWarning] = []
    var error: QueryError?

    init(
      _ query: Document, over data: [Document], and others: [String: [Document]], under policy: Policy? = nil
    ) {
      do {
        var database = QueryDatabase(others.mapValues { LocalCollection($0) })
        database.setCollection(LocalCollection(data), named: nil)
        var engine = QueryEngine(database)
        var request = QueryRequest(document: query)
        if policy != nil {
          engine.policies["others"] = try Policy(fields: ["k", "i", "x"], require: ["i": ["$ne": 1]])
        }
        request.policy = policy
        let reply = try engine.reply(to: request)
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
        other["n"] = 0
        return other
      }
      // `d` and `far` are where the pipelines put their distances.
      for key in ["loc", "d", "far", "w", "r0"] { document[key] = other["loc"] }
      return document
    }
    let joined = generator.others
    let shown = joined.mapValues { documents in
      documents.filter { $0["i"]?.intValue != 1 }.map {
        Document($0.filter { ["_id", "k", "i", "x"].contains($0.key) }.map { ($0, $1) })
      }
    }
    var answered = 0
    for index in 0..<240 {
      let query =
        index % 3 == 0
        ? generator.nextQuery(in: [.mongo])
        : index % 3 == 1 ? generator.nextPipeline() : generator.nextComputation()
      let outcome = Outcome(query, over: stored, and: joined, under: policy)
      #expect(outcome == Outcome(query, over: changed, and: shown, under: policy), "\(query)")
      // A policy turns a leading exclusion into an inclusion, which leaves no emptied parent.
      guard outcome.error == nil, Pipeline.isPipeline(query),
        try Pipeline(document: query).source.projection?.isInclusion != false
      else { continue }
      #expect(outcome.documents == Outcome(query, over: visible, and: shown).documents, "\(query)")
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
      let query =
        index % 3 == 0
        ? generator.nextQuery(in: [.mongo, .kinvey])
        : index % 3 == 1 ? generator.nextPipeline() : generator.nextComputation()
      let expected = Outcome(query, over: data, and: generator.others)
      guard expected.error == nil else { continue }
      let written: Document
      do {
        written = try Pipeline(document: query).document()
      } catch {
        #expect(error.code == .unsupported, "\(query)")
        continue
      }
      let actual = Outcome(
        try Document(json: Value.document(written).json(style: .lossless)), over: data, and: generator.others)
      #expect(actual.error == nil && actual.documents == expected.documents, "\(query) became \(written)")
      compared += 1
    }
    #expect(compared > 90)
  }

  @Test func `the generator writes every operator, accumulator and stage`() {
    var generator = QueryGenerator(seed: 1)
    let names = QueryExpression.Operator.all.map(\.name) + Accumulator.allCases.map(\.rawValue)
    var unseen = Set(
      names + ["$let", "$map", "$filter", "$switch", "$literal", "$facet", "$lookup", "$sortByCount"])
    for _ in 0..<6000 where !unseen.isEmpty {
      unseen.subtract(generator.nextComputation().json.split(separator: "\"").map(String.init))
    }
    #expect(unseen == [])
  }
}
