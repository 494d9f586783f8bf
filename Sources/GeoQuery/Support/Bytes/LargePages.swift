#if os(Linux) && canImport(Glibc)
  import Glibc
#endif

extension Array {
  /// A table for random access. It uses huge pages where the system allows, to reduce TLB misses.
  @inline(__always)
  init(onLargePages count: Int, element: (Int) -> Element) {
    self.init(unsafeUninitializedCapacity: count) { table, initialized in
      askForLargePages(at: table.baseAddress, byteCount: count * MemoryLayout<Element>.stride)
      for index in 0..<count { table.initializeElement(at: index, to: element(index)) }
      initialized = count
    }
  }

  /// Makes room for such a table.
  package mutating func reserveCapacity(onLargePages count: Int) {
    reserveCapacity(count)
    let byteCount = capacity * MemoryLayout<Element>.stride
    withUnsafeMutableBufferPointer { askForLargePages(at: $0.baseAddress, byteCount: byteCount) }
  }
}

func askForLargePages(at start: UnsafeMutableRawPointer?, byteCount: Int) {
  #if os(Linux) && canImport(Glibc)
    guard byteCount >= 2 << 20, let start else { return }
    let padding = -Int(bitPattern: start) & 0xFFFF
    madvise(start + padding, (byteCount - padding) & ~0xFFFF, MADV_HUGEPAGE)
  #endif
}
