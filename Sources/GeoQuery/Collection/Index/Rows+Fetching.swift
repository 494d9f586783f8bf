extension Rows {
  /// How many documents to load ahead at once.
  static var batchSize: Int { 32 }

  /// Calls `body` with each hit and its document, while those of the next hits load.
  @inline(__always)
  func forEachDocument(of hits: ArraySlice<Hit>, budget: Budget?, _ body: (Hit, Document) throws -> Void)
    throws
  {
    let lead = 8
    for hit in hits.prefix(2 * lead) { documents.prefetch(from: hit.row) }
    try documents.withUnsafeBufferPointer { all in
      for index in hits.startIndex - Swift.min(lead, hits.count)..<hits.endIndex {
        if index + 2 * lead < hits.endIndex { documents.prefetch(from: hits[index + 2 * lead].row) }
        let ahead = index + Swift.min(lead, hits.count)
        if ahead < hits.endIndex { prefetchBytes(from: all[hits[ahead].row].packed.start, count: 160) }
        guard index >= hits.startIndex else { continue }
        if (index - hits.startIndex) % Self.batchSize == 0 { try budget?.check() }
        try body(hits[index], all[hits[index].row])
      }
    }
  }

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
