/// Calls a backend that knows only documents, within a request's time, and without a client's costly conditions.
///
/// The backend could test those on documents that a policy hides, so they are tested here instead, on what it finds.
/// See ``Query/deferringCostlyConditions``.
struct DeferringBackend<Base: QueryBackend> {
  let base: Base
  let budget: Budget?

  func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    guard let (candidates, rest) = query.deferringCostlyConditions, query.limit != 0 else {
      return try fetch(query, body)
    }
    let projector = Projector(query, budget: budget)
    var count = 0
    do {
      try forEach(of: candidates, passing: rest, keeping: query.projection) { document in
        count += 1
        guard count > query.skip else { return }
        try body(projector?.projected(document) ?? document)
        if count - query.skip == query.limit { throw EnoughResults() }
      }
    } catch is EnoughResults {}
  }

  func count(_ query: Query) throws(QueryError) -> Int {
    var unsorted = query
    unsorted.sort = []
    guard let (candidates, rest) = unsorted.deferringCostlyConditions else {
      return try QueryError.wrapping { try timed { try base.count(query) } }
    }
    var count = 0
    try QueryError.wrapping {
      try forEach(of: candidates, passing: rest, keeping: Projection(including: [.id])) { _ in count += 1 }
    }
    return count
  }

  private func forEach(
    of candidates: Query, passing rest: FilterNode, keeping projection: Projection?,
    _ body: (Document) throws -> Void
  ) throws {
    let test = try PreparedQuery(Query(root: rest), budget: budget)
    var candidates = candidates
    candidates.projection = (test.readsWholeDocument ? nil : projection)?.widened(
      toKeep: test.filterKeys + [candidates.near?.path.root ?? "_id"])
    try fetch(candidates) { if try test.matches($0) { try body($0) } }
  }

  private func fetch(_ query: Query, _ body: (Document) throws -> Void) throws {
    try timed {
      try base.forEach(matching: query) { document in
        try budget?.check()
        try body(document)
      }
    }
  }

  /// Sets ``QueryRequest/timeRemaining`` for `call`. However that ends after its time, the cause is the limit.
  private func timed<Output>(_ call: () throws -> Output) throws -> Output {
    guard let budget else { return try call() }
    let outcome = QueryRequest.$currentBudget.withValue(budget) { Result(catching: call) }
    try budget.check()
    return try outcome.get()
  }
}
