/// A MongoDB aggregation pipeline of `$geoNear`, `$match`, `$sort`, `$skip`, `$limit`, `$project` and `$count`.
///
///     let pipeline = try Pipeline(stages: [
///       ["$geoNear": ["near": ["type": "Point", "coordinates": [2.35, 48.85]], "distanceField": "metres"]],
///       ["$limit": 5],
///     ])
///     let nearest = try engine.reply(to: QueryRequest(pipeline)).documents
///
/// The leading stages that one ``Query`` can say become that query, so they use its indexes. The others run on
/// its results.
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
    var distanceField: FieldPath
    var multiplier: Double?
    /// Where the nearest location is copied to: `includeLocs`.
    var locationField: FieldPath?

    var paths: [FieldPath] { [distanceField] + (locationField.map { [$0] } ?? []) }
  }

  /// What the collection is asked.
  package var source = Query()
  package var stages: [Stage] = []
  /// Whether `$geoNear` gave no `key`, so that near's path is yet to be found in the data.
  package var needsLocationField = false

  init() {}

  /// Reads the stages of an aggregation.
  ///
  /// - Throws: `unsupported`, naming any other stage; `invalid-query` or `invalid-geometry` for what the server
  ///   refuses; or `limit`.
  public init(stages: [Document]) throws(QueryError) {
    self = try PipelineReader.pipeline(from: .array(stages.map(Value.document)))
  }

  /// Reads a query document: `{mongo: {pipeline: […]}}`, `{mongo: {distinct: PATH, filter: …}}`, or a query in any
  /// dialect.
  public init(document: Document) throws(QueryError) {
    guard Self.isSpelt(by: document), let parts = document[Dialect.mongo.name]?.documentValue else {
      try self.init(Query(document: document))
      return
    }
    self = try PipelineReader.pipeline(fromParts: parts)
  }

  /// Creates the pipeline that gives the same results as `query`, with near as `$geoNear`.
  ///
  /// A query that asks only for a count ends in `{$count: "count"}`.
  ///
  /// - Throws: `unsupported` for a count beside the documents.
  public init(_ query: Query) throws(QueryError) {
    try query.throwBuilderError()
    source = query
    guard query.wantsCount else { return }
    guard query.limit == 0 else {
      throw .inexpressible(
        "a count beside the documents", in: "A pipeline", hint: "count with a request of its own")
    }
    source = Query(root: query.rootWithNearAsShape)
    stages = [.count(FieldPath(literal: "count"))]
  }

  /// Whether a query document holds a pipeline, and not the parts of one query.
  package static func isSpelt(by document: Document) -> Bool {
    document.withPacked { packed in
      guard let parts = packed["mongo"], packed.childCount == 1 else { return false }
      return parts["pipeline"] != nil || parts["distinct"] != nil
    }
  }

  /// Returns the query document that means the same in `dialect`.
  ///
  /// For MongoDB it is `{mongo: {pipeline: […]}}`. Parse and Kinvey take what one query can say.
  ///
  /// - Throws: `unsupported`, naming the construct, if the dialect cannot say it exactly.
  public func document(in dialect: Dialect = .mongo) throws(QueryError) -> Document {
    guard dialect == .mongo else { return try query(for: dialect).document(in: dialect) }
    let parts: Document =
      if let distinct = try distinctParts() { distinct } else {
        ["pipeline": .array(try writtenStages().map(Value.document))]
      }
    try parts.requireReadableAsQuery()
    return [dialect.name: .document(parts)]
  }

  /// The one query that says the same to Parse or Kinvey. Kinvey's only location is `_geoloc`.
  package func query(for dialect: Dialect) throws(QueryError) -> Query {
    try Query(dialect == .kinvey ? withLocationField(FieldPath(literal: "_geoloc")) : self)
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
    stages.contains { if case .project(let projection) = $0 { projection.hasConstant } else { false } }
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
