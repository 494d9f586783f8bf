extension Pipeline {
  /// Adds a stage at the end, as a part of ``source`` if that gives the same results.
  package mutating func append(_ stage: Stage) {
    if !fold(stage) { stages.append(stage) }
  }

  private mutating func fold(_ stage: Stage) -> Bool {
    let isPaged = source.skip > 0 || source.limit != nil
    switch stage {
    case .match(let filter):
      guard filter != .always else { return true }
      guard !isPaged, keepsEveryDocument(withFields: filter.paths),
        stages.isEmpty && source.projection == nil || !filter.readsWholeDocument
      else { return false }
      source.root = source.root == .always ? filter : .and(source.root.conjuncts + filter.conjuncts)
    case .sort(let keys):
      if isNearestFirst(keys) { return true }
      guard !isPaged, keepsEveryDocument(withFields: keys.map(\.path)) else { return false }
      source.sort = keys
    case .skip(let count):
      let (skip, overflows) = source.skip.addingReportingOverflow(count)
      guard keepsEveryDocument(withFields: []), !overflows else { return false }
      (source.skip, source.limit) = (skip, source.limit.map { max(0, $0 - count) })
    case .limit(let count):
      guard keepsEveryDocument(withFields: []) else { return false }
      source.limit = min(count, source.limit ?? count)
    case .project(let projection):
      guard stages.isEmpty, source.projection == nil, projection.suitsQuery else { return false }
      source.projection = projection
    case .nearOutput, .count, .distinct, .set, .unwind, .join, .group, .facet, .replaceRoot: return false
    }
    return true
  }

  /// Whether what follows the source's selection passes on every document in order, with these fields as stored.
  private func keepsEveryDocument(withFields paths: [FieldPath]) -> Bool {
    let roots = Set(paths.compactMap { try? FieldPath($0.root) })
    return source.projection?.keepsWhole(roots) != false
      && stages.allSatisfy { stage in
        switch stage {
        case .nearOutput(let output): !output.paths.contains { $0.isUnderAny(of: roots) }
        case .project(let projection), .set(let projection): projection.keepsWhole(roots)
        case .join(let join): !join.output.isUnderAny(of: roots)
        case .match, .sort, .skip, .limit, .count, .distinct, .unwind, .group, .facet, .replaceRoot: false
        }
      }
  }

  /// Asks the source for no more than the stages need. The results are the same.
  mutating func narrowSource() {
    narrowSourceToMatchedDistance()
    // This also gets a misspelt field of `distinct` its warning.
    guard case .distinct(let path) = stages.first, source.projection == nil, !path.hasPosition else { return }
    source.projection = try? Projection(including: [path])
  }

  /// The stages, less what `$geoNear` adds if a `$group` follows that reads none of it.
  var neededStages: ArraySlice<Stage> {
    guard let paths = nearOutput?.paths, case .group = stages.dropFirst().first else { return stages[...] }
    let isRead = stages[1].expressions.contains { expression in
      expression.contains { part in
        if case .document = part { return true }
        return part.fieldPath.map { path in paths.contains { $0.root == path.root } } == true
      }
    }
    return stages.dropFirst(isRead ? 0 : 1)
  }

  /// Bounds near by the `$match` that follows `$geoNear` and bounds its distance, so that the rest is never read.
  ///
  /// The results are the same: the stage still runs, and the bound is a little looser than its own.
  private mutating func narrowSourceToMatchedDistance() {
    guard let output = nearOutput, output.locationField == nil, source.sort.isEmpty, var near = source.near,
      case .match(let filter) = stages.dropFirst().first
    else { return }
    var bound = Double.infinity
    for case .field(output.distanceField, let conditions) in filter.conjuncts {
      for case .compare(let comparison, let value, _) in conditions
      where comparison == .less || comparison == .lessOrEqual {
        bound = min(bound, (value.doubleValue ?? .infinity) / (output.multiplier ?? 1))
      }
    }
    guard bound.isFinite, bound >= 0, output.multiplier ?? 1 > 1e-100 else { return }
    bound = bound * (1 + 1e-9) + 1e-6
    switch near.measure {
    case .planar(let center, nil, nil): near.measure = .planar(center, min: nil, max: bound)
    case .spherical(let center, nil, nil):
      near.measure = .spherical(
        center, min: nil, max: Distance(bound, near.resultUnit))
    default: return
    }
    near.isMaximumImplied = true
    source.near = near
  }

  /// Whether a sort by `keys` asks for the order that `$geoNear` has just given.
  private func isNearestFirst(_ keys: [SortKey]) -> Bool {
    guard stages.count == 1, source.sort.isEmpty, let output = nearOutput, output.locationField == nil else {
      return false
    }
    return keys == [SortKey(output.distanceField, isAscending: true)]
  }
}

extension Query {
  /// Creates the one query that gives the same results as `pipeline`. A final `$count` asks only for the count.
  ///
  /// - Throws: `unsupported`, naming the stage that no single query can express. That includes the distance that
  ///   `$geoNear` adds, unless a `$project` drops it.
  public init(_ pipeline: Pipeline) throws(QueryError) {
    self = pipeline.source
    var stages = pipeline.stages[...]
    let output = pipeline.nearOutput
    if output != nil { stages.removeFirst() }
    if projection == nil, case .project(let first) = stages.first, first.suitsQuery {
      projection = first
      stages.removeFirst()
    }
    if case .count = stages.first, stages.count == 1, skip == 0, limit == nil {
      (wantsCount, limit, sort, projection) = (true, 0, [], nil)
    } else if let stage = stages.first {
      throw .inexpressible(
        stage.name + (pipeline.isDistinct ? "" : " at this place in the pipeline"), in: "One query",
        hint: "a query filters, then sorts, skips, limits and projects, and cannot read a distance")
    } else if let output {
      try dropFromProjection(output.paths)
    }
    guard !pipeline.needsLocationField else {
      throw .inexpressible(
        "$geoNear without 'key'", in: "One query", hint: "add key: NAME, the location's field")
    }
  }

  /// Takes what `$geoNear` adds out of the projection, which must not return it.
  private mutating func dropFromProjection(_ added: [FieldPath]) throws(QueryError) {
    if let returned = added.first(where: { projection?.drops($0) != true }) {
      throw .inexpressible(
        "the field \(returned.text.quoted) that $geoNear adds", in: "One query",
        hint: "drop it with {$project: {\(Value.string(returned.text).json): 0}}")
    }
    guard let written = projection, !written.isInclusion else { return }
    projection = try Projection(
      written.entries.filter { !added.contains($0.path) && ($0.path != .id || $0.action == .exclude) })
  }
}

extension Projection {
  /// Whether `find` would mean the same by it.
  fileprivate var suitsQuery: Bool { !returnsDistance && expressions.isEmpty }

  /// Whether each of these top-level fields comes out as it is stored.
  fileprivate func keepsWhole(_ roots: Set<FieldPath>) -> Bool {
    let named = entries.filter { $0.path.isUnderAny(of: roots) }
    guard named.allSatisfy({ $0.action == .include && roots.contains($0.path) }) else { return false }
    return !isInclusion || roots.subtracting(named.map(\.path)).isSubset(of: [.id])
  }

  /// Whether nothing of the field at `path` comes out.
  fileprivate func drops(_ path: FieldPath) -> Bool {
    guard isInclusion else { return entries.contains { $0.action == .exclude && path.isWithin($0.path) } }
    return path.root != "_id" && !entries.contains { $0.path.root == path.root }
  }
}

extension FieldPath {
  fileprivate func isUnderAny(of roots: Set<FieldPath>) -> Bool {
    (try? FieldPath(root)).map(roots.contains) == true
  }
}
