/// A backend that runs pipelines by itself, as a MongoDB server does.
package protocol AggregatingBackend {
  /// Calls `body` with each result of `stages`, which begin with what `source` asks.
  func forEach(aggregating stages: [Document], from source: Search, _ body: (Document) throws -> Void) throws

  /// The different values at `path` among the documents that `source` matches, in any order.
  func distinctValues(of path: FieldPath, in source: Search) throws(QueryError) -> [Value]
}

/// The part of a ``Search`` that follows its query: a pipeline whose source has been bound and restricted.
struct PipelineSearch {
  private struct EnoughResults: Error {}

  let pipeline: Pipeline
  /// What the request asked for. The source is always asked for documents.
  let result: QueryRequest.Result
  /// Whether each result needs its distance or its location, which a server's aggregation does not give.
  let needsSourceDocuments: Bool

  /// Calls `body` with each result, and returns the warnings of the data.
  func forEachMatch(of source: Search, on backend: any SearchBackend, _ body: (Match) throws -> Void) throws
    -> [QueryWarning]
  {
    try run(pipeline, source, on: backend, body)
  }

  /// The number of results.
  func count(_ source: Search, on backend: any SearchBackend) throws -> (count: Int, warnings: [QueryWarning])
  {
    var (counting, count) = (pipeline, 0)
    counting.stages.append(.count(FieldPath(literal: "n")))
    let warnings = try run(counting, source, on: backend) { count = $0.document["n"]?.intValue ?? 0 }
    return (count, warnings)
  }

  private func run(
    _ pipeline: Pipeline, _ source: Search, on backend: any SearchBackend, _ body: (Match) throws -> Void
  ) throws -> [QueryWarning] {
    if let server = backend as? any AggregatingBackend, try run(pipeline, source, on: server, body) {
      return []
    }
    let rest = pipeline.stages.drop(while: \.keepsCount)
    // A sort is never passed over, since it fails on parallel arrays.
    if case .count(let key) = rest.first, source.query.sort.isEmpty {
      let (total, warnings) = try backend.count(source)
      let count = min(max(0, total - source.query.skip), source.query.limit ?? .max)
      try pass(count == 0 ? [] : [[key.text: Value(count)]], through: rest.dropFirst(), of: source, to: body)
      return warnings
    }
    let advisor = StageAdvisor()
    let run = try PipelineRun(
      pipeline.stages[...], near: source.query.near, budget: source.budget,
      watcher: source.raisesWarnings ? advisor.watcher(of:) : nil)
    var warnings: [QueryWarning] = []
    do {
      warnings = try backend.forEachMatch(of: source) { match in
        try run.add(match, body)
        if run.isFull { throw EnoughResults() }
      }
    } catch is EnoughResults {}
    try run.finish(body)
    return warnings + advisor.warnings(besides: warnings)
  }

  /// Returns false if the server can give only the source's results.
  private func run(
    _ pipeline: Pipeline, _ source: Search, on server: any AggregatingBackend, _ body: (Match) throws -> Void
  ) throws -> Bool {
    // A server moves a later `$match` to the front, where it could run on hidden documents.
    var merged = source.query
    for case .match(let filter) in pipeline.stages { merged.root = .and([filter] + merged.root.conjuncts) }
    guard merged.deferringCostlyConditions == nil else { return false }
    if case .distinct(let path) = pipeline.stages.first {
      guard source.query.skip == 0, source.query.limit == nil, source.query.written.projection == nil else {
        return false
      }
      let values = try server.distinctValues(of: path, in: source).sorted { $0.order(to: $1) < 0 }
      try pass(values.map { ["_id": $0] }, through: pipeline.stages.dropFirst(), of: source, to: body)
      return true
    }
    // A server writes the distance before it drops hidden fields, and the key's place would show that one was there.
    let hidesFields = pipeline.nearOutput != nil && source.query.policy?.fields != nil
    guard !needsSourceDocuments, !hidesFields, let stages = try? pipeline.writtenStages() else {
      return false
    }
    var position = 0
    try server.forEach(aggregating: stages, from: source) { document in
      try body(Match(document: document, distance: nil, position: position))
      position += 1
    }
    return true
  }

  private func pass(
    _ documents: [Document], through stages: ArraySlice<Pipeline.Stage>, of source: Search,
    to body: (Match) throws -> Void
  ) throws {
    let run = try PipelineRun(stages, near: nil, budget: source.budget)
    for document in documents { try run.add(Match(document), body) }
    try run.finish(body)
  }
}

extension Pipeline.Stage {
  /// Whether it changes each document by itself, so that as many come out as go in.
  fileprivate var keepsCount: Bool {
    switch self {
    case .nearOutput, .project: true
    case .match, .sort, .skip, .limit, .count, .distinct: false
    }
  }
}
