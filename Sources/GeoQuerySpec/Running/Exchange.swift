import GeoQuery

/// A request case with its variables expanded, ready to send. No error holds their values.
struct Exchange: Sendable {
  let written: RequestCase
  let request: SpecRequest
  let options: RunOptions
  private let keys: Document

  init(_ written: RequestCase, options: RunOptions) {
    (self.written, self.options) = (written, options)
    request = options.variables.expanding(written.request)
    keys = options.variables.expanding(.document(written.data.keys)).documentValue ?? Document()
  }

  /// Sends the case's request, or one that was made from it.
  ///
  /// - Throws: Only when the target itself fails.
  func send(_ other: SpecRequest? = nil, to target: any SpecTarget) throws(QueryError) -> Result<
    SpecReply, QueryError
  > {
    let request = other ?? request
    if case .failure(let error) = Result(catching: request.checkSyntax) {
      return .failure(options.variables.concealing(error))
    }
    do {
      if Credential.masterKey.isVariable(in: written.request),
        let refusal = try target.refusal(ofMasterKeyIn: request)
      {
        return .success(refusal)
      }
      return try target.reply(to: request, over: written.data, keys: keys).mapError {
        options.variables.concealing($0)
      }
    } catch {
      throw options.variables.concealing(error)
    }
  }

  /// `expected` has its variables expanded. `witness` is asked about ties.
  func check(
    _ reply: SpecReply, to other: SpecRequest? = nil, against expected: ExpectedReply,
    asking witness: any SpecTarget,
    isOld: Bool = false
  ) -> ReplyCheck {
    ReplyCheck(
      reply, to: other ?? request, expected: expected, options: options,
      witness: .init(isOld: isOld) { try? send($0, to: witness).get() })
  }

  /// The outcome of a request that got no reply.
  func outcome(of error: QueryError) -> CaseOutcome {
    guard error.code != .unsupported || !options.skipsUnsupported else {
      return CaseOutcome(unsupported: error.message)
    }
    return CaseOutcome(failures: [error.description], features: RequestOutline(request).features)
  }
}

extension CaseOutcome {
  init(_ check: ReplyCheck) {
    self.init(failures: check.failures, doubt: check.doubt, features: check.features)
  }
}

extension RequestCase {
  func run(on target: any SpecTarget, options: RunOptions) -> CaseOutcome {
    let exchange = Exchange(self, options: options)
    var outcome = CaseOutcome()
    do throws(QueryError) {
      if let old = options.reference { return try exchange.compare(target, with: old) }
      guard let expected else {
        return CaseOutcome(failures: ["no reply has been recorded for this request"])
      }
      switch try exchange.send(to: target) {
      case .failure(let error): return exchange.outcome(of: error)
      case .success(let reply):
        outcome = CaseOutcome(
          exchange.check(reply, against: expected.expanding(options.variables), asking: target))
        outcome.reachedServer = target.hasServer
        guard let refusal = unwantedRefusal(in: reply) else { break }
        outcome.isRefused = true
        outcome.failures.append(refusal.description)
      }
    } catch {
      outcome.breakDown(error)
    }
    return outcome
  }
}
