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
}

/// An accumulator with what it has seen.
struct Accumulation {
  private let kind: Accumulator
  private var sum = Sum()
  private var kept: Value?
  private var list: [Value] = []
  private var seen: Set<OwnedValue> = []

  init(_ kind: Accumulator) { self.kind = kind }

  /// Whether no further value can change the result. A server then evaluates none.
  var isSettled: Bool { kind == .first && kept != nil }

  /// Returns about how many more bytes it then holds.
  mutating func add(_ value: Value?) throws(QueryError) -> Int {
    switch kind {
    case .sum, .average:
      if let value, let number = try Number(value, for: kind.rawValue) { sum.add(number) }
      return 0
    case .minimum, .maximum:
      guard let value, !value.isNull else { return 0 }
      let order = kept.map { value.order(to: $0) * (kind == .minimum ? 1 : -1) } ?? -1
      return order < 0 ? keep(value) : 0
    case .first, .last: return keep(value ?? .null)
    case .push, .addToSet:
      guard let value, kind == .push || seen.insert(OwnedValue(value)).inserted else { return 0 }
      list.append(value.detached)
      return (kind == .push ? 1 : 3) * (MemoryLayout<Value>.stride + (value.size(within: .max) ?? 0))
    }
  }

  var result: Value {
    switch kind {
    case .sum: sum.total.value
    case .average: sum.count == 0 ? .null : .double(sum.total.approximation / Double(sum.count))
    case .minimum, .maximum, .first, .last: kept ?? .null
    case .push, .addToSet: .array(list)
    }
  }

  private mutating func keep(_ value: Value) -> Int {
    defer { kept = value.detached }
    return (value.size(within: .max) ?? 0) - (kept?.size(within: .max) ?? 0)
  }
}

extension Value {
  /// A copy that keeps no other document alive, as a part of a file's block would.
  fileprivate var detached: Value {
    switch self {
    case .document, .array: withPacked(Value.init(copying:))
    default: self
    }
  }
}
