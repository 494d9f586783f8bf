extension Pipeline {
  /// Returns the pipeline with its fields renamed in every stage, those that it adds included.
  func renaming(_ names: [FieldAlias]) throws(QueryError) -> Pipeline {
    guard !names.isEmpty else { return self }
    let renaming = try Renaming(names)
    var pipeline = self
    pipeline.source = try source.renaming(names)
    pipeline.stages = try stages.map { stage throws(QueryError) in try stage.renamed(by: renaming) }
    return pipeline
  }

  /// Returns the pipeline under `outer` and any policy that its source has.
  func restricted(by outer: Policy?) throws(QueryError) -> Pipeline {
    guard outer != nil || !isQuery, let policy = Policy.both(outer, source.policy) else { return self }
    var pipeline = self
    pipeline.source = source.written
    if !stages.isEmpty { try pipeline.limitResults(by: policy) }
    pipeline.source = try pipeline.source.restricted(by: stages.isEmpty ? policy : policy.withoutPaging)
    if !stages.isEmpty { try pipeline.checkStages() }
    return pipeline
  }

  /// The limit goes last, since a stage that saw only the first few documents would give a wrong answer.
  private mutating func limitResults(by policy: Policy) throws(QueryError) {
    var (bound, endsInCount) = (source.limit, false)
    for stage in stages {
      switch stage {
      case .limit(let count): bound = min(count, bound ?? count)
      case .skip(let count): bound = bound.map { max(0, $0 - count) }
      case .count: endsInCount = true
      case .distinct: (bound, endsInCount) = (nil, false)
      case .nearOutput, .match, .sort, .project: break
      }
    }
    if !endsInCount, let limit = try policy.limit(asked: bound), bound == nil { append(.limit(limit)) }
  }

  /// Fails if a stage breaks the policy of the source.
  ///
  /// The stages see only what the policy allows, so this rejects stages that would silently find nothing, and bounds
  /// the work.
  private func checkStages() throws(QueryError) {
    guard var policy = source.policy else { return }
    var (filters, isSorted) = ([source.clientFilter], !source.sort.isEmpty)
    for stage in stages {
      try stage.forEachField { [policy] place, use throws(QueryError) in
        try policy.check(use, at: place)
        if case .projection(let entry) = use, entry.action == .include {
          try policy.checkAccess(to: entry.path, for: "return")
        }
      }
      if case .match(let filter) = stage { filters.append(filter) }
      // A sort costs more than a condition does, so all but the first count as one.
      if case .sort = stage, exchange(&isSorted, with: true) { filters.append(.field(.id, [.exists(true)])) }
      if let fields = policy.fields, case let added = stage.addedFields, !added.isEmpty {
        policy.fields = AllowedFields(fields.paths + added)
      }
    }
    policy.fields = nil
    try policy.check(Query(root: .and(filters.filter { $0 != .always }), near: source.near))
  }
}

extension Pipeline.Stage {
  fileprivate func renamed(by renaming: Renaming) throws(QueryError) -> Self {
    switch self {
    case .nearOutput(var output):
      output.distanceField = try renaming.applied(to: output.distanceField)
      if let field = output.locationField { output.locationField = try renaming.applied(to: field) }
      return .nearOutput(output)
    case .match(let filter): return .match(try renaming.applied(to: filter))
    case .sort(var keys):
      for index in keys.indices { keys[index].path = try renaming.applied(to: keys[index].path) }
      try SortKey.check(keys)
      return .sort(keys)
    case .project(let projection): return .project(try renaming.applied(to: projection) ?? projection)
    case .count(let key): return .count(try renaming.applied(to: key))
    case .distinct(let path): return .distinct(try renaming.applied(to: path))
    case .skip, .limit: return self
    }
  }
}
