import GeoQuery
import GeoQuerySpec
import Testing

/// The public API, as another package's tests use it.
@Suite struct SubjectTests {
  /// Refuses near, and forgets the limit.
  private struct Flawed: QueryBackend {
    let collection: LocalCollection

    func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
      guard query.near == nil else { throw QueryError(.unsupported, "no near") }
      var query = query
      query.limit = nil
      try collection.forEach(matching: query, body)
    }

    func count(_ query: Query) throws(QueryError) -> Int { try collection.count(query) }
  }

  private let spec = """
    spec: 2
    data: [{a: 1, at: [0, 0]}, {a: 2}]
    collections: {A: [{_id: x, at: [0, 0]}]}
    keys: {applicationId: app, masterKey: master}
    cases:
      - {name: right, query: {kinvey: {format: a == 2}}, expect: {ids: [2], documents: [{a: 2}], mongo: {filter: {a: 2}}}}
      - {name: limit, query: {mongo: {limit: 1}}, expect: {ids: [1]}}
      - {name: near, query: {mongo: {filter: {at: {$nearSphere: [0, 0]}}}}, expect: {ids: [1]}}
      - name: near by request
        request:
          path: '/parse/classes/A?where={"at":{"$nearSphere":{"__type":"GeoPoint","latitude":0,"longitude":0}}}'
          headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}
        expect: {status: 200}
    """

  @Test func `a backend's cases pass, fail or are counted apart`() throws {
    let subject = SpecSubject.backend { Flawed(collection: LocalCollection($0)) }
    let outcomes = try SpecFile(yaml: spec, path: "t.yaml").cases.map(subject.run)
    let failure = SpecOutcome.failed("t.yaml:7\nids\n  expected: [1]\n  actual:   [1, 2]\n  extra:    [2]")
    #expect(outcomes == [.passed, failure, .unsupported("no near"), .unsupported("no near")])
  }

  @Test func `a translator is judged by its text and by what that finds`() throws {
    let cases = try SpecFile(yaml: spec, path: "t.yaml").cases
    let right = SpecSubject.translator(from: [.kinvey], to: .mongo) {
      try Query(document: $0).document(in: .mongo)
    }
    #expect(right.run(cases[0]) == .passed)
    let wrong = SpecSubject.translator(to: .mongo) { _ in ["mongo": [:]] }
    guard case .failed(let report) = wrong.run(cases[0]) else {
      Issue.record("a wrong translation passed")
      return
    }
    #expect(report.contains("\nmongo\n") && report.contains("\nids\n"))
  }

  @Test func `no case and no expectation is dropped`() throws {
    let subject = SpecSubject.backend { LocalCollection($0) }
    let path = SpecFile.projectFolder + "/kinvey/refusals.yaml"
    let summary = try subject.summary(of: subject.cases(in: [path]))
    #expect(
      try summary.skipped > 0 && summary.skipped + summary.passed == SpecFile.load([path])[0].cases.count)
    let wrong = spec.replacing("mongo: {filter: {a: 2}}", with: "mongo: {filter: {a: 3}}")
    #expect(try subject.summary(of: SpecFile(yaml: wrong, path: "t.yaml").cases).failures.count == 1)
    #expect(try SpecSubject.geoQuery.summary(of: SpecFile(yaml: spec, path: "t.yaml").cases).passed == 4)
  }

  @Test func `an expected failure is skipped, and must fail`() throws {
    let cases = try SpecFile(yaml: spec, path: "t.yaml").cases
    let subject = SpecSubject.backend { Flawed(collection: LocalCollection($0)) }
    #expect(
      subject.expectingFailures(["limit"]).summary(of: cases).description
        == "1 passed, 0 failed, 3 skipped, 0 undecided")
    #expect(subject.expectingFailures(["limit", "right", "misspelt"]).summary(of: cases).failures.count == 2)
    #expect(!subject.summary(of: [cases[2]]).isSuccess)
  }

  @Test func `fuzzing passes a right backend, and gives a spec for a wrong one`() throws {
    #expect(try SpecSubject.backend { LocalCollection($0) }.fuzz(seed: 1, count: 100).passed == 100)
    let summary = try SpecSubject.backend { Flawed(collection: LocalCollection($0)) }.fuzz(
      seed: 1, count: 300)
    #expect(try SpecFile(yaml: #require(summary.failures.first), path: "t.yaml").cases.count == 1)
  }

  @Test(arguments: [
    ("[111195, 222390]", true), ("[111194.93, 222389.853]", true), ("[111194.8, 222390]", false),
    ("[111195]", false),
  ])
  func `distances hold to their decimals`(distances: String, holds: Bool) throws {
    let yaml = """
      {spec: 2, data: [{at: [0, 1]}, {at: [2, 0]}], cases: [
        {name: a, query: {kinvey: {query: {at: {$nearSphere: [0, 0]}}}}, expect: {distances: \(distances)}}]}
      """
    #expect(
      try SpecSubject.geoQuery.summary(of: SpecFile(yaml: yaml, path: "t.yaml").cases).isSuccess == holds)
  }
}
