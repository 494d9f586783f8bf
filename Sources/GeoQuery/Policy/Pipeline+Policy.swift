extension Pipeline {
  /// Returns the pipeline with its fields renamed in every stage, those that it adds included.
  func renaming(_ names: [(old: String, new: String)]) throws(QueryError) -> Pipeline {
    var pipeline = try renamingInStages(names)
    pipeline.source = try source.renaming(names)
    return pipeline
  }

  func renamingInStages(_ names: [(old: String, new: String)]) throws(QueryError) -> Pipeline {
    guard !names.isEmpty else { return self }
    let renaming = try Renaming(names)
    var pipeline = self
    pipeline.stages = try stages.map { stage throws(QueryError) in try stage.renamed(by: renaming) }
    return pipeline
  }

  /// Holds the number of results to `policy`, and returns the rest of it, which is for the source and the stages.
  ///
  /// The limit goes last, since a stage that saw only the first few documents would give a wrong answer.
  ///
  /// - Parameter isCounted: Whether only the number of results is wanted, which no limit bounds.
  mutating func limitResults(by policy: Policy, isCounted: Bool) throws(QueryError) -> Policy {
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
    if !endsInCount, !isCounted {
      var results = Query()
      results.limit = bound
      if let limit = try results.restricted(by: policy).limit, bound == nil { append(.limit(limit)) }
    }
    var rest = policy
    (rest.maxLimit, rest.defaultLimit) = (nil, nil)
    return rest
  }

  /// Fails if a stage breaks the policy of the source.
  ///
  /// The stages get only what that policy lets out of the source, so this refuses what would silently find nothing,
  /// and bounds the work.
  func checkStages() throws(QueryError) {
    guard var policy = source.policy else { return }
    var (filters, isSorted) = ([source.clientFilter], !source.sort.isEmpty)
    for stage in stages {
      var added: [FieldPath] = []
      switch stage {
      case .nearOutput(let output): added = output.paths
      case .match(let filter):
        filters.append(filter)
        try policy.check(Query(root: filter))
      case .sort(let keys):
        for key in keys { try policy.checkAccess(to: key.path, for: "sort by") }
        // Each costs more than a condition does, so all but the first count as one.
        if isSorted { filters.append(.field(.id, [.exists(true)])) }
        isSorted = true
      case .project(let projection):
        for entry in projection.entries where entry.action == .include {
          try policy.checkAccess(to: entry.path, for: "return")
        }
        added = projection.entries.filter(\.isComputed).map(\.path)
      case .count(let key): added = [key]
      case .distinct(let path): try policy.checkAccess(to: path, for: "list the values of")
      case .skip, .limit: break
      }
      if let fields = policy.fields, !added.isEmpty { policy.fields = AllowedFields(fields.paths + added) }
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
