/// A stage, compiled, with what it has seen so far.
final class Step {
  struct Row {
    var match: Match
    /// What `$meta` returns.
    var distance: Double?

    init(_ match: Match) { self.match = match }
    init(_ document: Document) { match = Match(document) }

    var document: Document {
      get { match.document }
      _modify { yield &match.document }
    }
  }

  /// May change the row, and returns whether it passes on.
  @exclusivity(unchecked) var take: (inout Row) throws -> Bool
  /// Returns further rows: after ``finish``, and after ``take`` too if it ``multiplies``.
  @exclusivity(unchecked) var next: (() throws -> Row?)?
  @exclusivity(unchecked) var multiplies = false
  var name = ""
  /// Called once no more rows will come.
  @exclusivity(unchecked) var finish: () throws -> Void = {}
  /// Whether no further row could get through.
  @exclusivity(unchecked) var isFull: (() -> Bool)?

  init(take: @escaping (inout Row) throws -> Bool) { self.take = take }

  /// A step that gives its `results` only once it has seen every row.
  convenience init(gathering add: @escaping (Row) throws -> Void, results: @escaping () throws -> [Row]) {
    self.init { row in
      try add(row)
      return false
    }
    var rows: ArraySlice<Row> = []
    finish = { rows = try results()[...] }
    next = { rows.popFirst() }
  }

  /// A step that changes each document by itself.
  convenience init(changing change: @escaping (inout Row) throws -> Void) {
    self.init { row in
      try change(&row)
      return true
    }
  }

  /// Says where a stage failed on a document.
  func placing(_ error: QueryError, at document: Document) -> QueryError {
    guard error.code == .invalidQuery || error.code == .unsupported else { return error }
    return error.at(name + (document["_id"].map { " of the document \($0.json.abbreviated)" } ?? ""))
  }

  /// Takes each row's location from its document as that is now.
  static func locating(by field: FieldPath?) -> Step {
    Step(changing: { row in
      let document = row.document
      row.match.location = ResultLocation(field.flatMap { document[$0.root] == nil ? nil : $0 }, in: document)
    })
  }

  static func running(
    _ written: Pipeline.Stage, before next: Pipeline.Stage?, near: Near?, in context: PipelineRun.Context
  ) throws -> Step {
    let budget = context.budget
    switch try written.mappingExpressions({ expression throws(QueryError) in try expression.folded() }) {
    case .nearOutput(let output): return adding(output, by: near.map(ReportedDistance.init))
    case .match(let filter):
      let (query, tell) = (try PreparedQuery(Query(root: filter), budget: budget), context.watcher?(filter))
      return Step { row in
        let passes = try query.matches(row.document)
        tell?(row.document, passes)
        return passes
      }
    case .project(let projection), .set(let projection):
      let projector = Projector(projection, near: nil, budget: budget)
      return Step(changing: { $0.document = try projector.projected($0.document, distance: $0.distance) })
    case .skip(let count):
      var seen = 0
      return Step { _ in
        seen += 1
        return seen > count
      }
    case .limit(let count):
      var seen = 0
      let step = Step { _ in
        seen += 1
        return seen <= count
      }
      step.isFull = { seen >= count }
      return step
    case .sort(let keys):
      var query = Query()
      query.sort = keys
      if case .limit(let count) = next { query.limit = count }
      return try sorting(as: query, meter: context.meter)
    case .count(let key):
      var count = 0
      return Step(
        gathering: { _ in count += 1 }, results: { count == 0 ? [] : [Row([key.text: Value(count)])] })
    case .distinct(let path):
      let distinct = DistinctValues(of: path)
      return Step(
        gathering: { distinct.add($0.document) }, results: { distinct.values.map { Row(["_id": $0]) } })
    case .unwind(let unwind): return unwinding(unwind, meter: context.meter)
    case .join(let join): return Joining(join, in: context.unwatched).step
    case .group(let group):
      let grouping = Grouping(group, meter: context.meter)
      return Step(
        gathering: { try grouping.add($0.match.document) }, results: { try grouping.results().map(Row.init) })
    case .facet(let facets): return try faceting(facets, in: context.unwatched)
    case .replaceRoot(let expression):
      return Step(changing: { row in
        let root = try ExpressionScope(row.document, budget: budget).result(of: expression)
        guard let document = root?.documentValue else {
          throw QueryError(
            .invalidQuery,
            "the new root must be an object, not \(root?.typeDescription ?? "a missing field")",
            hint: "drop such documents with $match, or give them one with $ifNull")
        }
        row.document = document
      })
    }
  }

  private static func adding(_ output: Pipeline.NearOutput, by measure: ReportedDistance?) -> Step {
    let (distanceKeys, locationKeys) = (output.distanceField.parts[...], output.locationField?.parts[...])
    // Most rows are gone before the next comes, which can then use the same storage.
    var copy = Document()
    let (field, multiplier) = (CompiledPath(output.distanceField), output.multiplier ?? 1)
    let key = OwnedValue(.string(output.distanceField.text))
    return Step { row in
      guard let distance = measure?.distance(in: row.match.document) else { return true }
      copy.assign(copying: row.match.document)
      if field.steps.count == 1, field.value(ofStep: 0, in: copy.packed) == nil {
        copy.append(key: key.packed.contents) { $0.append(double: distance * multiplier) }
      } else {
        copy.set(.double(distance * multiplier), at: distanceKeys)
      }
      if let locationKeys { copy.set(measure?.nearest(in: row.document)?.location, at: locationKeys) }
      (row.match.document, row.distance) = (copy, distance)
      return true
    }
  }

  private static func sorting(as query: Query, meter: StageMeter) throws -> Step {
    var collector = ResultCollector(try PreparedQuery(query, budget: meter.budget))
    // The collector keeps only the documents that can still be among the results.
    var rest: [Row] = []
    return Step { row in
      let isKept = rest.count < query.limit ?? .max
      // A computed document has an allocation of its own, with room to spare.
      if meter.countsSortedRows {
        try meter.hold(MemoryLayout<Row>.stride + (isKept ? 2 * row.document.withPacked(\.size) + 384 : 0))
      }
      try collector.add(row.document, position: rest.count, distance: 0)
      rest.append(row)
      rest[rest.count - 1].document = [:]
    } results: {
      try collector.results().map { sorted in
        var row = rest[sorted.position]
        row.document = sorted.document
        return row
      }
    }
  }

  private static func unwinding(_ unwind: Pipeline.Unwind, meter: StageMeter) -> Step {
    let (keys, indexKeys) = (unwind.path.parts[...], unwind.indexField?.parts[...])
    var (source, items) = (Row(Document()), ArraySlice<Value>())
    let step = Step { row in
      // Unlike other paths, this one leads through objects alone.
      let value = keys.reduce(Value?.some(.document(row.document))) { $0?.documentValue?[$1] }
      (source, items) = (row, (value?.arrayValue ?? [])[...])
      try meter.make(items.count)
      guard items.isEmpty, unwind.keepsEmpty || value?.arrayValue == nil && value?.isNull == false else {
        return false
      }
      if value?.arrayValue != nil { row.document.set(nil, at: keys) }
      if let indexKeys { row.document.set(.null, at: indexKeys) }
      return true
    }
    step.multiplies = true
    step.next = {
      guard let item = items.popFirst() else { return nil }
      var row = source
      row.document.set(item, at: keys)
      if let indexKeys { row.document.set(.int64(Int64(items.startIndex - 1)), at: indexKeys) }
      return row
    }
    return step
  }

  private static func faceting(_ facets: [Pipeline.Facet], in context: PipelineRun.Context) throws -> Step {
    let runs = try facets.map { try PipelineRun($0.stages[...], in: context) }
    var (lists, size) = ([[Value]](repeating: [], count: runs.count), 0)
    func keep(_ match: Match, in index: Int) throws {
      let added = match.document.withPacked(\.size)
      size += added
      guard size <= StageMeter.maxListBytes else { throw StageMeter.listTooLarge("$facet") }
      try context.meter.hold(added)
      lists[index].append(.document(match.document.withPacked(Document.init(copying:))))
    }
    return Step { row in
      for (index, run) in runs.enumerated() where !run.isFull { try run.add(row) { try keep($0, in: index) } }
    } results: {
      for (index, run) in runs.enumerated() { try run.finish { try keep($0, in: index) } }
      let document = Document(zip(facets.map(\.name), lists.map(Value.array)))
      try document.requireShallow()
      return [Row(document)]
    }
  }
}

extension Document {
  /// Sets a nested field, or removes it. Any non-document along the path, even an array, is replaced by a document.
  mutating func set(_ value: Value?, at path: ArraySlice<String>) {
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
