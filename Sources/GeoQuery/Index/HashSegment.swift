/// Finds rows by a key that is equal to a value. It may find others too.
final class HashSegment: IndexSegment {
  /// The top half of each key's digest, in order, and its row.
  private let hashes: [UInt32]
  private let keyRows: [UInt32]
  /// Where the hashes with each value of their top bits start, about four to a bucket.
  private let buckets: [UInt32]
  private let shift: Int

  init(_ selected: [UInt32]?, of rows: Rows, at path: CompiledPath) {
    var entries: [UInt64] = []
    entries.reserveCapacity(selected?.count ?? rows.documents.count)
    rows.forEach(of: selected) { row, document in
      path.forEachKey(in: document) { entries.append($0.digest & ~0xFFFF_FFFF | UInt64(row)) }
    }
    if entries.count > 64 { entries.radixSort(bits: 32..<64) } else { entries.sort() }
    hashes = Array(onLargePages: entries.count) { UInt32(entries[$0] >> 32) }
    keyRows = Array(onLargePages: entries.count) { UInt32(truncatingIfNeeded: entries[$0]) }
    let bits = max(1, Int.bitWidth - (entries.count / 8).leadingZeroBitCount)
    var next = 0
    buckets = (0...1 << bits).map { bucket in
      while next < entries.count, entries[next] >> (64 - bits) < bucket { next += 1 }
      return UInt32(next)
    }
    shift = 32 - bits
  }

  var isEmpty: Bool { hashes.isEmpty }

  func rows(withDigest digest: UInt64) -> ArraySlice<UInt32> {
    let hash = UInt32(digest >> 32)
    let bucket = Int(hash &>> shift)
    let (start, end) = (Int(buckets[bucket]), Int(buckets[bucket + 1]))
    guard start < end else { return [] }
    // The rows load while the hashes do.
    keepComputed(UInt8(truncatingIfNeeded: keyRows[start]))
    let first = (start..<end).partitionPoint { hashes[$0] < hash }
    return keyRows[first..<(first..<end).partitionPoint { hashes[$0] == hash }]
  }
}
