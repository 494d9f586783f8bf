import GeoQuery

/// Cuts BSON documents, each of which starts with its length.
struct BSONFramer: Framer {
  /// MongoDB's own collections may go a little past the limit on a document.
  private static var maxLength: Int { Limits.maxBytes + (16 << 10) }

  /// Whether `head` starts with a whole BSON document, or with a length and the key `_id`.
  static func isBSON(_ head: Bytes) -> Bool {
    guard let length = length(at: 0, in: head), (5...maxLength).contains(length) else { return false }
    return head.dropFirst(5).starts(with: "_id\0".utf8)
      || length <= head.count && (try? BSONReader.document(from: head.part(0..<length))) != nil
  }

  private static func length(at offset: Int, in bytes: Bytes) -> Int? {
    guard bytes.count - offset >= 4 else { return nil }
    return Int(
      Int32(littleEndian: UnsafeRawBufferPointer(bytes).loadUnaligned(fromByteOffset: offset, as: Int32.self))
    )
  }

  func cut(_ bytes: Bytes, isLast: Bool, into cut: inout Cut) {
    var offset = 0
    defer { cut.range = 0..<offset }
    while let length = Self.length(at: offset, in: bytes) {
      guard (5...Self.maxLength).contains(length) else {
        cut.problem = Cut.Problem(
          error: QueryError(.invalidData, "a BSON document cannot be \(length) bytes long"))
        return
      }
      guard length <= bytes.count - offset else { break }
      cut.records.append(offset..<offset + length)
      offset += length
    }
    if isLast, offset < bytes.count {
      cut.problem = Cut.Problem(
        error: QueryError(.invalidData, "the BSON ends early", hint: "the file may have been cut short"))
    }
  }
}

/// Reads the documents of `mongodump`'s files. Each counts as one line.
struct BSONRecords: RecordReader {
  func read<Task>(_ block: Block, into sink: inout RecordSink<Task>) {
    for range in block.cut.records {
      let record = block.bytes.part(range)
      if !sink.hasFailed {
        sink.take(record, at: range.lowerBound) { _, writer throws(QueryError) in
          try BSONReader.read(record, into: &writer)
        }
      }
      sink.lines.pass(lineEndAt: range.upperBound - 1)
    }
  }
}
