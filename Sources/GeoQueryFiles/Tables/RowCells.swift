import GeoQuery

/// The cells of the row that was last split, in a table of known width.
struct RowCells: ~Copyable {
  private let syntax: RowSyntax
  /// One for each column. They are those of the row only if it ``fits``.
  private(set) var cells: [RowSyntax.Cell]
  private var row = RowSyntax.Row.needsMore
  private var count = 0
  /// No cell from this one on holds text.
  private var filledCount = 0
  /// The row, with its line end.
  private(set) var range = 0..<0
  private let header: [[UInt8]]
  /// The length of the header's second cell, by which nearly every row is told from a repeated header.
  private let secondLength: Int
  private let coordinates: CoordinateColumns?
  /// The columns that were given as text, in which "Total" is a name.
  private let textColumns: Set<Int>
  /// Whether the first rows, but for the last of them, all have a first cell.
  private let namesEveryRow: Bool
  private var holdsTotals = false

  init(_ layout: TableLayout) {
    syntax = layout.syntax
    cells = Array(repeating: RowSyntax.Cell(range: 0..<0), count: layout.names.count)
    header = layout.header.cells.map { Array($0.utf8) }
    let named = layout.header.firstRows.dropLast().map { $0.first { _ in true }?.value != "" }
    namesEveryRow = named.count > 1 && !named.contains(false)
    secondLength = header.count > 1 ? header[1].count : -1
    (coordinates, textColumns) = (
      layout.coordinates, layout.textColumns.union(layout.header.quotedTextColumns)
    )
  }

  /// Splits the next row of `text` that is neither blank nor the header again, and returns false if there is none.
  @inline(never)
  mutating func advance(in text: Bytes) -> Bool {
    repeat {
      guard split(text) else { return false }
    } while secondLength >= 0 && cells[1].range.count == secondLength && repeatsHeader(in: text)
    holdsTotals = secondLength >= 0 && mayHoldTotals(in: text) && isTotals(in: text)
    return true
  }

  /// Where files were joined, a byte-order mark may stand before the first name.
  @inline(never)
  private func repeatsHeader(in text: Bytes) -> Bool {
    func isSame(_ a: UInt8, _ b: UInt8) -> Bool { a == b || a.isASCIILetter && a ^ b == 0x20 }
    return count >= cells.count
      && (1..<cells.count).allSatisfy { text.part(cells[$0].range).elementsEqual(header[$0], by: isSame) }
      && text.part(cells[0].range).filter { $0 != UInt8(ascii: "\"") }.reversed()
        .starts(with: header[0].reversed(), by: isSame)
  }

  /// A filling station called Total has a place on Earth, or more text.
  @inline(__always)
  private func mayHoldTotals(in text: Bytes) -> Bool {
    if let coordinates {
      let latitude = cells[coordinates.latitude].range
      return latitude.isEmpty || cells[coordinates.longitude].range.isEmpty
        || cells[0].range.count == 5 && text[cells[0].range.lowerBound] == UInt8(ascii: "T")
          && abs(WrittenDegrees(text.part(latitude), axis: .latitude)?.value ?? 0) > 90
    }
    let label = cells[0].range
    return label.isEmpty || !text[label.lowerBound].isDigit && TotalsLabel.mayBeIn(text.part(label))
  }

  /// A label such as "Total", or a last row that alone lacks a name, and then only numbers.
  @inline(never)
  private func isTotals(in text: Bytes) -> Bool {
    guard count >= cells.count, var label = cells.firstIndex(where: { !$0.range.isEmpty }) else {
      return false
    }
    let isLast = text[range.upperBound...].allSatisfy { $0 <= 0x20 || $0 == syntax.delimiter }
    switch TotalsLabel(text.part(cells[label].range)) {
    case .sure: break
    case .likely:
      guard isLast || coordinates == nil && cells.contains(where: \.range.isEmpty) else { return false }
    case nil:
      guard isLast, label > 0, namesEveryRow else { return false }
      label = 0
    }
    guard !textColumns.contains(label) else { return false }
    let others = cells[(label + 1)...].map { text.part($0.range) }.filter { !$0.isEmpty && !$0.isPlaceholder }
    return !others.isEmpty
      && others.allSatisfy {
        $0.contains(where: \.isDigit) && !$0.contains(where: \.isASCIILetter) && !$0.spellsLocation
          && $0[0] != UInt8(ascii: "[")
      }
  }

  @inline(__always)
  private mutating func split(_ text: Bytes) -> Bool {
    let start = range.upperBound
    var count = 0
    let end = cells.withUnsafeMutableBufferPointer { [syntax] cells in
      syntax.splitPlain(text, from: start) { cell in
        if count < cells.count { cells[count] = cell }
        count &+= 1
      }
    }
    // A row that is longer than its delimiters and its line end is not blank.
    guard let end, count == cells.count, end &- start > count &+ 1 else { return advanceByCell(in: text) }
    (row, self.count, filledCount, range) = (.whole(end: end), count, count, start..<end)
    return true
  }

  @inline(never)
  private mutating func advanceByCell(in text: Bytes) -> Bool {
    var start = range.upperBound
    while start < text.count {
      var (count, filledCount) = (0, 0)
      row = cells.withUnsafeMutableBufferPointer { [syntax] cells in
        syntax.split(text, from: start) { cell in
          if count < cells.count { cells[count] = cell }
          count &+= 1
          if !cell.range.isEmpty { filledCount = count }
        }
      }
      (self.count, self.filledCount, range) = (count, filledCount, start..<(row.end ?? text.count))
      // In a table of one column, `""` is how writers tell an empty cell from an empty line.
      if filledCount > 0 || count > RowSyntax.mostCells
        || cells.count == 1 && text[start] == UInt8(ascii: "\"")
      {
        return true
      }
      start = text.skippingLineEnds(from: range.upperBound)
    }
    return false
  }

  mutating func startBlock() { range = 0..<0 }

  /// Whether the row is well quoted, has a cell for each column and no text beyond them, and is a record.
  @inline(__always)
  var fits: Bool {
    guard case .whole = row, !holdsTotals else { return false }
    return count >= cells.count && filledCount <= cells.count && count <= RowSyntax.mostCells
  }

  /// Why the row does not fit. The span counts from the row's start.
  var fault: QueryError {
    if case .badQuote(let place, _) = row { return RowSyntax.badQuote(at: place - range.lowerBound) }
    guard !holdsTotals else {
      return QueryError(
        .invalidData, "the row seems to hold totals",
        hint: "skip it, or if that is a name, read its column as text",
        span: 0..<1
      ).remedied(by: .skipInvalid, .textColumn)
    }
    guard count <= RowSyntax.mostCells else { return RowSyntax.tooWide }
    return QueryError(
      .invalidData,
      "the row has \(count.counted("cell")), but the table has \(cells.count.counted("column"))",
      hint: count > cells.count ? "put quotes around a cell that holds the delimiter" : nil, span: 0..<1)
  }
}
