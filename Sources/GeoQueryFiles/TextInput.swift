import GeoQuery

/// A file or a pipe of text that need not hold documents, such as a log. It is unpacked and decoded as a data file is.
package struct TextInput {
  private let text: SourceText
  /// The first bytes of the text, in UTF-8 and without a byte-order mark.
  package let head: [UInt8]

  /// The path, or "standard input".
  package var name: String { text.name }

  /// Opens `path`, or standard input for `-`.
  package init(path: String) throws(QueryError) {
    var detector = Detector(text: try SourceText(path: path), options: ReadOptions())
    try detector.unpack()
    try detector.decode()
    detector.findLineEnd()
    (text, head) = (detector.text, detector.head)
  }

  /// Calls `body` with each part of the text in turn.
  package func forEachRun(_ body: (Bytes) -> Void) throws(QueryError) {
    do {
      try text.source.forEachRun(from: text.start) { bytes, _ in
        body(bytes)
        return bytes.count
      }
    } catch {
      throw error.at(name)
    }
  }

  /// Calls `body` with each line, without its LF, CRLF or CR. A line may not be valid UTF-8, and is cut off at 16 MiB.
  package func forEachLine(_ body: (Bytes) -> Void) throws(QueryError) {
    var line: [UInt8] = []
    func finishLine() {
      line.dropLast(line.last == 0x0D ? 1 : 0).withUnsafeBufferPointer(body)
      line.removeAll(keepingCapacity: true)
    }
    try forEachRun { bytes in
      var start = 0
      while start < bytes.count {
        let end = bytes.offset(of: text.lineEnd, from: start) ?? bytes.count
        line += bytes[start..<end].prefix(Limits.maxBytes - line.count)
        if end < bytes.count { finishLine() }
        start = end + 1
      }
    }
    if !line.isEmpty { finishLine() }
  }
}
