import CPrefetch

/// Starts to load some bytes into the processor's cache, so that the waits for scattered memory overlap.
@inline(__always)
func prefetchBytes(from start: UnsafeRawPointer, count byteCount: Int) {
  for offset in stride(from: 0, to: byteCount &- 1, by: 64) { geoquery_prefetch(start + offset) }
  geoquery_prefetch(start + (byteCount &- 1))
}

extension Array {
  /// Starts to load `count` elements from `index` on. They need not exist.
  @inline(__always)
  func prefetch(from index: Int, count: Int = 1) {
    withUnsafeBufferPointer { elements in
      guard let first = elements.baseAddress else { return }
      prefetchBytes(from: first + index, count: count &* MemoryLayout<Element>.stride)
    }
  }
}
