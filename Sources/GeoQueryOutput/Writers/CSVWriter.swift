import GeoQuery
import GeoQueryFiles

/// RFC 4180 text with LF line ends: a column for each top-level key, and JSON in the cell for what is nested.
final class CSVWriter: ResultWriter {
  private let output: Output
  private var rows = RowSpool()

  /// Whether text that a spreadsheet would run gets an apostrophe in front.
  private let guardsFormulas: Bool

  /// The columns that have integers. Beside one, a reader could take `1.125` for thousands.
  private var integerColumns = Set<Int>()

  init(output: Output, guardsFormulas: Bool) { (self.output, self.guardsFormulas) = (output, guardsFormulas) }

  func write(_ document: Document, location: LocatedResult?) throws {
    var text = ByteBuffer()
    try document.withPacked { packed in
      try rows.add(packed) { value, column, cell in
        if value.kind == .int32 || value.kind == .int64 { integerColumns.insert(column) }
        guard value.kind != .string else {
          // A database loads an empty cell as null, and a quoted one as empty text.
          if !guardsFormulas, value.contents.isEmpty { return cell.append(literal: "\"\"") }
          return cell.appendCSV(value.contents, guardingFormula: guardsFormulas, isText: true)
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
    let hasIntegers = rows.columns.indices.map(integerColumns.contains)
    try rows.forEachRow { cells throws(OutputError) in
      for (index, cell) in cells.enumerated() {
        if index > 0 { output.buffer.append(UInt8(ascii: ",")) }
        guard let cell else { continue }
        output.buffer.append(cell)
        if hasIntegers[index], cell.looksLikeThousands { output.buffer.append(UInt8(ascii: "0")) }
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
  /// Text that looks like a number, or like any other value, is quoted so that it reads back as text.
  fileprivate mutating func appendCSV(_ text: Bytes, guardingFormula: Bool, isText: Bool = false) {
    let isGuarded = guardingFormula && CellValue.needsApostrophe(text)
    let needsQuotes = CellValue.needsQuotes(text) || isText && !isGuarded && CellValue.isMistakable(text)
    if needsQuotes { append(UInt8(ascii: "\"")) }
    if isGuarded { append(UInt8(ascii: "'")) }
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
  /// Whether it is a number with three decimals, such as `12.125`.
  fileprivate var looksLikeThousands: Bool {
    (5...8).contains(count) && self[count - 4] == UInt8(ascii: ".")
      && WrittenNumber(self, mark: UInt8(ascii: ","))?.integer != nil
  }
}
