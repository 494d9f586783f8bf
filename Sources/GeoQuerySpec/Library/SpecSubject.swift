import Foundation
import GeoQuery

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
  private let makeTarget: @Sendable () -> any SpecTarget
  /// The part of a case that tests the subject and not GeoQuery, if there is one.
  private let relevantPart: @Sendable (SpecCase.Form) -> SpecCase.Form?

  /// A backend. GeoQuery reads each query, applies its policy, and answers requests on top of the backend.
  ///
  /// - Parameter load: Returns a backend that holds just these documents, each of which has an `_id`. It is
  ///   called for each collection of each case, from several threads if the tests run in parallel.
  public static func backend(
    _ load: @escaping @Sendable ([Document]) throws -> any QueryBackend & Sendable
  ) -> SpecSubject {
    SpecSubject {
      BackendTarget(load: load)
    } relevantPart: { form in
      guard case .query(var query) = form else { return form }
      query.expectation = Expectation(results: query.expectation.results)
      return query.expectation.isEmpty ? nil : .query(query)
    }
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
    SpecSubject {
      TranslatorTarget(dialect: target, translate: translate)
    } relevantPart: { form in
      guard case .query(var query) = form, query.policy == nil, query.collection == nil,
        sources.contains(where: { query.query[$0.name] != nil })
      else { return nil }
      query.expectation = Expectation(
        translations: query.expectation.translations.filter { $0.dialect == target },
        results: query.expectation.results, error: query.target == target ? query.expectation.error : nil)
      return query.expectation.isEmpty ? nil : .query(query)
    }
  }

  /// Returns the cases that test this subject, from GeoQuery's own specs or from the files and folders given.
  ///
  /// A case that only checks a translation says nothing of a backend, for example, and is left out.
  public func cases(in paths: [String] = [SpecFile.projectFolder]) throws(QueryError) -> [SpecCase] {
    try SpecFile.load(paths).flatMap(\.cases).filter { relevantPart($0.form) != nil }
  }

  /// Runs one case. A request's `${NAME}` is taken from the environment.
  public func run(_ specCase: SpecCase) -> SpecOutcome {
    guard let form = relevantPart(specCase.form) else {
      return .unsupported("the case does not test this kind of subject")
    }
    var (specCase, options) = (specCase, RunOptions())
    (specCase.form, options.skipsUnsupported) = (form, true)
    do {
      options.variables = try Variables(usedBy: [specCase], environment: ProcessInfo.processInfo.environment)
    } catch {
      return .failed(error.message)
    }
    let outcome = specCase.run(on: [makeTarget()], options: options)
    guard outcome.failures.isEmpty else {
      return .failed(([specCase.place.escapingControlCharacters] + outcome.failures).joined(separator: "\n"))
    }
    return outcome.unsupported.map(SpecOutcome.unsupported) ?? .passed
  }
}

/// How a case went for a ``SpecSubject``.
public enum SpecOutcome: Hashable, Sendable {
  /// Every expectation was met.
  case passed
  /// The subject refused the case as `unsupported`, for this reason.
  case unsupported(String)
  /// The report has the file and the line, and what was expected beside what came.
  case failed(String)
}
