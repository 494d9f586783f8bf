import GeoQuery

/// What holds for every case of a run.
package struct RunOptions: Sendable {
  package var variables = Variables()
  /// The places in a reply that may differ.
  package var ignoredPaths: [ReplyPath] = []
  /// Whether `unsupported` skips a case, and does not fail it.
  package var skipsUnsupported = false
  /// The old server, whose replies at the same moment take the place of each request's `expect`.
  package var reference: (any SpecTarget & Sendable)?
  /// The pauses before a difference from ``reference`` is asked about again.
  var pauses: [Duration] = [50, 150, 400, 900].map { .milliseconds($0) }
  /// Makes the masks of one recording unlike those of any other.
  var salt = UInt32.random(in: 0 ... .max)

  package init() {}
}

/// How one case went.
package struct CaseOutcome: Sendable {
  /// One for each expectation that was not met, with expected beside actual. Safe to print on a terminal.
  package var failures: [String] = []
  /// Why the case is skipped, unless it failed.
  package var unsupported: String?
  /// Why the old server has no single answer, unless the case failed.
  var doubt: String?
  /// Whether a server refused the credentials, which no list of expected failures excuses.
  var isRefused = false
  /// Whether the old server answered with an error, so that a pass shows nothing of the data.
  var isSharedError = false
  package var reachedServer = false
  /// Set when the target broke down, which says nothing about the query.
  var breakdown: QueryError?
  /// What a request uses, for the summary of failures.
  var features: Set<RequestOutline.Feature> = []

  mutating func breakDown(_ error: QueryError) {
    failures.append(error.description)
    breakdown = error
  }
}

extension CaseOutcome {
  /// All but their failures.
  init(joining outcomes: [CaseOutcome]) {
    self.init(
      unsupported: outcomes.lazy.compactMap(\.unsupported).first,
      doubt: outcomes.lazy.compactMap(\.doubt).first,
      isRefused: outcomes.contains(where: \.isRefused),
      isSharedError: outcomes.contains(where: \.isSharedError),
      reachedServer: outcomes.contains(where: \.reachedServer),
      breakdown: outcomes.lazy.compactMap(\.breakdown).first, features: Set(outcomes.flatMap(\.features)))
  }
}

extension SpecCase {
  /// Checks every expectation on every target. A failure that not all of them share names its target.
  package func run(on targets: [any SpecTarget], options: RunOptions = RunOptions()) -> CaseOutcome {
    let outcomes = targets.map { target in
      switch form {
      case .query(let query): QueryCheck.run(query, on: target, skipsUnsupported: options.skipsUnsupported)
      case .request(let request): request.run(on: target, options: options)
      }
    }
    var combined = CaseOutcome(joining: outcomes)
    for (target, outcome) in zip(targets, outcomes) {
      for failure in outcome.failures where !combined.failures.contains(failure) {
        let isShared = outcomes.allSatisfy { $0.failures.contains(failure) }
        combined.failures.append(isShared ? failure : "on the \(target.name), \(failure)")
      }
    }
    return combined
  }
}
