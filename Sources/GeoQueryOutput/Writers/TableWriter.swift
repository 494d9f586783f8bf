import GeoQuery
import GeoQueryFiles

/// Aligned columns for a terminal. Numbers stand to the right, long cells are cut, and control characters spelt out.
final class TableWriter: ResultWriter {
  private struct Column {
    var width = 0
    var isNumeric = true
  }

  private static var widestCell: Int { 60 }

  private let output: Output
  private var rows = RowSpool()
  private var columns: [Column] = []

  init(output: Output) { self.output = output }

  func write(_ document: Document, location: LocatedResult?) throws {
    var columns = columns
    self.columns = []
    defer { self.columns = columns }
    try document.withPacked { packed in
      try rows.add(packed) { value, column, cell in
        if column == columns.count { columns.append(Column()) }
        if value.kind == .null { cell.append(literal: "null") } else { cell.appendCellText(value) }
        if !cell.bytes.isPrintableASCII || cell.count > Self.widestCell {
          let shown = Self.shown(cell.bytes)
          cell.truncate(to: 0)
          cell.append(shown)
        }
        columns[column].width = max(columns[column].width, cell.bytes.displayWidth)
        if value.number == nil, value.kind != .null { columns[column].isNumeric = false }
      }
    }
  }

  func finish() throws {
    guard !columns.isEmpty else { return }
    let names = rows.columns.map { $0.withUnsafeBufferPointer(Self.shown) }
    for (index, name) in names.enumerated() {
      columns[index].width = max(columns[index].width, name.displayWidth)
    }
    for line in [names, columns.map { String(repeating: "-", count: $0.width) }] {
      var padding = 0
      for (column, text) in zip(columns, line) {
        text.withBytes { append($0, in: column, padding: &padding) }
      }
      output.buffer.append(UInt8(ascii: "\n"))
    }
    try rows.forEachRow { cells throws(OutputError) in
      var padding = 0
      for (column, cell) in zip(columns, cells) {
        append(cell ?? Bytes(start: nil, count: 0), in: column, padding: &padding)
      }
      output.buffer.append(UInt8(ascii: "\n"))
      try output.flushIfFull()
    }
  }

  /// `padding` holds back spaces until text follows them, so that no line ends in any.
  private func append(_ text: Bytes, in column: Column, padding: inout Int) {
    let room = column.width - text.displayWidth
    if column.isNumeric { padding += room }
    if !text.isEmpty {
      for _ in 0..<padding { output.buffer.append(UInt8(ascii: " ")) }
      output.buffer.append(text)
      padding = 0
    }
    padding += (column.isNumeric ? 0 : room) + 2
  }

  private static func shown(_ text: Bytes) -> String {
    let isCut = text.count > widestCell * 40
    return
      (text.part(0..<min(text.count, widestCell * 40)).string.escapingControlCharacters + (isCut ? "…" : ""))
      .truncated(toWidth: widestCell)
  }
}
