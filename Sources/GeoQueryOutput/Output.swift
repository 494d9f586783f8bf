import GeoQuery
import GeoQueryFiles

/// Buffered output that reports every failure. Call ``flush()`` at the end.
package final class Output {
  private let descriptor: Descriptor?
  private var deferredFailure: OutputError?
  /// Writers append here, then call ``flushIfFull()``.
  @exclusivity(unchecked) var buffer = ByteBuffer(capacity: 1 << 12)

  /// Writes to an open file, which is left open. With `nil`, everything stays in ``text``.
  package init(descriptor: Int32? = 1) { self.descriptor = descriptor.map(Descriptor.init(borrowing:)) }

  /// What has not been flushed.
  package var text: String { buffer.string }

  package func write(_ text: String) throws(OutputError) {
    buffer.append(text)
    try flushIfFull()
  }

  package func write(_ bytes: Bytes) throws(OutputError) {
    buffer.append(bytes)
    try flushIfFull()
  }

  func flushIfFull() throws(OutputError) {
    if buffer.count >= 1 << 16 || deferredFailure != nil { try flush() }
  }

  /// For a caller that cannot throw. A failure is thrown by the next write.
  package func flushDeferringFailure() {
    do { try flush() } catch { deferredFailure = error }
  }

  package func flush() throws(OutputError) {
    if let deferredFailure { throw deferredFailure }
    guard let descriptor else { return }
    defer { buffer.truncate(to: 0) }
    try descriptor.write(buffer.bytes)
  }
}
