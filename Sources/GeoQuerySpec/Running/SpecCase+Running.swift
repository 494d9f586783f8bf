import GeoQuery

/// What holds for every case of a run.
package struct RunOptions: Sendable {
  package var variables = Variables()
  /// The places in a reply that may differ.
  package var ignoredPaths: [ReplyPath] = []
  /// Whether `unsupported` skips a case, and does not fail it.
  package var skipsUnsupported = false

  package init() {}
}

/// How one case went.
package struct CaseOutcome: Sendable {
  /// One for each expectation that was not met, with expected beside actual. Safe to print on a terminal.
  package var failures: [String] = []
  /// Why the case is skipped, unless it failed.
  package var unsupported: String?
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

extension SpecCase {
  /// Checks every expectation on every target. A failure that not all of them share names its target.
  package func run(on targets: [any SpecTarget], options: RunOptions = RunOptions()) -> CaseOutcome {
    let outcomes = targets.map { target in
      switch form {
      case .query(let query): QueryCheck.run(query, on: target, skipsUnsupported: options.skipsUnsupported)
      case .request(let request): request.run(on: target, options: options)
      }
    }
    var combined = CaseOutcome(
      unsupported: outcomes.lazy.compactMap(\.unsupported).first,
      reachedServer: outcomes.contains(where: \.reachedServer),
      breakdown: outcomes.lazy.compactMap(\.breakdown).first, features: Set(outcomes.flatMap(\.features)))
    for (target, outcome) in zip(targets, outcomes) {
      for failure in outcome.failures where !combined.failures.contains(failure) {
        let isShared = outcomes.allSatisfy { $0.failures.contains(failure) }
        combined.failures.append(isShared ? failure : "on the \(target.name), \(failure)")
      }
    }
    return combined
  }
}

extension RequestCase {
  /// Sends the request with its variables expanded. No error holds their values.
  ///
  /// - Throws: Only when the target itself fails.
  func send(to target: any SpecTarget, variables: Variables) throws(QueryError)
    -> Result<SpecReply, QueryError>
  {
    let request = variables.expanding(request)
    let keys = variables.expanding(.document(data.keys)).documentValue ?? Document()
    if case .failure(let error) = Result(catching: request.checkSyntax) {
      return .failure(variables.concealing(error))
    }
    do {
      return try target.reply(to: request, over: data, keys: keys).mapError { variables.concealing($0) }
    } catch {
      throw variables.concealing(error)
    }
  }

  fileprivate func run(on target: any SpecTarget, options: RunOptions) -> CaseOutcome {
    var outcome = CaseOutcome()
    guard let expected else {
      outcome.failures = ["no reply has been recorded for this request"]
      return outcome
    }
    do {
      switch try send(to: target, variables: options.variables) {
      case .success(let reply):
        let check = ReplyCheck(
          reply, to: options.variables.expanding(request), expected: expected.expanding(options.variables),
          options: options)
        (outcome.failures, outcome.features) = (check.failures, check.features)
        outcome.reachedServer = target.hasServer
      case .failure(let error) where error.code == .unsupported && options.skipsUnsupported:
        outcome.unsupported = error.message
      case .failure(let error):
        (outcome.failures, outcome.features) = ([error.description], RequestOutline(request).features)
      }
    } catch {
      outcome.breakDown(error)
    }
    return outcome
  }
}
