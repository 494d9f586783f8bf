import GeoQuery

/// Finds the kind of every cell in a block's rows.
struct TableSurveyor: ~Copyable {
  /// The columns of the coordinates, or -1.
  private let latitude: Int
  private let longitude: Int
  private let lineEnd: UInt8
  private let kindCount = TableSurvey.kindCount
  private var survey: TableSurvey
  private var lines: LineCounter
  private var unquoted = ByteBuffer()
  private var scratch = PackedWriter()

  init(_ layout: TableLayout, lineEnd: UInt8) {
    (latitude, longitude) = (layout.coordinates?.latitude ?? -1, layout.coordinates?.longitude ?? -1)
    self.lineEnd = lineEnd
    survey = TableSurvey(width: layout.names.count)
    lines = LineCounter(Bytes(start: nil, count: 0), lineEnd: lineEnd)
  }

  mutating func start(_ text: Bytes) {
    lines = LineCounter(text, lineEnd: lineEnd)
    survey = TableSurvey(width: survey.counts.count / kindCount)
  }

  /// `row` must fit the table.
  @inline(never)
  mutating func add(_ row: borrowing RowCells, in text: Bytes) {
    var column = countPlainCells(of: row, in: text, from: 0)
    while column < row.cells.count {
      if !row.cells[column].range.isEmpty { count(column: column, of: row, in: text) }
      column = countPlainCells(of: row, in: text, from: column &+ 1)
    }
  }

  /// Returns the first column whose cell is not plain, or is the first of its kind.
  @inline(__always)
  private mutating func countPlainCells(of row: borrowing RowCells, in text: Bytes, from first: Int) -> Int {
    guard let base = text.baseAddress, text.count &- row.range.upperBound > CellKind.plainReach else {
      return first
    }
    let (latitude, longitude, kindCount) = (latitude, longitude, kindCount)
    return row.cells.withUnsafeBufferPointer { cells in
      survey.counts.withUnsafeMutableBufferPointer { counts in
        var column = first
        while column < cells.count {
          let (start, end) = (cells[column].range.lowerBound, cells[column].range.upperBound)
          if start < end {
            let kind = CellKind(
              plain: base + start, length: end &- start, isDegrees: column == latitude || column == longitude)
            guard let kind, case let slot = column &* kindCount &+ kind.rawValue, counts[slot] > 0 else {
              break
            }
            counts[slot] &+= 1
          }
          column &+= 1
        }
        return column
      }
    }
  }

  @inline(never)
  private mutating func count(column: Int, of row: borrowing RowCells, in text: Bytes) {
    let cell = row.cells[column].text(in: text, scratch: &unquoted)
    let kind =
      column == latitude || column == longitude
      ? CellKind(cell, axis: column == latitude ? .latitude : .longitude) : CellKind(cell, scratch: &scratch)
    count(kind, of: cell, inColumn: column, at: row.range.lowerBound)
    if kind.rawValue < CellKind.code.rawValue, !cell[0].isDigit || !cell[cell.count - 1].isDigit,
      let amount = Amount(cell)
    {
      count(amount.currency, of: cell, inColumn: column, at: row.range.lowerBound)
    }
  }

  private mutating func count(_ kind: CellKind, of cell: Bytes, inColumn column: Int, at place: Int) {
    let slot = column * kindCount + kind.rawValue
    if survey.counts[slot] == 0 {
      let example = Bytes(rebasing: cell.prefix(400)).string.abbreviated
      survey.examples.append((slot, .init(text: example, line: lines.line(at: place))))
    }
    survey.counts[slot] += 1
  }

  mutating func finish(_ text: Bytes) -> TableSurvey {
    survey.lineCount = lines.line(at: text.count)
    return survey
  }
}

/// Surveys blocks and makes no documents. Bad rows are left for a scan to report.
private struct SurveyWorker: BlockWorker, ~Copyable {
  var row: RowCells
  var surveyor: TableSurveyor

  mutating func process(_ block: Block) -> Swift.Result<TableSurvey, QueryError> {
    if let problem = block.cut.problem, problem.isOfInput { return .failure(problem.error) }
    let (text, isValid) = (block.bytes, block.bytes.isUTF8)
    row.startBlock()
    surveyor.start(text)
    while row.advance(in: text) {
      if row.fits, isValid || text.part(row.range).isUTF8 { surveyor.add(row, in: text) }
    }
    return .success(surveyor.finish(text))
  }
}

extension TableSurvey {
  /// Adds the rows of `text`, or those of its first block alone.
  mutating func add(
    _ text: SourceText, layout: TableLayout, firstBlockOnly: Bool = false, budget: Budget? = nil
  ) throws(QueryError) {
    var text = text
    text.readsAhead = !firstBlockOnly
    try text.process(framer: layout.syntax) { [lineEnd = text.lineEnd] in
      SurveyWorker(row: RowCells(layout), surveyor: TableSurveyor(layout, lineEnd: lineEnd))
    } consume: { [name = text.name] block throws(QueryError) in
      try budget?.check()
      merge(try block.mapError { $0.at(name) }.get())
      return !firstBlockOnly
    }
  }
}
