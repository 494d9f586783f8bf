#if os(Linux) && canImport(Glibc)
  import Glibc
#endif

extension Array {
  /// A table that will be read at random. Where the system allows, it lies on large pages, so that the processor
  /// seldom has to look an address up.
  @inline(__always)
  init(onLargePages count: Int, element: (Int) -> Element) {
    self.init(unsafeUninitializedCapacity: count) { table, initialized in
      #if os(Linux) && canImport(Glibc)
        let bytes = UnsafeMutableRawBufferPointer(table)
        if bytes.count >= 2 << 20, let start = bytes.baseAddress {
          let padding = -Int(bitPattern: start) & 0xFFFF
          madvise(start + padding, (bytes.count - padding) & ~0xFFFF, MADV_HUGEPAGE)
        }
      #endif
      for index in 0..<count { table.initializeElement(at: index, to: element(index)) }
      initialized = count
    }
  }
}
