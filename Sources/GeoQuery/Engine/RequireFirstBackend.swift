/// Keeps a client's costly conditions from a backend that could test them on documents that a policy hides.
///
/// They are tested here instead, on what the backend finds. See ``Query/deferringCostlyConditions``.
struct RequireFirstBackend<Base: QueryBackend>: QueryBackend {
  private struct EnoughResults: Error {}

  let base: Base
  let budget: Budget?

  func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    guard let (candidates, rest) = query.deferringCostlyConditions, query.limit != 0 else {
      return try base.forEach(matching: query, body)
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
    guard let (candidates, rest) = unsorted.deferringCostlyConditions else { return try base.count(query) }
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
    candidates.projection = projection?.widened(
      toKeep: test.filterKeys + [candidates.near?.path.root ?? "_id"])
    try base.forEach(matching: candidates) { document in
      try budget?.check()
      if try test.matches(document) { try body(document) }
    }
  }
}
