import GeoQuery

extension Exchange {
  /// Asks both servers at once, and again while they differ, since the data may have changed between two reads.
  ///
  /// Only a difference that comes every time is a failure.
  func compare(_ new: any SpecTarget, with old: any SpecTarget & Sendable) throws(QueryError) -> CaseOutcome {
    var (request, isDefinite) = (request, false)
    var (pauses, outcome) = (options.pauses[...], CaseOutcome())
    var (earlier, faults) = ([SpecReply](), Set<String>?.none)
    var agreementCount = 0
    while true {
      let lane = Lane<Result<Result<SpecReply, QueryError>, QueryError>>()
      lane.start { [request] in Result { () throws(QueryError) in try send(request, to: old) } }
      let fromNew = Result { () throws(QueryError) in try send(request, to: new) }
      guard let fromOld = try lane.finish()?.get() else { return outcome }
      let (expected, actual): (SpecReply, SpecReply)
      switch (fromOld, try fromNew.get()) {
      case (.failure(let error), _), (_, .failure(let error)): return self.outcome(of: error)
      case (.success(let a), .success(let b)): (expected, actual) = (a, b)
      }
      if let refusal = written.unwantedRefusal(in: expected) {
        return CaseOutcome(failures: [refusal.at("the old server").description], isRefused: true)
      }
      if expected.isFailure, written.expected?.status != expected.status {
        if faults == nil { outcome = CaseOutcome(doubt: "the old server answered \(expected.status)") }
      } else if let detour = expected.detour(for: RequestOutline(request)) {
        return self.outcome(of: QueryError(.backend, detour).at("the old server"))
      } else {
        let check = check(
          actual, to: request, against: expectation(expected, of: request), asking: old, isOld: true)
        outcome = CaseOutcome(check)
        outcome.isSharedError = expected.status >= 400
        // One agreement after a difference may be the luck of a replica, unless the old server's data has changed.
        let isSteady = !earlier.isEmpty && earlier.allSatisfy { $0.body == expected.body }
        if check.failures.isEmpty {
          agreementCount += 1
          if isSteady, agreementCount < 3 { continue }
          guard check.openTie == .chosen, !isDefinite, let definite = Ties(of: request).definiteRequest else {
            return outcome
          }
          (request, isDefinite, earlier, faults) = (definite, true, [], nil)
          continue
        }
        if isSteady, agreementCount > 0 {
          return CaseOutcome(
            doubt: "the new server agrees only at times, while the old one's reply stays the same:\n"
              + check.failures[0], features: check.features)
        }
        agreementCount = 0
        // A new server that lags a moment behind gives what the old one gave.
        if earlier.contains(where: { $0.status == actual.status && $0.body == actual.body }) {
          return CaseOutcome(features: check.features)
        }
        earlier.append(expected)
        faults = faults?.intersection(check.faults) ?? check.faults
      }
      guard let pause = pauses.popFirst() else { break }
      pause.sleep()
    }
    if faults?.isEmpty == true {
      return CaseOutcome(
        doubt: "the replies differ in another way each time, so the data may be changing",
        features: outcome.features)
    }
    if isDefinite, !outcome.failures.isEmpty {
      outcome.failures[0] = "with the id as the last sort key, " + outcome.failures[0]
    }
    return outcome
  }

  private func expectation(_ reply: SpecReply, of request: SpecRequest) -> ExpectedReply {
    var expected = ExpectedReply(reply, to: request)
    if written.expected?.anyOrder == true { expected.anyOrder = true }
    return expected
  }
}
