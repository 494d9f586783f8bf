extension Rows {
  /// How many documents to load ahead at once.
  static var batchSize: Int { 32 }

  /// Prefetches the first cache lines of these rows' documents, which are scattered in memory.
  @inline(__always)
  func prefetch(_ rows: some Collection<Int>) {
    for row in rows { documents.prefetch(from: row) }
    documents.withUnsafeBufferPointer { documents in
      for row in rows { prefetchBytes(from: documents[row].packed.start, count: 160) }
    }
  }
}

extension RandomAccessCollection where Index == Int {
  /// The elements in runs of ``Rows/batchSize``.
  @inline(__always)
  var batches: some Sequence<SubSequence> {
    stride(from: startIndex, to: endIndex, by: Rows.batchSize).lazy.map { self[$0...].prefix(Rows.batchSize) }
  }
}
