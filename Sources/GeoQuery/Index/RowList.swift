extension [UInt32] {
  /// Sorts row numbers that are all less than `bound`.
  mutating func sortRows(below bound: Int) {
    if count > 32 { return radixSort(bits: 0..<Int.bitWidth - bound.leadingZeroBitCount) }
    if count > 1 { sort() }
  }

  mutating func sortRowsWithoutRepeats(below bound: Int) {
    guard count > 1 else { return }
    sortRows(below: bound)
    var previous: UInt32?
    removeAll { row in
      defer { previous = row }
      return row == previous
    }
  }

  /// Keeps the rows that pass, with no branch to mispredict.
  @inline(__always)
  mutating func keepRows(from start: Int = 0, where isKept: (Int) -> Bool) {
    var kept = start
    withUnsafeMutableBufferPointer { rows in
      for index in start..<rows.count {
        let row = rows[index]
        rows[kept] = row
        kept &+= isKept(Int(row)) ? 1 : 0
      }
    }
    removeLast(count - kept)
  }
}
