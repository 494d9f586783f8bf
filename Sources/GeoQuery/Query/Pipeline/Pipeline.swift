/// A MongoDB aggregation pipeline of `$geoNear`, `$match`, `$sort`, `$skip`, `$limit`, `$project` and `$count`.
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
  /// What happens to the results of ``Pipeline/source``, one step after another.
  package enum Stage: Hashable, Sendable {
    /// What `$geoNear` adds to each document. It can only be the first.
    case nearOutput(NearOutput)
    case match(FilterNode)
    case sort([SortKey])
    case skip(Int)
    /// With 0, no documents.
    case limit(Int)
    case project(Projection)
    /// One document with the number of documents under this key, or none if that number is 0.
    case count(FieldPath)
    /// One document `{_id: value}` for each value at the path, in order.
    case distinct(FieldPath)
  }

  package struct NearOutput: Hashable, Sendable {
    package var distanceField: FieldPath
    package var multiplier: Double?
    /// Where the nearest location is copied to: `includeLocs`.
    var locationField: FieldPath?

    var paths: [FieldPath] { [distanceField] + (locationField.map { [$0] } ?? []) }
  }

  /// What the collection is asked.
  package var source = Query()
  package var stages: [Stage] = []
  /// Whether it was written as one query, whose skip and limit a count ignores and a modifier replaces.
  package var isQuery = false
  /// Whether near named no field, so that its path is only a default until the data's location is found.
  package var needsLocationField = false

  init() {}

  /// The query as it is, with no further stages.
  package init(query: Query) { (source, isQuery) = (query, true) }

  /// Creates the pipeline that gives the same results as `query`, with near as `$geoNear`.
  ///
  /// A query that asks only for a count ends in `{$count: "count"}`.
  ///
  /// - Throws: `unsupported` for a count beside the documents.
  public init(_ query: Query) throws(QueryError) {
    try query.validate()
    source = query
    guard query.wantsCount else { return }
    guard query.limit == 0 else {
      throw .inexpressible(
        "a count beside the documents", in: "A pipeline", hint: "count with a request of its own")
    }
    source = Query(root: query.rootWithNearAsShape)
    stages = [.count(FieldPath(literal: "count"))]
  }

  /// The pipeline with `field` as the `key` of a `$geoNear` that gave none.
  package func withLocationField(_ field: FieldPath) -> Pipeline {
    guard needsLocationField else { return self }
    var pipeline = self
    pipeline.source.near?.path = field
    pipeline.needsLocationField = false
    return pipeline
  }

  package var nearOutput: NearOutput? {
    if case .nearOutput(let output) = stages.first { output } else { nil }
  }

  var hasConstant: Bool {
    source.projection?.hasConstant == true
      || stages.contains { if case .project(let projection) = $0 { projection.hasConstant } else { false } }
  }

  /// Whether the results are `{_id: value}` for each distinct value of a field.
  package var isDistinct: Bool { stages.contains { if case .distinct = $0 { true } else { false } } }
}

extension Pipeline.Stage {
  /// What MongoDB calls it.
  var name: String {
    switch self {
    case .nearOutput: "$geoNear"
    case .match: "$match"
    case .sort: "$sort"
    case .skip: "$skip"
    case .limit: "$limit"
    case .project: "$project"
    case .count: "$count"
    case .distinct: "distinct"
    }
  }
}
