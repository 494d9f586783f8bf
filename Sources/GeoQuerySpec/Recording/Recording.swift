import GeoQuery

/// What a target's answers add to one case.
enum Recording: Sendable {
  typealias Results = [(kind: ResultKind, value: Value)]

  case unchanged
  /// The results of a query that were blank or wrong.
  case results(Results)
  /// The whole `expect` of a request.
  case reply(ExpectedReply)
  /// The case is left alone, for this reason.
  case refused(QueryError)

  /// - Throws: Only when the target itself fails.
  init(of specCase: SpecCase, from target: any SpecTarget, options: RunOptions) throws(QueryError) {
    switch specCase.form {
    case .query(let query): self = try Self.results(of: query, from: target)
    case .request(let request): self = try Self.reply(to: request, from: target, options: options)
    }
  }

  private static func results(of specCase: QueryCase, from target: any SpecTarget) throws(QueryError) -> Self
  {
    var wanted = specCase.expectation.results
    if specCase.expectation.isEmpty {
      // A pipeline's stages make documents of their own, which need have no ids.
      let isPipeline = specCase.query[Dialect.mongo.name]?.documentValue?["pipeline"] != nil
      let isOrdered =
        (try? Query(document: specCase.query)).map { !$0.sort.isEmpty || $0.near != nil } == true
      wanted = [(isPipeline ? .documents : isOrdered ? .order : .ids, .null)]
    }
    var changes: Results = []
    for (kind, old) in wanted {
      switch try specCase.answer(for: kind, from: target).result {
      case .success(let new):
        guard !Agreement.matches(for: kind, old, new) else { continue }
        changes.append((kind, kind == .ids ? ids(new, inOrderOf: old) : new))
      case .failure(let error): return .refused(error)
      }
    }
    return changes.isEmpty ? .unchanged : .results(changes)
  }

  /// The ids that stay keep the author's order, and the others follow.
  private static func ids(_ new: Value, inOrderOf old: Value) -> Value {
    let places = Dictionary((old.arrayValue ?? []).enumerated().map { ($1, $0) }) { first, _ in first }
    return .array((new.arrayValue ?? []).sorted { places[$0] ?? .max < places[$1] ?? .max })
  }

  /// Asks twice, and records the first reply only if the second would pass by it.
  private static func reply(to specCase: RequestCase, from target: any SpecTarget, options: RunOptions)
    throws(QueryError) -> Self
  {
    let exchange = Exchange(specCase, options: options)
    let outline = RequestOutline(exchange.request)
    var replies: [SpecReply] = []
    while replies.count < 2 {
      switch try exchange.send(to: target) {
      case .failure(let error): return .refused(error)
      case .success(let reply):
        if let refusal = specCase.unwantedRefusal(in: reply) { return .refused(refusal) }
        replies.append(reply)
      }
    }
    func failure(of reply: SpecReply, by expected: ExpectedReply) -> String? {
      exchange.check(reply, against: expected, asking: target).failures.first
    }
    // A mask that matches any secret is replaced by one that does not.
    if let old = specCase.expected?.expanding(options.variables),
      old.body.flatMap(Mask.init(usedIn:))?.isBlank != true,
      replies.allSatisfy({ failure(of: $0, by: old) == nil })
    {
      return .unchanged
    }
    for reply in replies {
      if let refused = Credential(refusedBy: reply, to: exchange.request) { return .refused(refused.refusal) }
      if let detour = reply.detour(for: outline) { return .refused(QueryError(.backend, detour)) }
      // Parse Server answers some requests with 500 every time, which a blank case may record.
      let old = specCase.expected
      let isOutage =
        reply.isFailure && (reply.status != 500 || old?.status ?? 500 < 400)
        || reply.body.stringValue != nil && reply.status < 400 && old?.body?.withPacked(\.isContainer) == true
      guard !isOutage else {
        let what = reply.status < 400 ? "with text in place of JSON" : "\(reply.status)"
        return .refused(
          QueryError(
            .backend, "the server answered \(what), which says that it failed, so that is not recorded",
            hint: "if that is its answer, write the case's expect yourself"))
      }
    }
    var new = ExpectedReply(replies[0], to: exchange.request)
    if specCase.expected?.anyOrder == true, new.body != nil { new.anyOrder = true }
    if replies[0].status != replies[1].status || replies[0].body != replies[1].body,
      let difference = failure(of: replies[1], by: new)
    {
      let place = difference.split(separator: "\n").prefix(4).map { $0.drop(while: \.isWhitespace) }
      return .refused(
        QueryError(
          .backend, "the reply is not stable, so it is not recorded: " + place.joined(separator: "; "),
          hint: "ignore the fields that change, or compare the two servers live"))
    }
    guard new.body?.withPacked(\.hasRepeatedKey) != true else {
      return .refused(QueryError(.backend, "the reply repeats a key, which a spec cannot hold"))
    }
    new.body = new.body.map { Mask(salt: options.salt, options.variables).written($0, options.variables) }
    return .reply(new)
  }
}

extension PackedValue {
  var hasRepeatedKey: Bool {
    guard isContainer else { return false }
    var keys = Set<String>(minimumCapacity: kind == .document ? childCount : 0)
    return kind == .document && fields.contains { !keys.insert($0.key.string).inserted }
      || elements.contains(where: \.hasRepeatedKey)
  }
}
