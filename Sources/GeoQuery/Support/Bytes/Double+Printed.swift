import LibC

extension Double {
  /// The number by a format of C's `printf`, with a full stop whatever the locale.
  func printed(_ format: String) -> String {
    var buffer = [CChar](repeating: 0, count: 1024)
    let length = withVaList([self]) { vsnprintf(&buffer, 1024, format, $0) }
    let bytes = buffer.prefix(Int(length)).map {
      $0 == CChar(UInt8(ascii: ",")) ? UInt8(ascii: ".") : UInt8(truncatingIfNeeded: $0)
    }
    return String(decoding: bytes, as: UTF8.self)
  }
}
