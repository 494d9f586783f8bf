import Testing

@testable import GeoQuery

/// No pattern outlasts a time limit, as it is compiled or as it is matched.
@Suite(.timeLimit(.minutes(30))) struct PatternBudgetTests {
  private func failure(of filter: Document, within limit: Duration, under policy: Policy? = nil)
    -> QueryError?
  {
    var request = QueryRequest(document: ["mongo": .document(filter)])
    (request.timeLimit, request.policy) = (limit, policy)
    let text = Value.string(String(repeating: "A quiet place with a garden. ", count: 30_000))
    let engine = QueryEngine(QueryDatabase(LocalCollection([["text": text, "list": [text]]])))
    do { _ = try engine.reply(to: request) } catch { return error }
    return nil
  }

  /// Each stays under PCRE2's own limit at every starting place, and would take many minutes in all.
  @Test(arguments: [#"(?:.|.){18}\d"#, #"(?=.*+\d)"#])
  func `a match ends at the time limit`(pattern: String) {
    let test: Value = ["$regex": .string(pattern)]
    for query: Document in [["filter": ["text": test]], ["projection": ["list": ["$elemMatch": test]]]] {
      #expect(failure(of: query, within: .milliseconds(200))?.message.contains("time limit of 0.2 s") == true)
    }
  }

  @Test func `compiling many patterns ends at the time limit`() {
    let wide = String(repeating: #"[\x{100}-\x{10ffff}]"#, count: 10)
    let tests: [Value] = (0..<20_000).map { ["text": ["$regex": .string("(?i)\(wide)\($0)")]] }
    let error = failure(of: ["filter": ["$or": .array(tests)]], within: .milliseconds(200))
    #expect(error?.message.contains("time limit of 0.2 s") == true)
  }

  @Test(arguments: [
    ("(?i)" + String(repeating: #"[\x{100}-\x{10ffff}]"#, count: 1000), "wide ranges"),
    ("(?i)" + String(repeating: "[Ā-\u{10FFFD}]", count: 1000), "wide ranges"),
    (String(repeating: #"\d."#, count: 10_000), "too many parts"),
  ])
  func `a pattern that no clock could stop is refused`(pattern: String, wording: String) {
    let error = failure(of: ["filter": ["text": ["$regex": .string(pattern)]]], within: .seconds(100))
    #expect(error?.code == .limit && error?.message.contains(wording) == true)
  }

  @Test func `a policy refuses a pattern before it is compiled`() throws {
    let error = failure(
      of: ["filter": ["text": ["$regex": "("]]], within: .seconds(100),
      under: try Policy(allowsPatterns: false))
    #expect(error?.code == .forbidden)
  }

  @Test func `no condition of a client's runs on a hidden document`() throws {
    // A long OR looks at its budget as it goes, so a spent one shows whether it ran.
    let tests: [Value] = (0..<1000).map { ["k\($0)": ["$exists": true]] }
    let query = try Query(MongoQuery(filter: ["$or": .array(tests)])).restricted(
      by: Policy(require: ["open": true]))
    let budget = Budget()
    let prepared = try PreparedQuery(query, budget: budget)
    budget.cancel()
    #expect(try !prepared.matches(["open": false]))
    #expect(throws: QueryError.self) { try prepared.matches(["open": true]) }
  }
}
