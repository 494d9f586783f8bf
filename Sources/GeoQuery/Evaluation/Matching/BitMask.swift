/// A compiled `$bitsAllSet`, or one of its three siblings. Its cost depends on the value's length, not the list's.
struct BitMask {
  private let test: BitTest
  /// The mask for a whole number, whose sign extends without end.
  private var word: UInt64 = 0
  /// The mask for binary data, which is little-endian and then zeros. In order, without the empty bytes.
  private var bytes: [(index: Int, bits: UInt8)] = []

  init(_ test: BitTest, positions: [Int]) {
    self.test = test
    for position in positions.sorted() {
      word |= 1 << min(position, 63)
      if bytes.last?.index != position / 8 { bytes.append((position / 8, 0)) }
      bytes[bytes.count - 1].bits |= 1 << (position % 8)
    }
  }

  func holds(for value: PackedValue) -> Bool {
    var (hasSet, hasClear) = (false, false)
    if let number = value.exactInteger {
      let set = UInt64(bitPattern: number) & word
      (hasSet, hasClear) = (set != 0, set != word)
    } else if value.kind == .binary {
      let data = value.storedBinary
      hasClear = bytes.last.map { $0.index >= data.count } ?? false
      for (index, bits) in bytes.prefix(while: { $0.index < data.count }) {
        let set = data[index] & bits
        (hasSet, hasClear) = (hasSet || set != 0, hasClear || set != bits)
      }
    } else {
      return false
    }
    return switch test {
    case .allSet: !hasClear
    case .anySet: hasSet
    case .allClear: !hasSet
    case .anyClear: hasClear
    }
  }
}
