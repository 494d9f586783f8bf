import GeoQuery
import Testing

@testable import GeoQuerySpec

@Suite struct FuzzerTests {
  /// An implementation that changes each query's text before it answers.
  private final class Faulty: SpecTarget {
    let name = "faulty"
    private let local = LocalTarget(usesIndexes: false, raisesWarnings: false)
    private let fault: (right: String, wrong: String)

    init(reading right: String, as wrong: String) { fault = (right, wrong) }

    func reply(to question: Question, over data: DataSet) throws(QueryError) -> Answer {
      let text = Value.document(question.query).json(style: .lossless).replacing(
        fault.right, with: fault.wrong)
      return local.reply(to: Question(question.operation, query: try Document(json: text)), over: data)
    }
  }

  @Test func `a seed always gives the same data and queries`() {
    func sample(_ seed: UInt64) -> [Document] {
      var generator = QueryGenerator(seed: seed)
      return generator.data.documents + (0..<20).map { _ in generator.nextQuery() }
    }
    #expect(sample(1) == sample(1))
    #expect(sample(1) != sample(2))
  }

  @Test func `the index agrees with the scan, and most queries tell documents apart`() throws {
    var fuzzer = Fuzzer(seed: 1, reference: nil)
    try fuzzer.run(count: 1000)
    #expect(fuzzer.spec == "")
    #expect(fuzzer.selectiveCount >= 500)
    #expect((1...100).contains(fuzzer.refusedCount))
  }

  @Test(arguments: [("$lte", "$lt"), ("$geoIntersects", "$geoWithin"), (":null", ":0"), (":-1", ":1")])
  func `a fault is found, shrunk, and printed as a spec that shows it`(right: String, wrong: String) throws {
    let faulty = Faulty(reading: right, as: wrong)
    var fuzzer = Fuzzer(seed: 2, reference: faulty)
    try fuzzer.run(count: 2000, dialects: [.mongo])
    let found = try #require(SpecFile(yaml: fuzzer.spec, path: "found.yaml").cases.first)
    #expect(found.data.documents.count <= 3)
    #expect(found.run(on: [faulty]).failures == [])
    #expect(found.run(on: LocalTarget.everyPath).failures != [])
  }
}
