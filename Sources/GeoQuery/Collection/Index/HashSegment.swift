/// Finds rows by a key that is equal to a value. It may find others too.
final class HashSegment: IndexSegment {
  let path: CompiledPath
  /// Tagged with half of each key's digest, in order.
  private let entries: [IndexEntry]
  /// Where the tags with each value of their top bits start, about eight to a bucket.
  private let buckets: [UInt32]
  private let shift: Int

  init(_ selected: [UInt32]?, of rows: Rows, at path: CompiledPath) {
    var entries: [IndexEntry] = []
    entries.reserveCapacity(selected?.count ?? rows.documents.count)
    rows.forEach(of: selected) { row, document in
      path.forEachKey(in: document) { entries.append(IndexEntry(row: row, tag: $0.digest.tag)) }
    }
    if entries.count > 64 { entries.radixSort(bits: 32..<64) } else { entries.sort() }
    let shift = 32 - max(1, Int.bitWidth - (entries.count / 12).leadingZeroBitCount)
    var next = 0
    buckets = (0...1 << (32 - shift)).map { bucket in
      while next < entries.count, entries[next].tag >> shift < bucket { next += 1 }
      return UInt32(next)
    }
    (self.path, self.entries, self.shift) = (path, entries, shift)
  }

  var isEmpty: Bool { entries.isEmpty }

  /// Lets the cache misses of several look-ups overlap.
  @inline(__always)
  func prefetch(_ digests: some Collection<UInt64>) {
    for digest in digests.prefix(256) { buckets.prefetch(from: Int(digest.tag &>> shift)) }
    for digest in digests.prefix(256) {
      entries.prefetch(from: Int(buckets[Int(digest.tag &>> shift)]), count: 12)
    }
  }

  /// In the order of their rows.
  func entries(withDigest digest: UInt64) -> ArraySlice<IndexEntry> {
    let bucket = Int(digest.tag &>> shift)
    let (start, end) = (Int(buckets[bucket]), Int(buckets[bucket + 1]))
    entries.prefetch(from: start, count: 12)
    let first = (start..<end).partitionPoint { entries[$0].tag < digest.tag }
    return entries[first..<(first..<end).partitionPoint { entries[$0].tag == digest.tag }]
  }
}
