import CZlib
import GeoQuery

/// Reads what a gzip file holds, in order. Only one thread at a time may read, which ``PipeInput`` sees to.
final class Inflater: @unchecked Sendable {
  /// With the byte for deflate, since a BSON document's length can start as the first two do.
  static let magic: [UInt8] = [0x1F, 0x8B, 8]

  let source: ByteSource
  /// zlib keeps the stream's address.
  private let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
  private let input = UnsafeMutableRawBufferPointer.allocate(byteCount: 1 << 16, alignment: 1)
  private var offset = 0
  /// Files that were joined with `cat` are one file of several members.
  private var isBetweenMembers = false

  init(_ source: ByteSource) throws(QueryError) {
    self.source = source
    stream.initialize(to: z_stream())
    guard inflate_init_gzip(stream) == Z_OK else { throw QueryError(.backend, "zlib cannot be started") }
  }

  deinit {
    inflateEnd(stream)
    stream.deallocate()
    input.deallocate()
  }

  /// Returns 0 only at the end.
  func read(into target: UnsafeMutableRawBufferPointer) throws(QueryError) -> Int {
    let room = uInt(clamping: target.count)
    stream.pointee.next_out = target.baseAddress?.assumingMemoryBound(to: Bytef.self)
    stream.pointee.avail_out = room
    while stream.pointee.avail_out == room {
      if stream.pointee.avail_in == 0, try !refill() {
        if isBetweenMembers { return 0 }
        throw QueryError(.invalidData, "the gzip data ends early", hint: "the file may have been cut short")
      }
      // Tapes and some archivers pad a file with zeros.
      if isBetweenMembers, stream.pointee.next_in.pointee == 0 {
        stream.pointee.next_in += 1
        stream.pointee.avail_in -= 1
        continue
      }
      let status = inflate(stream, Z_NO_FLUSH)
      guard status == Z_OK || status == Z_STREAM_END else {
        let cause = stream.pointee.msg.map { ": \(String(cString: $0))" } ?? ""
        throw QueryError(.invalidData, "the gzip data is damaged\(cause)")
      }
      isBetweenMembers = status == Z_STREAM_END
      if isBetweenMembers { inflateReset(stream) }
    }
    return Int(room - stream.pointee.avail_out)
  }

  private func refill() throws(QueryError) -> Bool {
    let count = try source.read(into: input, at: offset)
    offset += count
    stream.pointee.next_in = input.baseAddress?.assumingMemoryBound(to: Bytef.self)
    stream.pointee.avail_in = uInt(count)
    return count > 0
  }
}
