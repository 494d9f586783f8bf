extension PackedWriter {
  /// The document that was written first.
  package consuming func finish() -> Document { Document(DocumentStorage(self), offset: 0) }

  /// The documents that start at `offsets`. They share one allocation.
  package consuming func finish(documentsAt offsets: [Int]) -> [Document] {
    // Check the depth now, while the bytes are still in the CPU cache.
    let isShallow = !offsets.contains { value(at: $0).isDeeper(than: Limits.maxDepth) }
    let storage = DocumentStorage(self)
    storage.isKnownShallow = isShallow
    return offsets.map { Document(storage, offset: $0) }
  }

  package mutating func append(_ value: Value) {
    switch value {
    case .null: buffer.append(PackedValue.Kind.null.rawValue)
    case .minKey: buffer.append(PackedValue.Kind.minKey.rawValue)
    case .maxKey: buffer.append(PackedValue.Kind.maxKey.rawValue)
    case .bool(let flag): append(.bool, flag)
    case .int32(let number): append(.int32, number)
    case .int64(let number): append(.int64, number)
    case .double(let number): append(.double, number)
    case .decimal(let number): append(.decimal, number.bits)
    case .date(let milliseconds): append(.date, milliseconds)
    case .timestamp(let seconds, let increment): append(.timestamp, UInt64(seconds) << 32 | UInt64(increment))
    case .string(let text): text.withBytes { append(string: $0) }
    case .document(let document): document.withPacked { append(packed: $0) }
    case .array(let elements): append(array: elements)
    case .objectID(let id):
      append(.objectID, id.high.bigEndian)
      buffer.append(raw: id.low.bigEndian)
    case .binary(let bytes, let subtype):
      let mark = begin(.binary)
      buffer.append(subtype)
      bytes.withUnsafeBufferPointer { buffer.append($0) }
      end(mark)
    case .regularExpression(let pattern, let options):
      let mark = begin(.pattern)
      buffer.append(String(String.UnicodeScalarView(options.unicodeScalars.filter { $0 != "\0" }.sorted())))
      buffer.append(0)
      buffer.append(pattern)
      end(mark)
    }
  }

  /// A loop, since arrays that were built by hand may be nested to any depth.
  private mutating func append(array: [Value]) {
    var outer: [(mark: Int, rest: IndexingIterator<[Value]>)] = []
    var current = (mark: begin(.array), rest: array.makeIterator())
    while true {
      switch current.rest.next() {
      case .array(let inner)?: outer.append(exchange(&current, with: (begin(.array), inner.makeIterator())))
      case let element?: append(element)
      case nil:
        end(current.mark)
        guard let parent = outer.popLast() else { return }
        current = parent
      }
    }
  }
}

/// Owns the bytes of one or many documents. It changes only while uniquely referenced.
final class DocumentStorage: @unchecked Sendable {
  @exclusivity(unchecked) var writer: PackedWriter

  /// Whether no document here is past the limit on depth.
  @exclusivity(unchecked) var isKnownShallow = false

  init(_ writer: consuming PackedWriter) {
    self.writer = writer
  }
}
