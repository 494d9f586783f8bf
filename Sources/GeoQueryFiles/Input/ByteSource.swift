import GeoQuery

/// Where a data file's bytes come from.
package enum ByteSource: Sendable {
  /// A regular file, which is open only while it is read, so that thousands can be named at once.
  case path(String, FileStamp)
  /// With a stamp, reading fails once the file no longer holds what it did.
  case file(Descriptor, Range<Int>, stamp: FileStamp? = nil)
  case memory([UInt8])
  case pipe(PipeInput)
  /// What a gzip file holds. Each reading inflates it again.
  indirect case gzip(ByteSource)

  /// Opens `path`, or standard input for `-`.
  init(path: String) throws(QueryError) {
    let descriptor = path == "-" ? Descriptor(borrowing: 0) : try Descriptor(readingPath: path)
    if let range = try descriptor.remainingRange(), let stamp = FileStamp(of: descriptor) {
      self = path == "-" ? .file(descriptor, range, stamp: stamp) : .path(path, stamp)
    } else {
      self = .pipe(PipeInput(descriptor))
    }
  }

  /// The length in bytes. A source without one can be read only in order.
  var size: Int? {
    switch self {
    case .path(_, let stamp): stamp.size
    case .file(_, let range, _): range.count
    case .memory(let bytes): bytes.count
    case .pipe, .gzip: nil
    }
  }

  /// Whether it can be read only once.
  var isPipe: Bool { if case .pipe = self { true } else { false } }

  /// What these bytes hold, if they are in the gzip format.
  func inflated() throws(QueryError) -> ByteSource {
    isPipe ? .pipe(PipeInput(try Inflater(self))) : .gzip(self)
  }

  /// The same bytes, ready for one reading from `start` on.
  func opened(at start: Int = 0) throws(QueryError) -> ByteSource {
    switch self {
    case .path(let path, let stamp):
      return .file(try Descriptor(readingPath: path), 0..<stamp.size, stamp: stamp)
    case .gzip(let source):
      let pipe = PipeInput(try Inflater(source.opened()))
      _ = try pipe.head(start)
      return .pipe(pipe)
    case .file, .memory, .pipe: return self
    }
  }

  /// Reads some bytes at `offset`. It returns 0 only at the end, or when a pipe's reader has lost interest.
  func read(into target: UnsafeMutableRawBufferPointer, at offset: Int) throws(QueryError) -> Int {
    switch self {
    case .path, .gzip: return try opened(at: offset).read(into: target, at: offset)
    case .file(let descriptor, let range, let stamp):
      guard offset < range.count else { return 0 }
      let part = UnsafeMutableRawBufferPointer(rebasing: target.prefix(range.count - offset))
      let count = try descriptor.read(into: part, at: range.lowerBound + offset)
      try stamp?.check(descriptor)
      return count
    case .memory(let bytes): return target.fill(from: bytes, at: offset)
    case .pipe(let pipe): return try pipe.read(into: target, at: offset)
    }
  }

  /// The first `count` bytes, without using them up. A pipe may give more, and a live one fewer.
  func head(_ count: Int) throws(QueryError) -> (bytes: [UInt8], isWhole: Bool) {
    let source = try opened()
    if case .pipe(let pipe) = source { return try pipe.head(count) }
    var buffer = ByteBuffer()
    let hasMore = try buffer.append(count, from: source, at: 0)
    return (Array(buffer.bytes), !hasMore)
  }

  /// Calls `body` with runs of bytes from `start` to the end. It returns how many it used; the rest come again.
  package func forEachRun(
    from start: Int = 0, _ body: (Bytes, _ isLast: Bool) throws(QueryError) -> Int
  ) throws(QueryError) {
    let source = try opened(at: start)
    var buffer = ByteBuffer()
    var offset = start
    while true {
      let hasMore = try buffer.append(1 << 18, from: source, at: offset + buffer.count)
      let used = try body(buffer.bytes, !hasMore)
      guard hasMore else { return }
      buffer.removeFirst(used)
      offset += used
    }
  }

  /// The same bytes where they can be read many times: a pipe is copied to a temporary file.
  func rereadable() throws(QueryError) -> ByteSource {
    guard isPipe else { return self }
    let spool = Spool()
    var lineLength = 0
    try forEachRun { bytes, _ throws(QueryError) in
      let lineEnd = bytes.lastIndex { $0 == UInt8(ascii: "\n") || $0 == UInt8(ascii: "\r") }
      lineLength = lineEnd.map { bytes.count - $0 } ?? lineLength + bytes.count
      guard lineLength <= Limits.maxBytes + bytes.count else { throw Limits.tooLarge("a line") }
      try spool.append(bytes)
      return bytes.count
    }
    return try spool.finish()
  }
}

extension ByteBuffer {
  /// Adds `length` bytes, or at least `minimum` of them, and returns false if the source ended first.
  mutating func append(
    _ length: Int, atLeast minimum: Int = .max, from source: ByteSource, at offset: Int
  ) throws(QueryError) -> Bool {
    var added = 0
    while added < min(length, minimum) {
      // A small file needs no large buffer.
      let expected = source.size.map { max($0 - offset - added, 1) } ?? length
      let run = try append(upTo: min(length - added, expected)) { target throws(QueryError) in
        try source.read(into: target, at: offset + added)
      }
      guard run > 0 else { return false }
      added += run
    }
    return true
  }
}

extension UnsafeMutableRawBufferPointer {
  /// Copies in as many of `bytes` from `offset` on as fit, and returns their number.
  func fill(from bytes: [UInt8], at offset: Int) -> Int {
    let part = bytes.dropFirst(offset).prefix(count)
    part.withUnsafeBytes { copyMemory(from: $0) }
    return part.count
  }
}
