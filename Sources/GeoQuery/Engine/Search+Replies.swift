extension Search {
  /// The most that a reply in memory may take, if it can be far larger than the data.
  private var maxReplyBytes: Int? {
    guard request.result != .count else { return nil }
    if pipeline.stages.contains(where: \.makesData) { return StageMeter.maxHeldBytes }
    return request.result == .documents && pipeline.hasConstant ? 64 << 20 : nil
  }

  /// The whole reply, in memory.
  package func reply() throws(QueryError) -> QueryReply {
    var reply = QueryReply()
    let matches = try collect({ $0 }, from: { reply = try self.reply(forEach: $0) })
    reply.matches = matches
    return reply
  }

  /// The reply, whose results go to `body` as they become known.
  package func reply(forEach body: (Match) throws -> Void) throws -> QueryReply {
    var (reply, warnings) = (QueryReply(), [QueryWarning]())
    if !pipeline.stages.isEmpty, request.result == .count {
      reply.total = 0
      warnings = try forEachResult { reply.total = $0.document[Self.totalKey.text]?.intValue }
    } else if request.result == .count || request.result == .documents && query.wantsCount {
      try budget?.check()
      let counted = try backend.count(of: self)
      (reply.total, warnings) = (counted.count, counted.warnings)
      var quiet = self
      quiet.raisesWarnings = false
      if request.result != .count, query.limit != 0 { try quiet.forEachResult(body) }
    } else {
      warnings = try forEachResult(body)
    }
    if raisesWarnings { reply.warnings = queryWarnings + warnings }
    return reply
  }

  /// Calls `body` with each result, and returns the warnings of the data. It counts nothing.
  @discardableResult
  package func forEachResult(_ body: (Match) throws -> Void) throws -> [QueryWarning] {
    try pipeline.stages.isEmpty ? backend.forEachMatch(of: self, body) : runStages(body)
  }

  /// A part of each result, in memory.
  func results<Part>(_ part: @escaping (Match) -> Part) throws(QueryError) -> [Part] {
    try collect(part, from: { try forEachResult($0) })
  }

  /// The answer to a request for a count.
  package func total() throws(QueryError) -> Int { try reply().total ?? 0 }

  @inline(__always)
  private func collect<Part>(
    _ part: @escaping (Match) -> Part, from run: ((Match) throws -> Void) throws -> Void
  )
    throws(QueryError) -> [Part]
  {
    var (parts, addedBytes) = ([Part](), 0)
    let maxBytes = maxReplyBytes
    try QueryError.wrapping {
      try run { match in
        parts.append(part(match))
        guard let maxBytes else { return }
        addedBytes += MemoryLayout<Match>.stride + match.document.withPacked(\.size)
        guard addedBytes <= maxBytes else {
          throw QueryError(
            .limit, "with what the query adds, the reply is larger than \(maxBytes >> 20) MiB",
            hint: "give a limit")
        }
      }
    }
    return parts
  }
}
