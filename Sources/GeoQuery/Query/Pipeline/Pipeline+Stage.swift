extension Pipeline {
  /// What happens to the results of ``Pipeline/source``, one step after another.
  package enum Stage: Hashable, Sendable {
    /// What `$geoNear` adds to each document. It can only be the first.
    indirect case nearOutput(NearOutput)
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
    /// `$set`: every entry is computed, and the other fields stay.
    case set(Projection)
    indirect case unwind(Unwind)
    /// `$lookup`.
    indirect case join(Join)
    indirect case group(Group)
    /// One document, with the results of each list of stages.
    case facet([Facet])
    case replaceRoot(QueryExpression)
  }

  package struct NearOutput: Hashable, Sendable {
    package var distanceField: FieldPath
    package var multiplier: Double?
    /// Where the nearest location is copied to: `includeLocs`.
    var locationField: FieldPath?
    /// Inside `$lookup`, what gives each row its own point. The source's is then only a stand-in.
    var center: Center?

    struct Center: Hashable {
      var point: QueryExpression
      /// Those of `$geoNear`, whose unit depends on how the point is written.
      var options: Document
    }

    var paths: [FieldPath] { [distanceField] + (locationField.map { [$0] } ?? []) }
  }

  package struct Unwind: Hashable, Sendable {
    var path: FieldPath
    /// `includeArrayIndex`.
    var indexField: FieldPath?
    /// `preserveNullAndEmptyArrays`.
    var keepsEmpty = false
  }

  package struct Join: Hashable, Sendable {
    struct Keys: Hashable {
      var local: FieldPath
      var foreign: FieldPath
    }

    var collection: String
    var keys: Keys?
    var variables: [QueryExpression.Named]
    /// As it was written. It runs on the other collection's documents that have the key.
    var pipeline: Pipeline
    var output: FieldPath
    /// ``pipeline`` under the other collection's policy, if that has one.
    var restricted: Pipeline?
  }

  package struct Group: Hashable, Sendable {
    struct Output: Hashable {
      var name: String
      var accumulator: Accumulator
      var operand: QueryExpression
    }

    var key: QueryExpression
    var outputs: [Output]
  }

  package struct Facet: Hashable, Sendable {
    var name: String
    var stages: [Stage]
  }
}

extension Pipeline.Stage {
  static let names = [
    "$geoNear", "$match", "$sort", "$skip", "$limit", "$project", "$addFields", "$set", "$unset", "$unwind",
    "$lookup", "$group", "$sortByCount", "$facet", "$replaceRoot", "$replaceWith", "$count",
  ]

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
    case .set: "$addFields"
    case .unwind: "$unwind"
    case .join: "$lookup"
    case .group: "$group"
    case .facet: "$facet"
    case .replaceRoot: "$replaceRoot"
    }
  }

  var join: Pipeline.Join? { if case .join(let join) = self { join } else { nil } }
  var facets: [Pipeline.Facet] { if case .facet(let facets) = self { facets } else { [] } }

  /// The fields that it makes, which later stages read in place of any stored ones.
  var addedFields: [FieldPath] {
    switch self {
    case .nearOutput(let output): output.paths
    case .project(let projection), .set(let projection): projection.entries.filter(\.isComputed).map(\.path)
    case .unwind(let unwind): unwind.indexField.map { [$0] } ?? []
    case .join(let join): [join.output]
    case .match, .sort, .skip, .limit, .count, .distinct, .group, .facet, .replaceRoot: []
    }
  }

  /// Whether it may give the field another value. `nil` is any field.
  func changes(_ field: FieldPath?) -> Bool {
    let unwound = if case .unwind(let unwind) = self { [unwind.path] } else { [FieldPath]() }
    return (addedFields + unwound).contains { field == nil || $0.root == field?.root }
  }

  /// Whether none of the fields that come out is a stored one.
  var replacesDocuments: Bool {
    switch self {
    case .count, .distinct, .group, .facet, .replaceRoot: true
    case .nearOutput, .match, .sort, .skip, .limit, .project, .set, .unwind, .join: false
    }
  }

  /// Whether what comes out can be far more than what goes in.
  var makesData: Bool {
    switch self {
    case .set, .unwind, .join, .group, .facet, .replaceRoot: true
    case .project(let projection): !projection.expressions.isEmpty
    case .nearOutput, .match, .sort, .skip, .limit, .count, .distinct: false
    }
  }

  /// Those that it evaluates on the documents that reach it.
  var expressions: [QueryExpression] {
    switch self {
    case .match(let filter): filter.expressions
    case .project(let projection), .set(let projection): projection.expressions
    case .join(let join): join.variables.map(\.value)
    case .group(let group): [group.key] + group.outputs.map(\.operand)
    case .replaceRoot(let expression): [expression]
    case .nearOutput(let output): output.center.map { [$0.point] } ?? []
    case .sort, .skip, .limit, .count, .distinct, .unwind, .facet: []
    }
  }

  /// The stage with each of ``expressions`` replaced.
  func mappingExpressions(_ transform: @escaping (QueryExpression) throws(QueryError) -> QueryExpression)
    throws(QueryError) -> Self
  {
    try QueryError.wrapping {
      switch self {
      case .match(let filter): return .match(try FilterRewriter(expression: transform).rewrite(filter))
      case .project(let projection): return .project(try projection.mappingExpressions(transform))
      case .set(let projection): return .set(try projection.mappingExpressions(transform))
      case .join(var join):
        join.variables = try join.variables.map { .init($0.name, try transform($0.value)) }
        return .join(join)
      case .group(var group):
        group.key = try transform(group.key)
        for index in group.outputs.indices {
          group.outputs[index].operand = try transform(group.outputs[index].operand)
        }
        return .group(group)
      case .replaceRoot(let expression): return .replaceRoot(try transform(expression))
      case .nearOutput(var output):
        if let point = output.center?.point { output.center?.point = try transform(point) }
        return .nearOutput(output)
      case .sort, .skip, .limit, .count, .distinct, .unwind, .facet: return self
      }
    }
  }

  /// The stage with the stages of each facet replaced.
  func mappingFacets(_ transform: ([Self]) throws -> [Self]) throws(QueryError) -> Self {
    guard case .facet(let facets) = self else { return self }
    return try QueryError.wrapping {
      .facet(try facets.map { .init(name: $0.name, stages: try transform($0.stages)) })
    }
  }

  func substituting(_ bindings: Bindings) throws(QueryError) -> Self {
    let stage = try mappingExpressions { $0.substituting(bindings) }
    guard var join = stage.join else {
      return try stage.mappingFacets { try $0.map { try $0.substituting(bindings) } }
    }
    join.pipeline = try join.pipeline.substituting(bindings.hiding(join.variables.map(\.name)))
    return .join(join)
  }
}

extension [Pipeline.Stage] {
  /// Visits each stage, and then those inside it.
  func forEachAtAnyDepth<Failure>(_ visit: (Pipeline.Stage) throws(Failure) -> Void) throws(Failure) {
    for stage in self {
      try visit(stage)
      if case .join(let join) = stage { try join.pipeline.stages.forEachAtAnyDepth(visit) }
      for facet in stage.facets { try facet.stages.forEachAtAnyDepth(visit) }
    }
  }
}

extension Query {
  /// The stages that do to the matches what the query does after its filter and near.
  var finishingStages: [Pipeline.Stage] {
    (sort.isEmpty ? [] : [.sort(sort)]) + (skip > 0 ? [.skip(skip)] : []) + (limit.map { [.limit($0)] } ?? [])
      + (projection.map { [.project($0)] } ?? [])
  }
}
