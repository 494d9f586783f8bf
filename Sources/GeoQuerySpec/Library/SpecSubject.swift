import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A backend or a translator of your own, to check against specs from your tests.
///
///     let sqlite = SpecSubject.backend { documents in try SQLiteBackend(documents) }
///
///     @Test(arguments: try sqlite.cases())
///     func conforms(_ specCase: SpecCase) throws {
///       switch sqlite.run(specCase) {
///       case .passed: break
///       case .unsupported(let reason): try Test.cancel("\(reason)")
///       case .failed(let report): Issue.record("\(report)")
///       }
///     }
///
/// What it cannot do, it refuses with a `QueryError` whose code is `unsupported`.
public struct SpecSubject: Sendable {
  private let makeTargets: @Sendable () -> [any SpecTarget]
  /// The part of a case that the subject answers. GeoQuery answers the rest. `nil` if the case cannot be put to it.
  private let ownPart: @Sendable (QueryCase) -> Expectation?
  private var answersRequests = true
  private var dialects = Dialect.allCases
  private var expectedFailures = ExpectedFailures()

  /// GeoQuery itself, on its index, a plain scan, a scan of a file and a standing query, as `spec run` tests it.
  public static var geoQuery: SpecSubject {
    SpecSubject(makeTargets: { LocalTarget.everyPath }, ownPart: { $0.expectation })
  }

  /// A backend. GeoQuery reads each query, applies its policy, and answers requests on top of the backend.
  ///
  /// - Parameter load: Returns a backend that holds just these documents, each of which has an `_id`. It is
  ///   called for each collection of each case, from several threads if the tests run in parallel.
  public static func backend(
    _ load: @escaping @Sendable ([Document]) throws -> any QueryBackend & Sendable
  ) -> SpecSubject {
    SpecSubject(
      makeTargets: { [BackendTarget(load: load)] }, ownPart: { Expectation(results: $0.expectation.results) })
  }

  /// A translator. Its output must be the translation that a case gives, and GeoQuery runs it for the results.
  ///
  /// - Parameters:
  ///   - sources: The dialects that it reads.
  ///   - target: The dialect that it writes.
  ///   - translate: Takes a query document, such as `{"kinvey": {"format": …}}`, and returns one in `target`.
  public static func translator(
    from sources: [Dialect] = Dialect.allCases, to target: Dialect,
    _ translate: @escaping @Sendable (Document) throws -> Document
  ) -> SpecSubject {
    SpecSubject(
      makeTargets: { [TranslatorTarget(dialect: target, translate: translate)] },
      ownPart: { query in
        guard query.policy == nil, query.collection == nil,
          sources.contains(where: { query.query[$0.name] != nil })
        else { return nil }
        return Expectation(
          translations: query.expectation.translations.filter { $0.dialect == target },
          results: query.expectation.results.filter { $0.kind != .distances },
          error: query.target == target ? query.expectation.error : nil)
      }, answersRequests: false, dialects: sources)
  }

  /// Returns every case of GeoQuery's own specs, or of the files and folders given.
  public func cases(in paths: [String] = [SpecFile.projectFolder]) throws(QueryError) -> [SpecCase] {
    try SpecFile.load(paths).flatMap(\.cases)
  }

  /// Returns the subject with the cases that it is known to fail, each as `NAME` or `SPEC_FILE: NAME`.
  ///
  /// One that fails is then skipped, and one that passes fails.
  public func expectingFailures(_ names: [String]) -> SpecSubject {
    var subject = self
    subject.expectedFailures = ExpectedFailures(names.joined(separator: "\n"))
    return subject
  }

  /// Checks every expectation of one case. A request's `${NAME}` is taken from the environment.
  ///
  /// GeoQuery answers for what the subject does not do, such as the translation beside a backend's results. A case
  /// that has nothing else is skipped.
  public func run(_ specCase: SpecCase) -> SpecOutcome {
    let entry = entry(for: specCase, on: makeTargets())
    switch entry.verdict {
    case .passed: return .passed
    case .failed, .passedUnexpectedly:
      return .failed(specCase.place.escapingControlCharacters + "\n" + entry.details)
    case .skipped, .undecided: return .unsupported(entry.details)
    case .failedAsExpected: return .unsupported("it fails as expected")
    }
  }

  /// Runs the cases, and counts how they went. An expected failure that names none of them fails.
  public func summary(of cases: [SpecCase]) -> SpecSummary {
    let targets = makeTargets()
    let entries = cases.map { entry(for: $0, on: targets) }
    let strays = expectedFailures.strays(among: cases).map {
      "no case has the expected failure's name \($0.quoted)"
    }
    return SpecSummary(
      passed: entries.count { $0.verdict == .passed },
      skipped: entries.count { $0.verdict == .skipped || $0.verdict == .failedAsExpected },
      undecided: entries.count { $0.verdict == .undecided },
      failures: entries.filter(\.isProblem).compactMap(\.problem) + strays)
  }

  /// Compares the subject with GeoQuery on generated data and queries, as `spec fuzz` does.
  ///
  /// It stops at the first disagreement, whose failure is a small spec that expects the subject's answer.
  public func fuzz(seed: UInt64, count: Int) throws(QueryError) -> SpecSummary {
    var fuzzer = Fuzzer(seed: seed, reference: makeTargets().last)
    try fuzzer.run(count: count, dialects: dialects)
    return SpecSummary(
      passed: fuzzer.agreedCount, skipped: fuzzer.skippedCount, undecided: 0,
      failures: fuzzer.disagreementCount > 0 ? [fuzzer.spec] : [])
  }

  private func entry(for specCase: SpecCase, on targets: [any SpecTarget]) -> SpecReport.Entry {
    SpecReport.Entry(
      specCase, outcome: outcome(of: specCase, on: targets), isListed: expectedFailures.lists(specCase))
  }

  private func outcome(of specCase: SpecCase, on targets: [any SpecTarget]) -> CaseOutcome {
    let idle = CaseOutcome(unsupported: "the case does not test this kind of subject")
    var options = RunOptions()
    options.skipsUnsupported = true
    guard case .query(let query) = specCase.form else {
      guard answersRequests else { return idle }
      do {
        options.variables = try Variables(
          usedBy: [specCase], environment: ProcessInfo.processInfo.environment)
      } catch {
        return CaseOutcome(failures: [error.message])
      }
      return specCase.run(on: targets, options: options)
    }
    guard let own = ownPart(query) else { return idle }
    func check(_ expectation: Expectation, on targets: [any SpecTarget]) -> CaseOutcome? {
      var (part, query) = (specCase, query)
      query.expectation = expectation
      part.form = .query(query)
      return expectation.isEmpty ? nil : part.run(on: targets, options: options)
    }
    let rest = check(query.expectation.subtracting(own), on: [LocalTarget(usesIndexes: false)])
    let outcomes = [check(own, on: targets) ?? idle, rest ?? CaseOutcome()]
    var outcome = CaseOutcome(joining: outcomes)
    outcome.failures = outcomes[0].failures + outcomes[1].failures.map { "in GeoQuery, \($0)" }
    return outcome
  }
}

/// How a case went for a ``SpecSubject``.
public enum SpecOutcome: Hashable, Sendable {
  /// Every expectation was met.
  case passed
  /// The case is skipped, for this reason: the subject refused it as `unsupported`, or it shows nothing of the subject.
  case unsupported(String)
  /// The report has the file and the line, and what was expected beside what came.
  case failed(String)
}
