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

  @Test func `only the cases that test the subject are listed`() throws {
    let path = SpecFile.projectFolder + "/kinvey/refusals.yaml"
    let all = try SpecFile.load([path]).flatMap(\.cases)
    #expect(try SpecSubject.backend { LocalCollection($0) }.cases(in: [path]).count < all.count / 2)
    #expect(try SpecSubject.translator(to: .mongo) { $0 }.cases(in: [path]).count > all.count / 2)
    #expect(Set(all.map(\.id)).count == all.count)
  }
}
