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
    (text, head) = (detector.text, detector.head)
  }

  /// Calls `body` with each line, without its LF or CRLF. A line may not be valid UTF-8.
  package func forEachLine(_ body: (Bytes) throws(QueryError) -> Void) throws(QueryError) {
    var isBodyRunning = false
    do {
      try text.source.forEachRun(from: text.start) { bytes, isLast throws(QueryError) in
        var start = 0
        while start < bytes.count,
          let end = bytes.offset(of: 0x0A, from: start) ?? (isLast ? bytes.count : nil)
        {
          isBodyRunning = true
          try body(bytes.part(start..<(end > start && bytes[end - 1] == 0x0D ? end - 1 : end)))
          (isBodyRunning, start) = (false, end + 1)
        }
        guard bytes.count - start <= Limits.maxBytes else { throw Limits.tooLarge("a line") }
        return min(start, bytes.count)
      }
    } catch {
      throw isBodyRunning ? error : error.at(name)
    }
  }

  /// The same text as a file of documents.
  package func dataFile(options: ReadOptions) throws(QueryError) -> DataFile {
    try DataFile(text, options: options)
  }
}
