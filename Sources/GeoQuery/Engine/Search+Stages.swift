extension Search {
  /// Whether a server may run the stages. Otherwise it gives only the results of the query.
  package var allowsAggregation: Bool { pipeline.allowsAggregation(for: request) }

  /// Passes the results of the query through the stages, and returns the warnings of the data.
  func runStages(_ body: (Match) throws -> Void) throws -> [QueryWarning] {
    if try backend.aggregate(self, body) { return [] }
    let rest = pipeline.stages.drop(while: \.keepsCount)
    // A sort is never skipped, since it fails on parallel arrays.
    if case .count(let key) = rest.first, query.sort.isEmpty {
      let (total, warnings) = try backend.count(of: self)
      let count = min(max(0, total - query.skip), query.limit ?? .max)
      try pass(count == 0 ? [] : [[key.text: Value(count)]], through: rest.dropFirst(), to: body)
      return warnings
    }
    let advisor = StageAdvisor()
    let run = try PipelineRun(
      pipeline.stages[...], near: query.near, budget: budget,
      watcher: raisesWarnings ? advisor.watcher(of:) : nil)
    var (narrowed, warnings) = (self, [QueryWarning]())
    narrowed.pipeline.narrowSource()
    do {
      warnings = try backend.forEachMatch(of: narrowed) { match in
        try run.add(match, body)
        if run.isFull { throw EnoughResults() }
      }
    } catch is EnoughResults {}
    try run.finish(body)
    return warnings + advisor.warnings(besides: warnings)
  }

  /// Passes documents that are not stored ones through some of the stages.
  package func pass(
    _ documents: [Document], through stages: ArraySlice<Pipeline.Stage>, to body: (Match) throws -> Void
  ) throws {
    let run = try PipelineRun(stages, near: nil, budget: budget)
    for document in documents { try run.add(Match(document), body) }
    try run.finish(body)
  }
}

extension Pipeline {
  func allowsAggregation(for request: QueryRequest) -> Bool {
    // A server moves a later `$match` to the front, where it could run on hidden documents.
    var merged = source
    for case .match(let filter) in stages { merged.root = .and([filter] + merged.root.conjuncts) }
    // It writes the distance before it drops hidden fields, and the key's place would show that one was there.
    let showsHiddenField = nearOutput != nil && source.policy?.hidesFields == true
    return merged.deferringCostlyConditions == nil && !showsHiddenField && !request.measuresDistance
      && !request.locatesResults
  }
}

extension Pipeline.Stage {
  /// Whether it changes each document by itself, so that as many come out as go in.
  fileprivate var keepsCount: Bool {
    switch self {
    case .nearOutput, .project: true
    case .match, .sort, .skip, .limit, .count, .distinct: false
    }
  }
}
