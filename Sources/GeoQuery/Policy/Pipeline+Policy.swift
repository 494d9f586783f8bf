extension Pipeline {
  /// Returns the pipeline with its fields renamed, those that it adds included, until a stage such as `$group` makes
  /// documents of its own. The collection of a `$lookup` keeps its names.
  func renaming(_ names: [FieldAlias]) throws(QueryError) -> Pipeline {
    guard !names.isEmpty else { return self }
    let renaming = try Renaming(names)
    var pipeline = self
    pipeline.source = try source.renaming(names)
    try renaming.requireOnlyDirectReads(in: stages)
    pipeline.stages = try stages.renamed(by: renaming)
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

  /// Returns the pipeline with each `$lookup` under the policy of the collection that it names.
  func restrictingJoins(by policy: (String) -> Policy?) throws(QueryError) -> Pipeline {
    func restricted(_ stage: Stage) throws -> Stage {
      guard var join = stage.join else { return try stage.mappingFacets { try $0.map(restricted) } }
      join.pipeline.stages = try join.pipeline.stages.map(restricted)
      guard let policy = policy(join.collection)?.withoutPaging else { return .join(join) }
      do throws(QueryError) {
        if let path = join.keys?.foreign { try policy.checkAccess(to: path, for: "join by") }
        if join.pipeline.needsLocationField, policy.hidesFields { throw .hiddenNearKey }
        join.restricted = try join.pipeline.restricted(by: policy)
      } catch {
        throw error.at("in \(join.collection.quoted)")
      }
      return .join(join)
    }
    var pipeline = self
    pipeline.stages = try QueryError.wrapping { try stages.map(restricted) }
    return pipeline
  }

  /// The limit goes last, since a stage that saw only the first few documents would give a wrong answer.
  private mutating func limitResults(by policy: Policy) throws(QueryError) {
    var (bound, isOneDocument) = (source.limit, false)
    for stage in stages {
      switch stage {
      case .limit(let count): bound = min(count, bound ?? count)
      case .skip(let count): bound = bound.map { max(0, $0 - count) }
      case .count, .facet: isOneDocument = true
      case .distinct, .unwind: (bound, isOneDocument) = (nil, false)
      case .group: bound = nil
      case .nearOutput, .match, .sort, .project, .set, .join, .replaceRoot: break
      }
    }
    if !isOneDocument, let limit = try policy.limit(asked: bound), bound == nil { append(.limit(limit)) }
  }

  /// Fails if a stage breaks the policy of the source.
  ///
  /// The stages see only what the policy allows, so this rejects stages that would silently find nothing, and bounds
  /// the work.
  private func checkStages() throws(QueryError) {
    guard var policy = source.policy else { return }
    var (filters, isSorted) = ([source.clientFilter], !source.sort.isEmpty)
    func check(_ stages: [Stage], under outer: Policy) throws(QueryError) {
      var policy = outer
      for stage in stages {
        try stage.forEachField { [policy] place, use throws(QueryError) in
          try policy.check(use, at: place)
          if case .projection(let entry) = use, entry.action == .include {
            try policy.checkAccess(to: entry.path, for: "return")
          }
        }
        for facet in stage.facets { try check(facet.stages, under: policy) }
        // These cost more than a condition does, so each counts as one, but for the first sort.
        let oneMore = FilterNode.field(.id, [.exists(true)])
        switch stage {
        case .match(let filter): filters.append(filter)
        case .sort: if exchange(&isSorted, with: true) { filters.append(oneMore) }
        case .unwind, .join, .group, .facet:
          filters.append(oneMore)
          fallthrough
        case .nearOutput, .skip, .limit, .project, .count, .distinct, .set, .replaceRoot:
          filters += stage.expressions.filter { $0.operatorCount > 0 }.map(FilterNode.expression)
        }
        if stage.replacesDocuments { policy.fields = nil }
        if let fields = policy.fields, case let added = stage.addedFields, !added.isEmpty {
          policy.fields = AllowedFields(fields.paths + added)
        }
      }
    }
    try check(stages, under: policy)
    policy.fields = nil
    try policy.check(Query(root: .and(filters.filter { $0 != .always }), near: source.near))
  }
}

extension QueryError {
  static var hiddenNearKey: QueryError {
    .breach(
      of: "fields", "$geoNear names no key, and no allowed field is known to hold locations",
      hint: "add key: NAME")
  }
}

extension [Pipeline.Stage] {
  fileprivate func renamed(by renaming: Renaming) throws(QueryError) -> Self {
    var stages = self
    for index in indices {
      stages[index] = try self[index].renamed(by: renaming)
      if self[index].replacesDocuments, self[index].makesData { break }
    }
    return stages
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
    case .set(let projection): return .set(try renaming.applied(to: projection, isSet: true) ?? projection)
    case .unwind(var unwind):
      unwind.path = try renaming.applied(to: unwind.path)
      if let field = unwind.indexField { unwind.indexField = try renaming.applied(to: field) }
      return .unwind(unwind)
    case .join(var join):
      join.output = try renaming.applied(to: join.output)
      if let path = join.keys?.local { join.keys?.local = try renaming.applied(to: path) }
      return try Self.join(join).mappingExpressions(renaming.applied(to:))
    case .group, .replaceRoot: return try mappingExpressions(renaming.applied(to:))
    case .facet: return try mappingFacets { try $0.renamed(by: renaming) }
    case .skip, .limit: return self
    }
  }
}
