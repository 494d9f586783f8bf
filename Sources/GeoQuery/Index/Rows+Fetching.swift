extension Rows {
  /// How many documents to load ahead at once.
  static var batchSize: Int { 64 }

  /// Loads the first lines of these rows' documents into the processor's cache.
  ///
  /// Scattered documents that are read one by one each wait for memory in turn. In a short loop that does nothing
  /// else, the waits overlap.
  @inline(__always)
  func prefetch(_ rows: some Collection<UInt32>) {
    var sum: UInt8 = 0
    documents.withUnsafeBufferPointer { documents in
      for row in rows { sum &+= documents[Int(row)].packed.start.pointee }
      for row in rows {
        let bytes = documents[Int(row)].packed.bytes
        sum &+= bytes[min(64, bytes.count &- 1)] &+ bytes[min(128, bytes.count &- 1)]
      }
    }
    keepComputed(sum)
  }
}

extension RandomAccessCollection where Index == Int {
  /// The elements in runs of ``Rows/batchSize``.
  @inline(__always)
  var batches: some Sequence<SubSequence> {
    stride(from: startIndex, to: endIndex, by: Rows.batchSize).lazy.map { self[$0...].prefix(Rows.batchSize) }
  }
}

/// Stops the optimiser from dropping the loads that made `value`.
@inline(never) @_optimize(none)
func keepComputed(_ value: UInt8) {}
