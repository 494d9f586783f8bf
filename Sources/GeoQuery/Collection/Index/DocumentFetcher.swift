/// Gives the documents of hits, which lie all over memory, and has later ones load meanwhile.
struct DocumentFetcher {
  private let byRow: [Document]
  /// Those of the segment whose places the hits have.
  var byPlace: [Document] = []

  /// How many documents it loads at once. Their waits overlap, but a processor drops prefetches if there are too many.
  private static var step: Int { 12 }

  init(_ rows: Rows) { byRow = rows.documents }

  /// The hits' documents. Their first bytes start to load, since a caller is about to read them.
  func documents(of hits: ArraySlice<Hit>) -> [Document] {
    Array(unsafeUninitializedCapacity: hits.count) { documents, count in
      forEach(of: hits, loading: 1) { [documents] _, document in
        documents.initializeElement(at: count, to: document)
        count &+= 1
        return true
      }
    }
  }

  /// Calls `body` with each hit and its document, until it returns false.
  ///
  /// - Parameter byteCount: How much of each document is worth loading ahead.
  @inline(__always)
  func forEach<Failure>(
    of hits: ArraySlice<Hit>, loading byteCount: Int = 128, _ body: (Hit, Document) throws(Failure) -> Bool
  ) throws(Failure) {
    try byRow.withUnsafeBufferPointer { byRow throws(Failure) in
      try byPlace.withUnsafeBufferPointer { byPlace throws(Failure) in
        try hits.withUnsafeBufferPointer { hits throws(Failure) in
          @inline(__always)
          func entry(_ index: Int) -> UnsafePointer<Document> {
            let hit = hits[index]
            let (table, position) = hit.place == Hit.nowhere ? (byRow, hit.row) : (byPlace, Int(hit.place))
            precondition(position < table.count)
            return table.baseAddress.unsafelyUnwrapped + position
          }
          // An entry loads two steps ahead, and the bytes that it points to one step ahead.
          let (step, count) = (Self.step, hits.count)
          for start in stride(from: -2 * step, to: count, by: step) {
            @inline(__always)
            func indices(stepsAhead: Int) -> Range<Int> {
              let first = start &+ stepsAhead &* step
              return first < 0 ? 0..<0 : min(first, count)..<min(first &+ step, count)
            }
            for index in indices(stepsAhead: 2) { prefetchBytes(from: entry(index), count: 1) }
            for index in indices(stepsAhead: 1) {
              prefetchBytes(from: entry(index).pointee.packed.start, count: byteCount)
            }
            for index in indices(stepsAhead: 0) where try !body(hits[index], entry(index).pointee) { return }
          }
        }
      }
    }
  }
}
