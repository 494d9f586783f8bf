import GeoQuery
import GeoQuerySpec
import SQLiteBackend
import Testing

let sqlite = SpecSubject.backend { documents in try SQLiteBackend(documents) }

@Test(arguments: try sqlite.cases())
func `SQLite conforms`(_ specCase: SpecCase) throws {
  switch sqlite.run(specCase) {
  case .passed: break
  case .unsupported(let reason): try Test.cancel("\(reason)")
  case .failed(let report): Issue.record("\(report)")
  }
}

/// Refusing every query would pass the test above.
@Test func `SQLite answers a good share of the cases on matching`() throws {
  let outcomes = try sqlite.cases(in: [SpecFile.projectFolder + "/mongo/matching.yaml"]).map(sqlite.run)
  #expect(outcomes.count { $0 == .passed } > outcomes.count / 5)
}

@Test func `the engine runs a client's query on SQLite, under a policy`() throws {
  let documents: [Document] = [
    ["_id": 1, "stars": 5, "open": true], ["_id": 2, "stars": 3, "open": true], ["_id": 3, "stars": 5],
  ]
  let database = QueryDatabase(["cafes": try SQLiteBackend(documents)])
  let engine = QueryEngine(database, policy: try Policy(document: ["require": ["open": true]]))
  let reply = try engine.reply(
    to: QueryRequest(Query(KinveyQuery(format: "stars >= 4")), collection: "cafes"))
  #expect(reply.documents == [documents[0]])
}

@Test func `a translator is held to the same specs`() throws {
  let translator = SpecSubject.translator(from: [.kinvey], to: .mongo) { document in
    try Query(document: document).document(in: .mongo)
  }
  let outcomes = try translator.cases(in: [SpecFile.projectFolder + "/kinvey/geo.yaml"]).map(translator.run)
  #expect(Set(outcomes) == [.passed])
}

@Test func `SQLite agrees with GeoQuery on generated queries`() throws {
  let summary = try sqlite.fuzz(seed: 1, count: 500)
  #expect(summary.isSuccess, "\(summary)")
}
