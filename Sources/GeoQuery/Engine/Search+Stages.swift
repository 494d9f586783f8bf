extension Search {
  /// Whether a server may run the stages. Otherwise it gives only the results of the query.
  package var allowsAggregation: Bool { pipeline.allowsAggregation(for: request) }

  /// Passes the results of the query through the stages, and returns the warnings of the data.
  func runStages(_ body: (Match) throws -> Void) throws -> [QueryWarning] {
    _ = try joinedCollections()
    if try backend.aggregate(self, body) { return [] }
    let rest = pipeline.stages.drop(while: \.keepsCount)
    // A sort is never skipped, since it fails on parallel arrays.
    if case .count(let key) = rest.first, query.sort.isEmpty {
      let (total, warnings) = try backend.count(of: self)
      let count = min(max(0, total - query.skip), query.limit ?? .max)
      return try warnings
        + pass(count == 0 ? [] : [[key.text: Value(count)]], through: rest.dropFirst(), to: body)
    }
    var (narrowed, warnings) = (self, [QueryWarning]())
    narrowed.pipeline.narrowSource()
    if raisesWarnings { narrowed.pipeline.source.laterPaths = pipeline.computedPaths }
    let later = try run(pipeline.neededStages, to: body) {
      warnings = try backend.forEachMatch(of: narrowed, $0)
    }
    return warnings + later.warnings(besides: warnings)
  }

  /// Passes documents that are not stored ones through some of the stages, and returns their warnings.
  @discardableResult
  package func pass(
    _ documents: [Document], through stages: ArraySlice<Pipeline.Stage>, to body: (Match) throws -> Void
  ) throws -> [QueryWarning] {
    try run(stages, to: body) { add in for document in documents { try add(Match(document)) } }.joinWarnings
  }

  private func run(
    _ stages: ArraySlice<Pipeline.Stage>, to body: (Match) throws -> Void,
    from source: ((Match) throws -> Void) throws -> Void
  ) throws -> StageAdvisor {
    let advisor = StageAdvisor()
    let meter = StageMeter(budget: budget, countsSortedRows: stages.contains(where: \.makesData))
    var context = PipelineRun.Context(meter: meter) { name, pipeline, body in
      advisor.note(try joined?.forEachResult(of: pipeline, in: name, for: self, body) ?? [])
    }
    if raisesWarnings { context.watcher = advisor.watcher(of:) }
    if request.locatesResults { context.locationField = .some(locationField) }
    let run = try PipelineRun(stages, near: query.near, in: context)
    do {
      try withoutActuallyEscaping(body) { body in
        try source { match in
          meter.allow(1000)
          try run.add(Step.Row(match), body)
          if run.isFull { throw EnoughResults() }
        }
      }
    } catch is EnoughResults where run.isFull {}
    try run.finish(body)
    return advisor
  }
}

extension Pipeline {
  /// The stored fields that its stages compute with.
  fileprivate var computedPaths: [FieldPath] {
    var paths: [FieldPath] = []
    forEachStoredField { place, use in if case .value = use { paths.append(place.path) } }
    return paths
  }

  func allowsAggregation(for request: QueryRequest) -> Bool {
    // A server moves a later `$match` to the front, where it could run on hidden documents.
    var merged = source
    for case .match(let filter) in stages { merged.root = .and([filter] + merged.root.conjuncts) }
    let allStages = allStages
    // It puts a new field where a hidden one of that name was, which would show that one was there.
    let showsHiddenField =
      source.policy?.hidesFields == true && allStages.contains { !$0.addedFields.isEmpty }
    let joinsHiddenData = allStages.contains { $0.join?.restricted?.source.policy?.hidesData == true }
    // It answers every row as the first where the query of `$geoNear` reads a variable.
    let joinsWrongly = allStages.compactMap(\.join?.pipeline.source).contains {
      $0.near != nil && !$0.root.expressions.isEmpty
    }
    return !joinsWrongly && merged.deferringCostlyConditions == nil && !showsHiddenField && !joinsHiddenData
      && !request.measuresDistance
      && !request.locatesResults
  }
}

extension Pipeline.Stage {
  /// Whether it changes each document by itself, and cannot fail, so that as many come out as go in.
  fileprivate var keepsCount: Bool {
    switch self {
    case .nearOutput, .project: !makesData
    case .match, .sort, .skip, .limit, .count, .distinct, .set, .unwind, .join, .group, .facet, .replaceRoot:
      false
    }
  }
}
