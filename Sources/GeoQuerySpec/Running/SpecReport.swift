import GeoQuery

/// The results of running specs on a target.
package struct SpecReport {
  package enum Verdict {
    case passed, failed
    /// The target answered `unsupported`, in a run that skips such cases.
    case skipped
    /// The old server has no single answer.
    case undecided
    /// Listed among the expected failures, and it failed.
    case failedAsExpected
    /// Listed among the expected failures, but it passed. The list is stale, which fails the run.
    case passedUnexpectedly
  }

  package struct Entry {
    package let specCase: SpecCase
    package let outcome: CaseOutcome
    package let verdict: Verdict
    let duration: Duration

    init(_ specCase: SpecCase, outcome: CaseOutcome, isListed: Bool, duration: Duration = .zero) {
      (self.specCase, self.outcome, self.duration) = (specCase, outcome, duration)
      verdict =
        if !outcome.failures.isEmpty {
          isListed && !outcome.isRefused ? .failedAsExpected : .failed
        } else if outcome.unsupported != nil {
          .skipped
        } else {
          outcome.doubt != nil ? .undecided : isListed ? .passedUnexpectedly : .passed
        }
    }

    var isProblem: Bool { verdict == .failed || verdict == .passedUnexpectedly }

    var details: String {
      switch verdict {
      case .passedUnexpectedly: "it passes; take it off the expected failures"
      case .skipped: outcome.unsupported ?? ""
      case .undecided: outcome.doubt ?? ""
      case .passed, .failed, .failedAsExpected: outcome.failures.joined(separator: "\n")
      }
    }

    /// What to print for a case that needs attention.
    package var problem: String? {
      guard isProblem || verdict == .undecided else { return nil }
      let word = verdict == .failed ? "FAIL" : verdict == .undecided ? "UNDECIDED" : "UNEXPECTED PASS"
      let title = "\(word) \(specCase.place): \(specCase.name)"
      return title.escapingControlCharacters + "\n  " + details.replacing("\n", with: "\n  ") + "\n"
    }
  }

  package private(set) var files: [(spec: SpecFile, entries: [Entry])] = []
  /// Whether the data is loaded into a server, so that a case which never gets there proves less.
  private let hasServer: Bool
  private let skipsUnsupported: Bool

  /// Runs every case, and hands each result to `observe` as it comes.
  ///
  /// - Throws: `backend` if a server stops answering, and whatever `observe` throws.
  package init(
    running specs: [SpecFile], on targets: [any SpecTarget],
    expecting expectedFailures: ExpectedFailures = .init(), options: RunOptions = RunOptions(),
    observe: (Entry) throws -> Void = { _ in }
  ) throws {
    hasServer = targets.contains { $0.hasServer }
    skipsUnsupported = options.skipsUnsupported
    for spec in specs where !spec.cases.isEmpty {
      var entries: [Entry] = []
      try targets.forEachResult(for: spec.cases) { specCase, targets in
        let start = ContinuousClock.now
        return (outcome: specCase.run(on: targets, options: options), duration: ContinuousClock.now - start)
      } consume: { specCase, result in
        try Interruption.check()
        if let breakdown = result.outcome.breakdown {
          for target in targets { try target.requireRecovery(from: breakdown.at(specCase.place)) }
        }
        let entry = Entry(
          specCase, outcome: result.outcome, isListed: expectedFailures.lists(specCase),
          duration: result.duration)
        try observe(entry)
        entries.append(entry)
      }
      files.append((spec, entries))
    }
  }

  package var entries: [Entry] { files.flatMap(\.entries) }

  /// A run in which nothing passed has shown nothing, and fails too.
  package var isSuccess: Bool {
    entries.contains { $0.verdict == .passed } && !entries.contains(where: \.isProblem)
  }

  static let nothingPassed = "nothing passed, so the run fails"

  var hasShownNothing: Bool { !isSuccess && !entries.contains(where: \.isProblem) }

  /// The failed requests by feature, a line for each file, then the totals.
  package var summary: String {
    guard !files.isEmpty else { return "no cases found\n" }
    let names = files.map(\.spec.path.escapingControlCharacters)
    let width = names.map(\.count).max() ?? 0
    let rows = zip(names, files).map { name, file in
      name + String(repeating: " ", count: width + 2 - name.count) + tally(file.entries)
    }
    let errorCount = entries.count { $0.verdict == .passed && $0.outcome.isSharedError }
    let notes =
      (errorCount > 0 ? ["\(errorCount) passed only because both servers gave the same error", ""] : [])
      + (hasShownNothing ? [Self.nothingPassed, ""] : [])
    return (featureRows + notes + rows + [tally(entries)]).joined(separator: "\n") + "\n"
  }

  /// A request counts under each feature that it uses, so the one at fault is that with the highest share.
  private var featureRows: [String] {
    let entries = entries
    let tallies = RequestOutline.Feature.allCases.map { feature in
      let users = entries.filter { $0.outcome.features.contains(feature) }
      return (name: feature.rawValue, failed: users.count { $0.verdict == .failed }, total: users.count)
    }
    let rows = tallies.filter { $0.failed > 0 }.sorted { $0.failed * $1.total > $1.failed * $0.total }.map {
      "  \($0.name)\(String(repeating: " ", count: 16 - $0.name.count))\($0.failed) of \($0.total)"
    }
    return rows.isEmpty ? [] : ["failed requests by feature:"] + rows + [""]
  }

  private func tally(_ entries: [Entry]) -> String {
    func count(_ verdict: Verdict) -> Int { entries.count { $0.verdict == verdict } }
    var text = "\(count(.passed)) passed, \(count(.failed)) failed"
    if skipsUnsupported { text += ", \(count(.skipped)) skipped" }
    if count(.undecided) > 0 { text += ", \(count(.undecided)) undecided" }
    if count(.failedAsExpected) > 0 { text += ", \(count(.failedAsExpected)) failed as expected" }
    if count(.passedUnexpectedly) > 0 { text += ", \(count(.passedUnexpectedly)) passed unexpectedly" }
    guard hasServer else { return text }
    let reached = entries.count(where: \.outcome.reachedServer)
    return text + " (\(reached) reached the server, \(entries.count - reached) never did)"
  }
}
