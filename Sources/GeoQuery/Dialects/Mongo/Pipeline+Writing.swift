extension Pipeline {
  /// Where `$geoNear` puts a distance that nobody asked for, until a `$project` drops it.
  private static var scratchField: FieldPath { FieldPath(literal: "_geoNearDistance") }

  /// The stages as MongoDB takes them.
  ///
  /// - Throws: `unsupported` for `distinct`, and for a projection with `$slice` or `$elemMatch`.
  package func writtenStages() throws(QueryError) -> [Document] {
    var (first, query) = (Document?.none, source)
    if let near = source.near {
      let output = nearOutput ?? NearOutput(distanceField: Self.scratchField)
      first = try geoNear(near, output)
      query.projection =
        try nearOutput == nil ? projectionDroppingScratchField() : allowedProjection(keeping: output.paths)
    }
    let selection: [Stage] = source.near == nil && source.root != .always ? [.match(source.root)] : []
    let rest = selection + query.finishingStages + stages.dropFirst(nearOutput == nil ? 0 : 1)
    return (first.map { [$0] } ?? []) + (try rest.map(Self.document(for:)))
  }

  /// The object under `mongo`, if this is `distinct`, which is a command of its own and no stage.
  func distinctParts() throws(QueryError) -> Document? {
    guard case .distinct(let path) = stages.first else { return nil }
    var selection = Query(root: source.root, near: source.near)
    for stage in stages.dropFirst() {
      guard case .limit(let count) = stage else {
        throw .inexpressible("\(stage.name) after distinct", in: "MongoDB")
      }
      selection.limit = min(count, selection.limit ?? count)
    }
    return Document(
      [("distinct", .string(path.text))] + (try MongoQuery(selection).document.map { ($0, $1) }))
  }

  private func projectionDroppingScratchField() throws(QueryError) -> Projection? {
    guard source.projection?.isInclusion != true else { return source.projection }
    // Beside an exclusion, `_id: 1` has no effect.
    let entries = source.projection?.entries.filter { $0.action != .include } ?? []
    return try Projection(entries + [Projection.Entry(Self.scratchField, .exclude)])
  }

  /// Beside `$geoNear`, the source has a projection only from a policy, and that must let the distance through.
  private func allowedProjection(keeping added: [FieldPath]) throws(QueryError) -> Projection? {
    guard let allowed = source.projection else { return nil }
    return try Projection(including: allowed.entries.map(\.path) + added)
  }

  private func geoNear(_ near: Near, _ output: NearOutput) throws(QueryError) -> Document {
    var options = Document()
    let bounds: (min: Double?, max: Double?)
    switch near.measure {
    case .planar(let center, let min, let max):
      options["near"] = center.value
      bounds = (min, max)
    case .spherical(let center, let min, let max):
      let unit = near.resultUnit
      options["near"] =
        near.spelling == .pair ? center.planar.value : ["type": "Point", "coordinates": center.planar.value]
      bounds = (min?.value(in: unit), max?.value(in: unit))
    }
    options["distanceField"] = .string(output.distanceField.text)
    if !needsLocationField { options["key"] = .string(near.path.text) }
    if case .spherical = near.measure { options["spherical"] = true }
    options["minDistance"] = bounds.min.map(Value.double)
    options["maxDistance"] = bounds.max.map(Value.double)
    if let center = output.center {
      guard source.policy == nil else {
        throw .inexpressible("a policy on near a point that is a variable", in: "MongoDB")
      }
      for name in ["spherical", "minDistance", "maxDistance"] { options[name] = center.options[name] }
      options["near"] = center.point.written
    }
    let filter = try FilterWriter.document(for: source.root)
    if !filter.isEmpty { options["query"] = .document(filter) }
    options["distanceMultiplier"] = output.multiplier.map(Value.double)
    options["includeLocs"] = output.locationField.map { .string($0.text) }
    return ["$geoNear": .document(options)]
  }

  private static func document(for stage: Stage) throws(QueryError) -> Document {
    let body: Value
    switch stage {
    case .limit(0): return try document(for: .match(.never))
    case .match(let filter): body = .document(try FilterWriter.document(for: filter))
    case .sort(let keys): body = .document(Document(keys.map { ($0.path.text, $0.isAscending ? 1 : -1) }))
    case .skip(let count), .limit(let count): body = Value(count)
    case .count(let key): body = .string(key.text)
    case .project(let projection):
      if let cut = projection.entries.first(where: {
        !$0.isComputed && ![.include, .exclude].contains($0.action)
      }) {
        throw .inexpressible("find's $slice or $elemMatch on \(cut.path.text.quoted)", in: "A pipeline")
      }
      body = .document(try MongoWriter.document(for: projection))
    case .set(let projection): body = .document(try MongoWriter.document(for: projection))
    case .unwind(let unwind):
      let path = QueryExpression.field(unwind.path).written
      var options: Document = ["path": path]
      options["includeArrayIndex"] = unwind.indexField.map { .string($0.text) }
      if unwind.keepsEmpty { options["preserveNullAndEmptyArrays"] = true }
      body = options.count == 1 ? path : .document(options)
    case .join(let join): body = .document(try options(of: join))
    case .group(let group):
      let outputs = group.outputs.map { ($0.name, [$0.accumulator.rawValue: $0.operand.written] as Value) }
      body = .document(Document([("_id", group.key.written)] + outputs))
    case .facet(let facets):
      var lists = Document()
      for facet in facets {
        lists.append(facet.name, .array(try facet.stages.map(document(for:)).map(Value.document)))
      }
      body = .document(lists)
    case .replaceRoot(let expression): body = ["newRoot": expression.written]
    case .nearOutput, .distinct: throw .inexpressible("\(stage.name) at this place", in: "A pipeline")
    }
    return [stage.name: body]
  }

  private static func options(of join: Join) throws(QueryError) -> Document {
    var options: Document = ["from": .string(join.collection)]
    options["localField"] = join.keys.map { .string($0.local.text) }
    options["foreignField"] = join.keys.map { .string($0.foreign.text) }
    if !join.variables.isEmpty { options["let"] = join.variables.written }
    let stages = try (join.restricted ?? join.pipeline).writtenStages()
    if !stages.isEmpty || join.keys == nil || !join.variables.isEmpty {
      options["pipeline"] = .array(stages.map(Value.document))
    }
    options["as"] = .string(join.output.text)
    return options
  }
}
