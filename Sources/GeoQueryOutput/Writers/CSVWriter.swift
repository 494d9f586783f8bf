import GeoQuery
import GeoQueryFiles

/// RFC 4180 text with LF line ends: a column for each top-level key, and JSON in the cell for what is nested.
final class CSVWriter: ResultWriter {
  private let output: Output
  private var rows = RowSpool()

  /// Whether text that a spreadsheet would run gets an apostrophe in front.
  private let guardsFormulas: Bool

  init(output: Output, guardsFormulas: Bool) { (self.output, self.guardsFormulas) = (output, guardsFormulas) }

  func write(_ document: Document, location: LocatedResult?) throws {
    var text = ByteBuffer()
    try document.withPacked { packed in
      try rows.add(packed) { value, _, cell in
        guard value.kind != .string else {
          // A database loads an empty cell as null, and a quoted one as empty text.
          if !guardsFormulas, value.contents.isEmpty { return cell.append(literal: "\"\"") }
          return cell.appendCSV(value.contents, guardingFormula: guardsFormulas)
        }
        text.truncate(to: 0)
        text.appendCellText(value)
        cell.appendCSV(text.bytes, guardingFormula: false)
      }
    }
  }

  func finish() throws {
    guard !rows.columns.isEmpty else { return }
    for (index, name) in rows.columns.enumerated() {
      if index > 0 { output.buffer.append(UInt8(ascii: ",")) }
      name.withUnsafeBufferPointer { output.buffer.appendCSV($0, guardingFormula: guardsFormulas) }
    }
    output.buffer.append(UInt8(ascii: "\n"))
    try rows.forEachRow { cells throws(OutputError) in
      for (index, cell) in cells.enumerated() {
        if index > 0 { output.buffer.append(UInt8(ascii: ",")) }
        if let cell { output.buffer.append(cell) }
      }
      // Spreadsheets skip an empty line. A database loads it as null.
      if guardsFormulas, cells.count == 1, cells[0]?.isEmpty != false {
        output.buffer.append(literal: "\"\"")
      }
      output.buffer.append(UInt8(ascii: "\n"))
      try output.flushIfFull()
    }
  }
}

extension ByteBuffer {
  /// Semicolons and tabs are quoted too, since a spreadsheet may be set to start a new cell at them.
  fileprivate mutating func appendCSV(_ text: Bytes, guardingFormula: Bool) {
    let needsQuotes =
      text.first == UInt8(ascii: " ") || text.last == UInt8(ascii: " ")
      || text.contains {
        $0 == UInt8(ascii: ",") || $0 == UInt8(ascii: "\"") || $0 == UInt8(ascii: ";") || $0 < 0x20
      }
    if needsQuotes { append(UInt8(ascii: "\"")) }
    if guardingFormula, text.startsLikeFormula { append(UInt8(ascii: "'")) }
    var start = 0
    while needsQuotes, let quote = text.offset(of: UInt8(ascii: "\""), from: start) {
      append(text.part(start..<quote + 1))
      append(UInt8(ascii: "\""))
      start = quote + 1
    }
    append(text.part(start..<text.count))
    if needsQuotes { append(UInt8(ascii: "\"")) }
  }
}

extension UnsafeBufferPointer<UInt8> {
  fileprivate var startsLikeFormula: Bool {
    if first == UInt8(ascii: "\t") || first == UInt8(ascii: "\r") { return true }
    let visible = drop { $0 <= 0x20 }
    guard let lead = visible.first else { return false }
    return lead < 0x80
      ? "=+-@".utf8.contains(lead) : ["＝", "＋", "－", "＠"].contains { visible.starts(with: $0.utf8) }
  }
}
