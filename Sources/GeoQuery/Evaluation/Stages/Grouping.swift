/// The groups of a `$group` stage, in the order of their first documents.
final class Grouping {
  private let group: Pipeline.Group
  private let meter: StageMeter
  private let keys = ValueIndex()
  /// Those of one group after those of another.
  @exclusivity(unchecked) private var accumulations: [Accumulation] = []

  init(_ group: Pipeline.Group, meter: StageMeter) { (self.group, self.meter) = (group, meter) }

  func add(_ document: Document) throws(QueryError) {
    let (scope, width) = (ExpressionScope(document, budget: meter.budget), group.outputs.count)
    let (countBefore, bytesBefore) = (keys.count, keys.byteCount)
    let number = keys.number(adding: try key(in: scope))
    var added = 0
    if number == countBefore {
      accumulations += group.outputs.map { Accumulation($0.accumulator) }
      added = keys.byteCount - bytesBefore + width * MemoryLayout<Accumulation>.stride
    }
    for index in 0..<width where !accumulations[number * width + index].isSettled {
      added += try accumulations[number * width + index].add(scope.result(of: group.outputs[index].operand))
    }
    if added != 0 { try meter.hold(added) }
  }

  func results() throws(QueryError) -> [Document] {
    try (0..<keys.count).map { number throws(QueryError) in
      let values = accumulations[(number * group.outputs.count)...].lazy.map(\.result)
      let document = Document([("_id", keys[number])] + zip(group.outputs.map(\.name), values))
      try document.requireShallow()
      return document
    }
  }

  /// A missing key is null, and so is the value of an object's only key.
  private func key(in scope: ExpressionScope) throws(QueryError) -> Value {
    let key = try scope.result(of: group.key) ?? .null
    guard case .object(let fields) = group.key, fields.count == 1, key.documentValue?.isEmpty == true else {
      return key
    }
    return [fields[0].name: .null]
  }
}
