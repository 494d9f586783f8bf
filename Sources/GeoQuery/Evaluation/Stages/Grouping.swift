/// The groups of a `$group` stage, in the order of their first documents.
final class Grouping {
  private let group: Pipeline.Group
  private let meter: StageMeter
  private let key: Operand
  private let operands: [Operand]
  private let keys = ValueIndex()
  /// The key of a document that has none.
  private let null = OwnedValue(.null)
  /// Those of one group after those of another.
  @exclusivity(unchecked) private var accumulations: [Accumulation] = []

  init(_ group: Pipeline.Group, meter: StageMeter) {
    (self.group, self.meter) = (group, meter)
    var key = group.key
    // The value of an object's only key is null where it is missing, as a bare key is.
    if case .object(let fields) = key, fields.count == 1 {
      key = .object([.init(fields[0].name, .call(.ifNull, [fields[0].value, .constant(.null)]))])
    }
    self.key = Operand(key, of: "_id", budget: meter.budget)
    operands = group.outputs.map { Operand($0.operand, of: $0.name, budget: meter.budget) }
  }

  func add(_ document: Document) throws(QueryError) {
    let (width, countBefore, bytesBefore) = (operands.count, keys.count, keys.byteCount)
    let number = keys.number(adding: try key.value(in: document) ?? null.packed)
    var added = 0
    if number == countBefore {
      for output in group.outputs { accumulations.append(Accumulation(output.accumulator)) }
      added = keys.byteCount - bytesBefore + width * Accumulation.size
    }
    for index in 0..<width {
      added += try accumulations[number * width + index].add(operands[index], of: document)
    }
    withExtendedLifetime(document) {}
    if added != 0 { try meter.hold(added) }
  }

  func results() throws(QueryError) -> [Document] {
    try (0..<keys.count).map { number throws(QueryError) in
      var document: Document = ["_id": keys[number]]
      for (index, output) in group.outputs.enumerated() {
        document.append(output.name, accumulations[number * operands.count + index].result)
      }
      try document.requireShallow()
      return document
    }
  }
}

extension Accumulation {
  @inline(__always)
  fileprivate func add(_ operand: Operand, of document: Document) throws(QueryError) -> Int {
    isSettled ? 0 : try add(operand.value(in: document))
  }
}

/// An expression that gives its values in packed form. Most are a constant or a top-level field, which need no copy.
private final class Operand {
  private let isConstant: Bool
  private let key: CompiledPath?
  private let expression: QueryExpression
  private let field: String
  private let budget: Budget?
  /// The constant, or the last result.
  @exclusivity(unchecked) private var writer = PackedWriter(capacity: 24)

  init(_ expression: QueryExpression, of field: String, budget: Budget?) {
    (self.expression, self.field, self.budget) = (expression, field, budget)
    key = expression.fieldPath.map(CompiledPath.init).flatMap { $0.steps.count == 1 ? $0 : nil }
    isConstant = expression.constantValue != nil
    writer.append(expression.constantValue ?? .null)
  }

  /// Valid until the next call, and while the document lives. `nil` if it is missing.
  @inline(__always)
  func value(in document: Document) throws(QueryError) -> PackedValue? {
    if let key { return key.value(ofStep: 0, in: document.packed) }
    return isConstant ? writer.value(at: 0) : try computedValue(in: document)
  }

  private func computedValue(in document: Document) throws(QueryError) -> PackedValue? {
    guard let value = try ExpressionScope(document, budget: budget).result(of: expression, for: field) else {
      return nil
    }
    writer.rewind(to: 0)
    writer.append(value)
    return writer.value(at: 0)
  }
}
