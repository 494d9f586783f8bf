/// A MongoDB aggregation pipeline: stages that select, order, compute, join and group.
///
///     let pipeline = try Pipeline(stages: [
///       ["$geoNear": ["near": ["type": "Point", "coordinates": [2.35, 48.85]], "distanceField": "metres"]],
///       ["$limit": 5],
///     ])
///     let nearest = try engine.reply(to: QueryRequest(pipeline)).documents
///
/// The leading stages that one ``Query`` can express become that query, so they use its indexes. The others run on its
/// results.
public struct Pipeline: Hashable, Sendable {
  /// What the collection is asked.
  @SharedQuery package var source: Query
  package var stages: [Stage] = []
  /// Whether it was written as one query, whose skip and limit a count ignores and a modifier replaces.
  package var isQuery = false
  /// Whether near or ``unplacedAreas`` named no field, so that the data's location must be found.
  package var needsLocationField = false
  /// The location must lie in one shape of each. They join the source once its field is known.
  var unplacedAreas: [[GeoShape]] = []

  init() { _source = SharedQuery(wrappedValue: Query()) }

  /// The query as it is, with no further stages.
  package init(query: Query) { (_source, isQuery) = (SharedQuery(wrappedValue: query), true) }

  /// Creates the pipeline that gives the same results as `query`, with near as `$geoNear`.
  ///
  /// A query that asks only for a count ends in `{$count: "count"}`.
  ///
  /// - Throws: `unsupported` for a count beside the documents.
  public init(_ query: Query) throws(QueryError) {
    try query.validate()
    _source = SharedQuery(wrappedValue: query)
    guard query.wantsCount else { return }
    guard query.limit == 0 else {
      throw .inexpressible(
        "a count beside the documents", in: "A pipeline", hint: "count with a request of its own")
    }
    source = Query(root: query.rootWithNearAsShape)
    stages = [.count(FieldPath(literal: "count"))]
  }

  /// The pipeline with `field` as the location that it left unnamed.
  package func withLocationField(_ field: FieldPath) -> Pipeline {
    guard needsLocationField else { return self }
    var pipeline = self
    pipeline.source.near?.path = field
    pipeline.require(unplacedAreas, at: field)
    (pipeline.needsLocationField, pipeline.unplacedAreas) = (false, [])
    return pipeline
  }

  mutating func require(_ areas: [[GeoShape]], at field: FieldPath) {
    for shapes in areas {
      let tests = shapes.map { Filter(.field(field, .within($0))) }
      source = source && (tests.count == 1 ? tests[0] : .any(tests))
    }
  }

  package var nearOutput: NearOutput? {
    if case .nearOutput(let output) = stages.first { output } else { nil }
  }

  var hasConstant: Bool {
    source.projection?.hasConstant == true
      || stages.contains { if case .project(let projection) = $0 { projection.hasConstant } else { false } }
  }

  /// Every stage at any depth: those of each `$facet` and `$lookup` too.
  var allStages: [Stage] {
    var all: [Stage] = []
    stages.forEachAtAnyDepth { all.append($0) }
    return all
  }

  var readsNow: Bool {
    func reads(_ expressions: [QueryExpression]) -> Bool {
      expressions.contains { $0.contains { if case .now = $0 { true } else { false } } }
    }
    var found = reads(source.root.expressions)
    stages.forEachAtAnyDepth { stage in
      found = found || reads(stage.expressions)
      if case .join(let join) = stage { found = found || reads(join.pipeline.source.root.expressions) }
    }
    return found
  }

  /// The collections that it joins with.
  package var joinedNames: [String] {
    var names: [String] = []
    stages.forEachAtAnyDepth { if case .join(let join) = $0 { names.append(join.collection) } }
    return names
  }

  /// The pipeline with constants in place of variables.
  func substituting(_ bindings: Bindings) throws(QueryError) -> Pipeline {
    var pipeline = self
    pipeline.source = try source.revised { query throws(QueryError) in
      query.root = try FilterRewriter(expression: { $0.substituting(bindings) }).rewrite(query.root)
    }
    pipeline.stages = try stages.map { stage throws(QueryError) in try stage.substituting(bindings) }
    return pipeline
  }

  /// Whether the results are `{_id: value}` for each distinct value of a field.
  package var isDistinct: Bool { stages.contains { if case .distinct = $0 { true } else { false } } }
}
