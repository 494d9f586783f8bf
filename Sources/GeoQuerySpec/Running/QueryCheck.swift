import GeoQuery

/// One query case on one target.
struct QueryCheck {
  private static let maxShownLength = 2000

  private let specCase: QueryCase
  private let target: any SpecTarget
  private let skipsUnsupported: Bool
  private var outcome = CaseOutcome()
  private var raised: Set<QueryWarning.Code>

  private init(_ specCase: QueryCase, on target: any SpecTarget, skipsUnsupported: Bool) {
    (self.specCase, self.target, self.skipsUnsupported) = (specCase, target, skipsUnsupported)
    raised = Set(specCase.notationWarnings)
  }

  static func run(_ specCase: QueryCase, on target: any SpecTarget, skipsUnsupported: Bool) -> CaseOutcome {
    var check = QueryCheck(specCase, on: target, skipsUnsupported: skipsUnsupported)
    do {
      if let code = specCase.expectation.error {
        try check.checkRefusal(code)
      } else {
        try check.checkAnswers()
      }
    } catch {
      check.outcome.breakDown(error)
    }
    return check.outcome
  }

  private mutating func ask(_ operation: Question.Operation) throws(QueryError) -> Result<Value, QueryError> {
    note(try target.reply(to: specCase.question(operation), over: specCase.data))
  }

  private mutating func note(_ answer: Answer) -> Result<Value, QueryError> {
    outcome.reachedServer = outcome.reachedServer || answer.isFromServer
    raised.formUnion(answer.warnings)
    return answer.result
  }

  private func reasonToSkip(_ result: Result<Value, QueryError>) -> String? {
    guard skipsUnsupported, case .failure(let error) = result, error.code == .unsupported else { return nil }
    return error.message
  }

  private mutating func checkAnswers() throws(QueryError) {
    for (dialect, expected) in specCase.expectation.translations {
      let actual = try ask(.translate(dialect))
      if (try? Agreement.matches(forTranslation: expected, actual.get())) != true {
        fail(dialect.name, expected.yaml, actual)
      }
    }
    // An implementation that does not translate is judged by its results.
    if !specCase.expectation.results.isEmpty { outcome.unsupported = nil }
    for (kind, expected) in specCase.expectation.results {
      let actual = note(try specCase.answer(for: kind, from: target))
      guard (try? Agreement.matches(for: kind, expected, actual.get())) != true else { continue }
      fail(
        kind.rawValue, expected.yaml, actual,
        more: kind == .count || kind == .distances ? [] : Self.differences(expected, actual))
    }
    if let expected = specCase.expectation.warnings, outcome.unsupported == nil {
      try checkWarnings(expected)
    }
  }

  private mutating func checkWarnings(_ expected: [QueryWarning.Code]) throws(QueryError) {
    func list(_ codes: some Sequence<QueryWarning.Code>) -> Value {
      .array(codes.map(\.rawValue).sorted().map(Value.string))
    }
    // Some warnings need the data, so the query must have run.
    if specCase.expectation.results.allSatisfy({ $0.kind == .distances }),
      case .failure(let error) = try ask(.ids)
    {
      return fail("warnings", list(expected).yaml, .failure(error))
    }
    let agrees =
      specCase.expectation.hasAllWarnings ? raised == Set(expected) : raised.isSuperset(of: expected)
    if !agrees { fail("warnings", list(expected).yaml, .success(list(raised))) }
  }

  private mutating func checkRefusal(_ code: QueryError.Code) throws(QueryError) {
    var actual = try ask(.translate(specCase.target))
    // If translation is skipped, running the query raises any error but another dialect's writer's.
    let runsInstead = reasonToSkip(actual) != nil && code != .unsupported && specCase.target == .mongo
    if runsInstead || (try? actual.get()) != nil { actual = try ask(.find) }
    guard case .failure(let error) = actual, error.code == code else {
      return fail("error", code.rawValue, actual)
    }
    guard code == .invalidQuery || code == .invalidGeometry, specCase.target == .mongo,
      specCase.policy == nil, specCase.collection == nil, specCase.query.count == 1,
      let arguments = specCase.query[Dialect.mongo.name]?.documentValue,
      let verbatim = try target.serverAnswer(toFind: arguments, over: specCase.data)
    else { return }
    outcome.reachedServer = true
    if case .success = verbatim {
      report("error", [("expected", code.rawValue), ("actual", "the server accepts the query as written")])
    }
  }

  private static func differences(_ expected: Value, _ result: Result<Value, QueryError>) -> [(
    String, String
  )] {
    guard case .success(let actual) = result else { return [] }
    let lists = [
      ("missing", Agreement.items(of: expected, missingFrom: actual)),
      ("extra", Agreement.items(of: actual, missingFrom: expected)),
    ]
    return lists.filter { !$1.isEmpty }.map { ($0, Value.array($1).yaml) }
  }

  private mutating func fail(
    _ key: String, _ expected: String, _ result: Result<Value, QueryError>, more: [(String, String)] = []
  ) {
    if let reason = reasonToSkip(result) {
      outcome.unsupported = reason
      return
    }
    let actual =
      switch result {
      case .success(let value): (key == "error" ? "no error, and the documents " : "") + value.yaml
      case .failure(let error): "error[\(error.code)]: \(error.message)"
      }
    report(key, [("expected", expected), ("actual", actual)] + more)
  }

  private mutating func report(_ key: String, _ rows: [(label: String, text: String)]) {
    let lines = rows.map { label, text in
      let shown = text.count > Self.maxShownLength ? text.prefix(Self.maxShownLength) + "…" : text
      return
        "\n  \(label):\(String(repeating: " ", count: 9 - label.count))\(shown.escapingControlCharacters)"
    }
    outcome.failures.append(key + lines.joined())
  }
}
