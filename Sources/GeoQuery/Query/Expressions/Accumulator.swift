/// What `$group` makes of one value from each document.
package enum Accumulator: String, Hashable, Sendable, CaseIterable {
  case sum = "$sum"
  case average = "$avg"
  case minimum = "$min"
  case maximum = "$max"
  case first = "$first"
  case last = "$last"
  case push = "$push"
  case addToSet = "$addToSet"

  var takesNumbers: Bool { self == .sum || self == .average }
}

/// An accumulator with what it has seen.
final class Accumulation {
  /// About how many bytes an empty one takes.
  static var size: Int { 128 }

  private let kind: Accumulator
  @exclusivity(unchecked) private var sum = Sum()
  /// The one value that is kept, or those of the list.
  @exclusivity(unchecked) private var kept: DocumentStorage?
  @exclusivity(unchecked) private var seen: ValueIndex?

  init(_ kind: Accumulator) { self.kind = kind }

  /// Whether no further value can change the result. A server then evaluates none.
  var isSettled: Bool { kind == .first && kept != nil }

  /// Returns about how many more bytes it then holds.
  func add(_ value: PackedValue?) throws(QueryError) -> Int {
    switch kind {
    case .sum, .average:
      if let value, let number = try Number(value, for: kind.rawValue) { sum.add(number) }
      return 0
    case .minimum, .maximum:
      guard let value, value.kind != .null else { return 0 }
      let order = kept.map { value.order(to: $0.writer.value(at: 0)) * (kind == .minimum ? 1 : -1) } ?? -1
      return order < 0 ? keep(value) : 0
    case .first, .last: return value.map(keep) ?? Value.null.withPacked(keep)
    case .push: return value.map(keep) ?? 0
    case .addToSet:
      let index = seen ?? ValueIndex()
      let before = seen?.byteCount ?? -1024
      if let value { _ = index.number(adding: value) }
      seen = index
      return index.byteCount - before
    }
  }

  var result: Value {
    switch kind {
    case .sum: return sum.total.value
    case .average: return sum.count == 0 ? .null : .double(sum.total.approximation / Double(sum.count))
    case .minimum, .maximum, .first, .last:
      return kept.map { Value(copying: $0.writer.value(at: 0)) } ?? .null
    case .addToSet: return .array(seen?.values ?? [])
    case .push:
      kept?.writer.end(0)
      return kept.map { Value($0.writer.value(at: 0), in: $0) } ?? []
    }
  }

  private func keep(_ value: PackedValue) -> Int {
    let before = kept?.writer.offset ?? 0
    let storage = kept ?? DocumentStorage(PackedWriter(capacity: value.size + PackedValue.headerSize))
    if kind != .push { storage.writer.rewind(to: 0) } else if before == 0 { _ = storage.writer.begin(.array) }
    storage.writer.append(packed: value)
    kept = storage
    return storage.writer.offset - before
  }
}
