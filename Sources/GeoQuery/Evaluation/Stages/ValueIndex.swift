/// Numbers the different values in the order in which they come. Those that MongoDB finds equal share a number.
final class ValueIndex {
  @exclusivity(unchecked) private var writer = PackedWriter()
  /// Where each value is, and the number of the one before it that has the same digest.
  @exclusivity(unchecked) private var entries: [(offset: Int, earlier: Int?)] = []
  @exclusivity(unchecked) private var latest: [UInt64: Int] = [:]

  var count: Int { entries.count }

  /// About how much memory it takes.
  var byteCount: Int { writer.offset + 64 * count }

  subscript(number: Int) -> Value { Value(copying: writer.value(at: entries[number].offset)) }

  /// Gives the value the next number if it is new.
  func number(adding value: Value) -> Int {
    let start = writer.offset
    writer.append(value)
    let packed = writer.value(at: start)
    if let known = number(of: packed) {
      writer.rewind(to: start)
      return known
    }
    entries.append((start, latest.updateValue(count, forKey: packed.digest)))
    return count - 1
  }

  func number(of value: PackedValue) -> Int? {
    var candidate = latest[value.digest]
    while let number = candidate, writer.value(at: entries[number].offset).order(to: value) != 0 {
      candidate = entries[number].earlier
    }
    return candidate
  }
}
