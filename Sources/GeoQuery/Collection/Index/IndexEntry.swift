/// A row in the low half, and in the high half its key in the index: a hash, or a point's position.
typealias IndexEntry = UInt64

extension IndexEntry {
  @inline(__always)
  init(row: UInt32, tag: UInt32 = Hit.nowhere) { self = UInt64(tag) << 32 | UInt64(row) }

  @inline(__always)
  var row: Int { Int(truncatingIfNeeded: self & 0xFFFF_FFFF) }

  @inline(__always)
  var tag: UInt32 { UInt32(truncatingIfNeeded: self >> 32) }

  @inline(__always)
  mutating func dropTag() { self |= UInt64(Hit.nowhere) << 32 }
}

extension [IndexEntry] {
  /// Sorts entries whose rows are all less than `bound`.
  mutating func sortByRow(below bound: Int) {
    if count > 24 { return radixSort(bits: 0..<Int.bitWidth - bound.leadingZeroBitCount) }
    if count > 1 { sort { $0.row < $1.row } }
  }

  mutating func sortByRowWithoutRepeats(below bound: Int) {
    guard count > 1 else { return }
    sortByRow(below: bound)
    var previous = -1
    keep { entry in exchange(&previous, with: entry.row) != entry.row }
  }
}

extension Array where Element: BinaryInteger {
  /// Keeps the elements from `start` on that pass, in order, with no branch to mispredict.
  @inline(__always)
  mutating func keep(from start: Int = 0, where isKept: (Element) -> Bool) {
    var kept = start
    withUnsafeMutableBufferPointer { elements in
      for index in start..<elements.count {
        let element = elements[index]
        elements[kept] = element
        kept &+= isKept(element).bit
      }
    }
    removeLast(count - kept)
  }
}
