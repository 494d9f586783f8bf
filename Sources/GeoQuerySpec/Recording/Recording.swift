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
      switch try target.reply(to: specCase.question(kind.operation), over: specCase.data).result {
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
    var replies: [SpecReply] = []
    while replies.count < 2 {
      switch try specCase.send(to: target, variables: options.variables) {
      case .failure(let error): return .refused(error)
      case .success(let reply):
        if let reason = reasonNotToRecord(reply.status) { return .refused(QueryError(.backend, reason)) }
        replies.append(reply)
      }
    }
    let request = options.variables.expanding(specCase.request)
    func failure(of reply: SpecReply, by expected: ExpectedReply) -> String? {
      ReplyCheck(reply, to: request, expected: expected.expanding(options.variables), options: options)
        .failures.first
    }
    var new = ExpectedReply(status: replies[0].status, code: replies[0].code)
    if replies[0].status < 400 {
      let body = replies[0].body
      new.body = options.variables.concealing(options.variables.maskingOtherTokens(in: body))
      let isList = (body.documentValue?["results"] ?? body).arrayValue != nil
      new.anyOrder = specCase.expected?.anyOrder == true || (isList && !RequestOutline(request).definesOrder)
    }
    if let difference = failure(of: replies[1], by: new) {
      let place = difference.split(separator: "\n").prefix(4).map { $0.drop(while: \.isWhitespace) }
      return .refused(
        QueryError(
          .backend, "the reply is not stable, so it is not recorded: " + place.joined(separator: "; "),
          hint: "ignore the fields that change, or give the query an order without ties"))
    }
    if let old = specCase.expected, replies.allSatisfy({ failure(of: $0, by: old) == nil }) {
      return .unchanged
    }
    return .reply(new)
  }

  /// These statuses describe the route to the backend, not its answer.
  private static func reasonNotToRecord(_ status: Int) -> String? {
    switch status {
    case 300..<400: "the server answered \(status), a redirect, which is not followed"
    case 408, 429, 502, 503, 504: "the server answered \(status), which says that it is busy or down"
    case 100...599: nil
    default: "the server answered \(status), which is no HTTP status"
    }
  }
}
