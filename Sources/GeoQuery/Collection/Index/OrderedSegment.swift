/// Finds rows by a key that lies within bounds. It may find others too.
///
/// It lists the rows in the order of their keys, and keeps a copy of only every sixteenth key.
final class OrderedSegment: IndexSegment, @unchecked Sendable {
  typealias Bound = (comparison: Comparison, operand: PackedValue)

  private static var blockSize: Int { 16 }

  private let keyRows: [IndexEntry]
  /// The first key of each block of `keyRows`, and then the last key of all. They point into `storage`.
  private let fences: [PackedValue]
  private let storage: DocumentStorage
  /// Whether some row has several keys, each of which may meet a different bound.
  private let hasLists: Bool

  init(_ selected: [UInt32]?, of rows: Rows, at path: CompiledPath) {
    // The keys are copied together first, so that the sort reads little memory.
    var copies = PackedWriter()
    var (entries, hasLists) = ([(offset: Int, row: UInt32)](), false)
    rows.forEach(of: selected) { row, document in
      path.forEachKey(in: document) { key in
        hasLists = hasLists || entries.last?.row == row
        entries.append((copies.offset, row))
        copies.append(packed: key)
      }
    }
    entries.sort { copies.value(at: $0.offset).order(to: copies.value(at: $1.offset)) < 0 }
    var kept = PackedWriter()
    var offsets: [Int] = []
    for index in Array(stride(from: 0, to: entries.count, by: Self.blockSize)) + entries.indices.suffix(1) {
      offsets.append(kept.offset)
      kept.append(packed: copies.value(at: entries[index].offset))
    }
    let storage = DocumentStorage(kept)
    (keyRows, fences) = (
      entries.map { IndexEntry(row: $0.row) }, offsets.map { storage.writer.value(at: $0) }
    )
    (self.storage, self.hasLists) = (storage, hasLists)
  }

  var isEmpty: Bool { keyRows.isEmpty }

  /// The rows that may meet every one of `bounds`, of which there is at least one.
  func entries(within bounds: [Bound]) -> ArraySlice<IndexEntry> {
    var blocks = blocks(meeting: bounds[0])
    for other in bounds.dropFirst().lazy.map(self.blocks) {
      blocks = !hasLists ? blocks.clamped(to: other) : other.count < blocks.count ? other : blocks
    }
    return keyRows[
      (blocks.lowerBound * Self.blockSize..<blocks.upperBound * Self.blockSize).clamped(to: keyRows.indices)]
  }

  private func blocks(meeting bound: Bound) -> Range<Int> {
    let rank = bound.operand.kind.rank
    func order(_ fence: Int) -> Int { fences[fence].order(to: bound.operand) }
    // How many fences come before the keys that pass, and how many do not come after them.
    let before = fences.indices.partitionPoint { fence in
      switch bound.comparison {
      case .greater: order(fence) <= 0
      case .greaterOrEqual, .equal: order(fence) < 0
      case .less, .lessOrEqual, .notEqual: fences[fence].kind.rank < rank
      }
    }
    let notAfter = fences.indices.partitionPoint { fence in
      switch bound.comparison {
      case .less: order(fence) < 0
      case .lessOrEqual, .equal: order(fence) <= 0
      case .greater, .greaterOrEqual, .notEqual: fences[fence].kind.rank <= rank
      }
    }
    return before == fences.count ? 0..<0 : max(0, before - 1)..<max(before, notAfter)
  }
}
