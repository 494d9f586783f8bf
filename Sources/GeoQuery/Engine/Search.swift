/// A request that has been read, bound to one backend and restricted. Nothing changes its query from here on.
package struct Search {
  /// The most that a projection's constants may add to a reply that is kept in memory.
  private static var maxAddedBytes: Int { 64 << 20 }

  /// Behind one pointer, since a search is passed through many hands.
  private final class Parts {
    let request: QueryRequest
    let query: Query
    /// The query before it was bound, for ``Search/rebound(to:)``. `nil` if that changed nothing.
    let unbound: Query?
    let backend: any SearchBackend
    let shaper: ResultShaper?

    init(_ request: QueryRequest, _ unbound: Query, _ backend: any SearchBackend) throws(QueryError) {
      (self.request, self.backend) = (request, backend)
      if request.bindsLocation, backend.namesLocation {
        (query, self.unbound) = (try unbound.bound(to: backend, under: request.policy), unbound)
      } else if let policy = request.policy {
        (query, self.unbound) = (try unbound.restricted(by: policy), unbound)
      } else {
        (query, self.unbound) = (unbound, nil)
      }
      shaper = request.result == .documents ? try ResultShaper(for: request, query, on: backend) : nil
    }
  }

  private let parts: Parts
  package private(set) var raisesWarnings: Bool
  /// For a pipeline, whose source is ``query``.
  @Indirect var stages: PipelineSearch?

  /// `request` has the engine's policy too.
  init(_ request: QueryRequest, reading unbound: Query, on backend: any SearchBackend) throws(QueryError) {
    raisesWarnings = request.raisesWarnings
    parts = try Parts(request, unbound, backend)
  }

  /// Under every policy that applies.
  package var query: Query { parts.query }

  private var unbound: Query { parts.unbound ?? parts.query }

  package var budget: Budget? { parts.request.budget }

  // MARK: For backends

  /// The same request for one part of the backend, whose location may have another name.
  package func rebound(to part: some SearchBackend) throws(QueryError) -> Search {
    var search = try Search(parts.request, reading: unbound, on: part)
    (search.raisesWarnings, search.stages) = (raisesWarnings, stages)
    return search
  }

  /// The geo fields as the client named them.
  package var writtenGeoFields: [FieldPath] { unbound.written.geoFields }

  /// ``query`` for whole documents, which ``shaped(_:)`` takes.
  package var wholeQuery: Query {
    var whole = query
    if whole.projection != nil { whole.projection = nil }
    return whole
  }

  /// The result as the reply holds it: projected, and with what else the request asked for.
  package func shaped(_ whole: Match) throws(QueryError) -> Match { try parts.shaper?.shape(whole) ?? whole }

  /// Gives the results of a backend that knows only documents. It projects too, unless more must be seen here.
  package func forEachMatch(
    from backend: some QueryBackend, _ body: (Match) throws -> Void
  ) throws {
    let onlyProjects = parts.request.result == .documents && parts.shaper?.onlyProjects != false
    let isProjectedThere = onlyProjects && query.near == nil && parts.request.fieldsUsed == nil
    let ruler = try query.near.map { near throws(QueryError) in try Ruler(near) }
    var position = query.skip
    var asked = query
    if !isProjectedThere {
      let used = onlyProjects ? parts.request.fieldsUsed ?? query.projection : nil
      asked.projection = used?.widened(toKeep: [query.near?.path.root ?? "_id"])
    }
    if !isProjectedThere, let policy = asked.policy {
      // A backend that rewrites the query starts from what its client wrote.
      var written = asked.written
      written.projection = nil
      asked.restriction = Restriction(policy, of: written)
    }
    try RequireFirstBackend(base: backend, budget: budget).forEach(matching: asked) { document in
      try budget?.check()
      let match = Match(document: document, distance: ruler?.distance(to: document), position: position)
      position += 1
      try body(isProjectedThere ? match : shaped(match))
    }
  }

  /// The count of a backend that knows only documents.
  package func count(from backend: some QueryBackend) throws(QueryError) -> Int {
    try RequireFirstBackend(base: backend, budget: budget).count(query.counted)
  }

  // MARK: For callers

  /// The field that ``Match/location`` reads, if the query or the data names one.
  package var locationField: FieldPath? { parts.shaper?.locationField }

  /// The whole pipeline, if ``query`` is the source of one.
  package var pipeline: Pipeline? { stages?.pipeline }

  /// The warnings that need no data. A reply's warnings start with them.
  package var queryWarnings: [QueryWarning] { pipeline?.warnings ?? query.warnings }

  package func reply() throws(QueryError) -> QueryReply {
    var (matches, ids, addedBytes) = ([Match](), [Value](), 0)
    let addsBytes = query.projection?.hasConstant == true || pipeline?.hasConstant == true
    var reply =
      try (stages?.result ?? parts.request.result) == .ids
      ? forEachID { ids.append(Value(copying: $0)) }
      : QueryError.wrapping {
        try self.reply(forEach: { match in
          matches.append(match)
          guard addsBytes else { return }
          addedBytes += match.document.withPacked(\.size)
          guard addedBytes <= Self.maxAddedBytes else {
            throw QueryError(
              .limit, "with the projection's constants, the reply is larger than 64 MiB", hint: "give a limit"
            )
          }
        })
      }
    (reply.matches, reply.ids) = (matches, ids)
    return reply
  }

  package func reply(forEach body: (Match) throws -> Void) throws -> QueryReply {
    if let stages {
      guard stages.result == .count else {
        return reply(warnings: try stages.forEachMatch(of: self, on: parts.backend, body))
      }
      let (total, warnings) = try stages.count(self, on: parts.backend)
      return reply(total: total, warnings: warnings)
    }
    guard parts.request.result == .count || query.wantsCount else {
      return reply(warnings: try parts.backend.forEachMatch(of: self, body))
    }
    try budget?.check()
    let (total, warnings) = try parts.backend.count(self)
    let reply = reply(total: total, warnings: warnings)
    guard parts.request.result != .count, query.limit != 0 else { return reply }
    var quiet = self
    quiet.raisesWarnings = false
    _ = try parts.backend.forEachMatch(of: quiet, body)
    return reply
  }

  /// For a request of ``QueryRequest/Result/ids``, with no value copied.
  package func forEachID(_ body: (PackedValue) -> Void) throws(QueryError) -> QueryReply {
    guard stages != nil else { return reply(warnings: try parts.backend.forEachID(of: self, body)) }
    return try QueryError.wrapping {
      try reply(forEach: {
        $0.document.id(atPosition: $0.position).withPacked(body)
      })
    }
  }

  private func reply(total: Int? = nil, warnings: [QueryWarning]) -> QueryReply {
    var reply = QueryReply()
    reply.total = total
    if raisesWarnings { reply.warnings = warnings.isEmpty ? queryWarnings : queryWarnings + warnings }
    return reply
  }
}
