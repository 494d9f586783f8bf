/// A `$lookup`. It asks the other collection once for the keys of many rows, and pairs them with the answer here.
///
/// So a join uses that collection's index, and neither a file nor a server is asked for each row. Only a
/// `$geoNear` around each row's own point is.
final class Joining {
  /// A row, and what it is joined by.
  private struct Probe {
    var row: Step.Row
    var bindings = Bindings()
    /// The numbers of its keys, or `nil` if any document may belong to it.
    var numbers: [Int]?
  }

  private static let maxBatch = (rows: 65_536, bytes: 8 << 20)

  private let join: Pipeline.Join
  private let context: PipelineRun.Context
  /// What the other collection is asked, but for the keys.
  private var request: Pipeline
  /// What then runs for each row, on the documents that have its keys.
  private var rest: [Pipeline.Stage] = []
  /// The key of a join that `$expr` spells.
  private var equality: QueryExpression.Equality?
  private let outputKeys: ArraySlice<String>

  private var (waiting, waitingBytes, batchSize) = ([Step.Row](), 0, 64)
  private var hasEnded = false
  /// The next one is last.
  private var ready: [Probe] = []
  /// What was last fetched, and its size. It serves every row if it was asked for with no keys.
  private var (candidates, candidateBytes, hasAll) = ([Document](), 0, false)
  /// The positions of the candidates that have each key.
  private var positions: [[Int]] = []

  init(_ join: Pipeline.Join, in context: PipelineRun.Context) {
    (self.join, self.context, request) = (join, context, join.pipeline)
    outputKeys = join.output.parts[...]
    guard join.keys != nil || !join.variables.isEmpty else { return }
    if request.nearOutput?.center != nil { return }
    let (source, conjuncts) = (request.source, request.source.root.allConjuncts)
    let computed = conjuncts.filter { !$0.expressions.isEmpty }
    let shared = request.nearOutput == nil ? 0 : 1
    rest =
      (computed.isEmpty ? [] : [.match(.and(computed))]) + source.finishingStages
      + request.stages.dropFirst(shared)
    request.source = Query(root: .and(conjuncts.filter(\.expressions.isEmpty)), near: source.near)
    request.stages.removeLast(request.stages.count - shared)
    for case .expression(let test) in computed where equality == nil {
      equality = test.equalities.first { equality in
        equality.operand.contains { if case .variable = $0 { true } else { false } }
      }
    }
  }

  var step: Step {
    let step = Step { [self] row in
      try context.meter.make(1)
      waiting.append(row)
      waitingBytes += row.document.withPacked(\.size)
      return false
    }
    (step.multiplies, step.next, step.finish) = (true, next, { [self] in hasEnded = true })
    return step
  }

  private var foreignPath: FieldPath? { join.keys?.foreign ?? equality?.path }

  private func next() throws -> Step.Row? {
    if ready.isEmpty, !waiting.isEmpty,
      hasEnded || waiting.count >= batchSize || waitingBytes >= Self.maxBatch.bytes
    {
      try prepareBatch()
    }
    guard var probe = ready.popLast() else { return nil }
    var found = try documents(for: probe)
    let heldBefore = context.meter.heldBytes
    if !rest.isEmpty {
      let stages = try rest.map { try $0.substituting(probe.bindings) }
      found = try PipelineRun(stages[...], in: context).results(for: found)
    }
    context.meter.release(context.meter.heldBytes - heldBefore)
    try context.meter.make(found.count)
    guard found.reduce(0, { $0 + $1.withPacked(\.size) }) <= StageMeter.maxListBytes else {
      throw StageMeter.listTooLarge("$lookup")
    }
    probe.row.document.set(.array(found.map(Value.document)), at: outputKeys)
    try probe.row.document.requireShallow()
    return probe.row
  }

  private func documents(for probe: Probe) throws -> [Document] {
    guard request.nearOutput?.center == nil else {
      let keys = join.keys.map { probe.row.document.joinKeys(at: $0.local) }
      try fetch(request.substituting(probe.bindings).centered(within: context.budget), having: keys)
      return candidates
    }
    guard let numbers = probe.numbers else { return candidates }
    let found = numbers.count == 1 ? positions[numbers[0]] : Set(numbers.flatMap { positions[$0] }).sorted()
    return found.map { candidates[$0] }
  }

  private func prepareBatch() throws {
    let keys = ValueIndex()
    ready = try waiting.reversed().map { try probe(for: $0, keys: keys) }
    (waiting, waitingBytes, batchSize) = ([], 0, min(4 * batchSize, Self.maxBatch.rows))
    guard request.nearOutput?.center == nil else { return }
    let values = keys.values
    if !hasAll { try fetch(request, having: ready.contains { $0.numbers == nil } ? nil : values) }
    guard let foreignPath else { return }
    positions = Array(repeating: [], count: keys.count)
    let path = CompiledPath(foreignPath)
    for (position, candidate) in candidates.enumerated() {
      path.forEachKey(in: candidate.packed) { key in
        if let number = keys.number(of: key), positions[number].last != position {
          positions[number].append(position)
        }
      }
    }
    // Null also matches a missing field, and an array a whole one, which are no keys of an index.
    for (number, value) in values.enumerated() where value.isNull || value.arrayValue != nil {
      try context.budget?.check()
      let test = try PreparedQuery(Query(root: .field(foreignPath, [.equals(value)])))
      positions[number] = try candidates.indices.filter { try test.matches(candidates[$0]) }
    }
  }

  private func probe(for row: Step.Row, keys: ValueIndex) throws -> Probe {
    var probe = Probe(row: row)
    if !join.variables.isEmpty {
      let scope = ExpressionScope(row.document, budget: context.budget)
      for variable in join.variables {
        probe.bindings.values.updateValue(try scope.result(of: variable.value), forKey: variable.name)
      }
      if join.keys == nil, let equality {
        let operand = try scope.result(of: equality.operand.substituting(probe.bindings))
        probe.numbers = equality.members(for: operand)?.map(keys.number(adding:))
      }
    }
    guard let path = join.keys?.local else { return probe }
    probe.numbers = row.document.joinKeys(at: path).map(keys.number(adding:))
    return probe
  }

  /// Fetches the documents that have one of the keys, or else all.
  private func fetch(_ request: Pipeline, having keys: [Value]?) throws {
    var request = request
    if let keys, let foreignPath {
      request.source.root = .and([FilterNode(foreignPath, isOneOf: keys)] + request.source.root.conjuncts)
    }
    context.meter.release(candidateBytes)
    (candidates, candidateBytes, hasAll) = ([], 0, keys == nil)
    try context.fetch(join.collection, request) { document in
      let size = 32 + document.withPacked(\.size)
      try context.meter.hold(size)
      candidateBytes += size
      candidates.append(document)
    }
    context.meter.allow(candidates.count)
  }
}

extension Document {
  /// A document with no key joins by null.
  fileprivate func joinKeys(at path: FieldPath) -> [Value] {
    var keys: [Value] = []
    forEachValue(at: path) { keys.append(value(of: $0)) }
    return keys.isEmpty ? [.null] : keys
  }
}

extension Pipeline {
  /// The pipeline with near at the point that its `$geoNear` computes, once that has no variables left.
  fileprivate func centered(within budget: Budget?) throws(QueryError) -> Pipeline {
    guard var output = nearOutput, var center = output.center.take(), let path = source.near?.path else {
      return self
    }
    center.options["near"] = try ExpressionScope([:], budget: budget).result(of: center.point)
    var pipeline = self
    do { pipeline.source.near = try PipelineReader.nearQuery(center.options).near } catch {
      throw error.recoded(as: .invalidQuery)
    }
    pipeline.source.near?.path = path
    pipeline.stages[0] = .nearOutput(output)
    return pipeline
  }
}
