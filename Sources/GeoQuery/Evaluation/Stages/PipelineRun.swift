/// Passes the results of a pipeline's source through its stages, one at a time.
///
/// Only `$sort` and `distinct` buffer rows, so a `$limit` before them stops the source early.
struct PipelineRun {
  private struct Row {
    var match: Match
    /// What `$meta` returns.
    var distance: Double?

    var document: Document {
      get { match.document }
      set { match.document = newValue }
    }
  }

  /// A stage, compiled, with what it has seen so far.
  private final class Step {
    /// Returns the row to pass on, if any.
    var take: (Row) throws(QueryError) -> Row?
    /// Returns the rows that were held back.
    var finish: () throws -> [Row] = { [] }
    /// Whether no further row could get through.
    var isFull: () -> Bool = { false }

    init(take: @escaping (Row) throws(QueryError) -> Row?) { self.take = take }
  }

  private var steps: [Step] = []
  private let budget: Budget?

  /// - Parameters:
  ///   - near: What `$geoNear` measures from.
  ///   - watcher: Given a `$match` filter, returns a callback for each document and whether it passed.
  init(
    _ stages: ArraySlice<Pipeline.Stage>, near: Near?, budget: Budget?,
    watcher: ((FilterNode) -> (Document, Bool) -> Void)? = nil
  ) throws(QueryError) {
    self.budget = budget
    for index in stages.indices {
      let step = try Self.step(
        for: stages[index], before: stages[(index + 1)...].first, near: near, budget: budget)
      if case .match(let filter) = stages[index], let tell = watcher?(filter) {
        step.take = { [take = step.take] row throws(QueryError) in
          let passed = try take(row)
          tell(row.document, passed != nil)
          return passed
        }
      }
      steps.append(step)
    }
  }

  /// Whether no further result of the source could get through.
  var isFull: Bool { steps.contains { $0.isFull() } }

  /// Takes one result of the source.
  func add(_ match: Match, _ body: (Match) throws -> Void) throws {
    try pass(Row(match: match), from: 0, to: body)
  }

  /// Emits the buffered rows once the source has ended.
  func finish(_ body: (Match) throws -> Void) throws {
    for index in steps.indices {
      let rows = try steps[index].finish()
      // Its closures hold what it held back.
      (steps[index].take, steps[index].finish) = ({ _ in nil }, { [] })
      for row in rows { try pass(row, from: index + 1, to: body) }
    }
  }

  private func pass(_ row: Row, from first: Int, to body: (Match) throws -> Void) throws {
    try budget?.check()
    var row = row
    for step in steps[first...] {
      guard let next = try step.take(row) else { return }
      row = next
    }
    try body(row.match)
  }

  // MARK: Steps

  private static func step(
    for stage: Pipeline.Stage, before next: Pipeline.Stage?, near: Near?, budget: Budget?
  )
    throws(QueryError) -> Step
  {
    switch stage {
    case .nearOutput(let output):
      let measure = near.map(ReportedDistance.init)
      return Step { row in adding(output, to: row, by: measure) }
    case .match(let filter):
      let query = try PreparedQuery(Query(root: filter), budget: budget)
      return Step { row throws(QueryError) in try query.matches(row.document) ? row : nil }
    case .project(let projection):
      let projector = Projector(projection, near: nil, budget: budget)
      return Step { row throws(QueryError) in
        var row = row
        row.document = try projector.projected(row.document, distance: row.distance)
        return row
      }
    case .skip(let count):
      var seen = 0
      return Step { row in
        seen += 1
        return seen > count ? row : nil
      }
    case .limit(let count):
      var seen = 0
      let step = Step { row in
        seen += 1
        return seen <= count ? row : nil
      }
      step.isFull = { seen >= count }
      return step
    case .sort(let keys):
      var query = Query()
      query.sort = keys
      if case .limit(let count) = next { query.limit = count }
      return try sorting(as: query, budget: budget)
    case .count(let key):
      var count = 0
      let step = Step { _ in
        count += 1
        return nil
      }
      step.finish = { count == 0 ? [] : [Row(match: Match([key.text: Value(count)]))] }
      return step
    case .distinct(let path):
      var distinct = DistinctValues(of: path)
      let step = Step { row in
        distinct.add(row.document)
        return nil
      }
      step.finish = { distinct.values.map { Row(match: Match(["_id": $0])) } }
      return step
    }
  }

  private static func sorting(as query: Query, budget: Budget?) throws(QueryError) -> Step {
    var collector = ResultCollector(try PreparedQuery(query, budget: budget))
    // The collector keeps only the documents that can still be among the results.
    var rest: [Row] = []
    let step = Step { row throws(QueryError) in
      try collector.add(row.document, position: rest.count, distance: 0)
      rest.append(row)
      rest[rest.count - 1].document = [:]
      return nil
    }
    step.finish = {
      try collector.results().map { sorted in
        var row = rest[sorted.position]
        row.document = sorted.document
        return row
      }
    }
    return step
  }

  private static func adding(_ output: Pipeline.NearOutput, to row: Row, by measure: ReportedDistance?) -> Row
  {
    guard let (distance, location) = measure?.nearest(in: row.document) else { return row }
    var row = row
    row.distance = distance
    row.document.set(.double(distance * (output.multiplier ?? 1)), at: output.distanceField.parts[...])
    if let field = output.locationField { row.document.set(location, at: field.parts[...]) }
    return row
  }
}

extension Match {
  /// A result that is no stored document.
  init(_ document: Document) { self.init(document: document, distance: nil, position: 0) }
}

extension Document {
  /// Sets a nested field. Any non-document along the path, even an array, is replaced by a document.
  fileprivate mutating func set(_ value: Value, at path: ArraySlice<String>) {
    guard let key = path.first else { return }
    guard path.count > 1 else {
      self[key] = value
      return
    }
    var inner = self[key]?.documentValue ?? Document()
    inner.set(value, at: path.dropFirst())
    self[key] = .document(inner)
  }
}
