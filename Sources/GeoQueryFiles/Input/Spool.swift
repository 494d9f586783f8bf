import GeoQuery
import LibC

/// Bytes put aside to be read again: in memory while they are few, then in a temporary file.
package final class Spool {
  private var pending: [UInt8] = []
  private var file: Descriptor?
  private var size = 0

  package init() {}

  package func append(_ bytes: Bytes) throws(QueryError) {
    pending += bytes
    size += bytes.count
    if pending.count >= 4 << 20 { try flush() }
  }

  package func finish() throws(QueryError) -> ByteSource {
    guard let file else { return .memory(pending) }
    try flush()
    return .file(file, 0..<size)
  }

  private func flush() throws(QueryError) {
    let folder = getenv("TMPDIR").map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 } ?? "/tmp"
    let target = if let file { file } else { try Descriptor(temporaryIn: folder) }
    file = target
    do {
      try pending.withUnsafeBufferPointer(target.write)
    } catch {
      throw Descriptor.spaceFailure(in: folder, code: error.code)
    }
    pending.removeAll(keepingCapacity: true)
  }
}
