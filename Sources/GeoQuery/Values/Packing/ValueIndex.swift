/// Numbers the different values in the order in which they come. Those that MongoDB finds equal share a number.
final class ValueIndex {
  @exclusivity(unchecked) private var writer = PackedWriter()
  @exclusivity(unchecked) private var entries: [(digest: UInt64, offset: Int)] = []
  /// An open hash table of their numbers, at most half full. An empty slot is negative.
  @exclusivity(unchecked) private var slots = [Int](repeating: -1, count: 64)

  var count: Int { entries.count }

  /// About how much memory it takes.
  var byteCount: Int { writer.offset + 64 * count }

  var values: [Value] { entries.indices.map { self[$0] } }

  /// In MongoDB's order.
  var sortedValues: [Value] {
    entries.map { writer.value(at: $0.offset) }.sorted { $0.order(to: $1) < 0 }.map(Value.init(copying:))
  }

  subscript(number: Int) -> Value { Value(copying: writer.value(at: entries[number].offset)) }

  /// Gives the value the next number if it is new.
  func number(adding value: PackedValue) -> Int {
    let digest = value.digest
    let slot = slot(of: value, digest)
    guard slots[slot] < 0 else { return slots[slot] }
    slots[slot] = count
    entries.append((digest, writer.offset))
    writer.append(packed: value)
    if 2 * count > slots.count {
      slots = Array(repeating: -1, count: 2 * slots.count)
      for (number, entry) in entries.enumerated() {
        slots[self.slot(of: writer.value(at: entry.offset), entry.digest)] = number
      }
    }
    return count - 1
  }

  func number(adding value: Value) -> Int { value.withPacked(number(adding:)) }

  func number(of value: PackedValue) -> Int? {
    let number = slots[slot(of: value, value.digest)]
    return number < 0 ? nil : number
  }

  /// Where the value is, or would go.
  @inline(__always)
  private func slot(of value: PackedValue, _ digest: UInt64) -> Int {
    var slot = Int(truncatingIfNeeded: digest) & (slots.count - 1)
    while case let number = slots[slot], number >= 0,
      entries[number].digest != digest || writer.value(at: entries[number].offset).order(to: value) != 0
    {
      slot = (slot + 1) & (slots.count - 1)
    }
    return slot
  }
}
