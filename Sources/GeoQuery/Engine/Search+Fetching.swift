// For a backend that knows only documents: MongoDB, or a user's.
extension Search {
  /// Gives the results of ``query``, with distances measured here. The backend projects too, unless more must be seen.
  package func forEachMatch(from backend: some QueryBackend, _ body: (Match) throws -> Void) throws {
    let onlyProjects = (request.result == .documents || shaper != nil) && shaper?.onlyProjects != false
    let isProjectedThere = onlyProjects && query.near == nil && request.fieldsUsed == nil
    let calculator = try query.near.map { near throws(QueryError) in try DistanceCalculator(near) }
    var position = query.skip
    var asked = query
    if !isProjectedThere {
      let used = onlyProjects ? request.fieldsUsed ?? query.projection : nil
      asked.projection = used?.widened(toKeep: [query.near?.path.root ?? "_id"])
    }
    if !isProjectedThere, let policy = asked.policy {
      // A backend that rewrites the query starts from what its client wrote.
      var written = asked.written
      written.projection = nil
      asked.restriction = Restriction(policy, of: written)
    }
    try DeferringBackend(base: backend, budget: budget).forEach(matching: asked) { document in
      let match = Match(document: document, distance: calculator?.distance(to: document), position: position)
      position += 1
      try body(isProjectedThere ? match : shaped(match))
    }
  }

  package func count(from backend: some QueryBackend) throws(QueryError) -> Int {
    try DeferringBackend(base: backend, budget: budget).count(query.forCounting)
  }
}
