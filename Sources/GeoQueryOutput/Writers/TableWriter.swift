import GeoQuery
import GeoQueryFiles

/// Aligned columns for a terminal. Numbers stand to the right, long cells are cut, and control characters spelt out.
final class TableWriter: ResultWriter {
  private struct Column {
    var width = 0
    var isNumeric = true
    var isShown = true
  }

  private static var widestCell: Int { 60 }
  private static var narrowestCut: Int { 16 }

  private let output: Output
  private let width: Int?
  private let keptField: String?
  private var rows = RowSpool()
  private var columns: [Column] = []

  /// No line is wider than `width`. The column of `keptField` is the last to be left out.
  init(output: Output, width: Int?, keeping keptField: String?) {
    (self.output, self.width, self.keptField) = (output, width, keptField)
  }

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
    if let width { fit(width, keeping: keptField.flatMap(names.firstIndex(of:))) }
    for line in [names, columns.map { String(repeating: "-", count: $0.width) }] {
      var padding = 0
      for (column, text) in zip(columns, line) where column.isShown {
        text.withBytes { append($0, in: column, padding: &padding) }
      }
      output.buffer.append(UInt8(ascii: "\n"))
    }
    try rows.forEachRow { cells throws(OutputError) in
      var padding = 0
      for (column, cell) in zip(columns, cells) where column.isShown {
        append(cell ?? Bytes(start: nil, count: 0), in: column, padding: &padding)
      }
      output.buffer.append(UInt8(ascii: "\n"))
      try output.flushIfFull()
    }
    let hidden = zip(columns, names).filter { !$0.0.isShown }.map(\.1)
    guard let width, !hidden.isEmpty else { return }
    let note = "not shown: \(hidden.joined(separator: ", ")) (choose with --fields)"
    try output.write(note.truncated(toWidth: width) + "\n")
  }

  /// Narrows the widest columns of text, and leaves out the last columns if that is not enough. Numbers stay whole.
  private func fit(_ width: Int, keeping kept: Int?) {
    var shown = [kept].compactMap(\.self) + columns.indices.prefix(width).filter { $0 != kept }
    func fits(cutAt cut: Int) -> Bool {
      shown.map { columns[$0] }.reduce(-2) { $0 + 2 + ($1.isNumeric ? $1.width : min($1.width, cut)) }
        <= width
    }
    while shown.count > 1, !fits(cutAt: Self.narrowestCut) { shown.removeLast() }
    for index in columns.indices { columns[index].isShown = shown.contains(index) }
    let cut = (1...Self.widestCell).last(where: fits) ?? 1
    for index in columns.indices where !columns[index].isNumeric {
      columns[index].width = min(columns[index].width, cut)
    }
  }

  /// `padding` holds back spaces until text follows them, so that no line ends in any.
  private func append(_ text: Bytes, in column: Column, padding: inout Int) {
    let room = column.width - text.displayWidth
    guard room >= 0 else {
      return text.string.truncated(toWidth: column.width).withBytes {
        append($0, in: column, padding: &padding)
      }
    }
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
