import GeoQuery

/// Finds the kind of every cell in a block's rows.
struct TableSurveyor: ~Copyable {
  private let coordinates: CoordinateColumns?
  private let lineEnd: UInt8
  private let kindCount = TableSurvey.kindCount
  private var survey: TableSurvey
  private var lines: LineCounter
  private var lastLabel: Range<Int>?
  private var unquoted = ByteBuffer()
  private var scratch = PackedWriter()

  init(_ layout: TableLayout, lineEnd: UInt8) {
    (coordinates, self.lineEnd) = (layout.coordinates, lineEnd)
    survey = TableSurvey(width: layout.names.count)
    lines = LineCounter(Bytes(start: nil, count: 0), lineEnd: lineEnd)
  }

  mutating func start(_ text: Bytes) {
    (lines, lastLabel) = (LineCounter(text, lineEnd: lineEnd), nil)
    survey = TableSurvey(width: survey.counts.count / kindCount)
  }

  /// `row` must fit the table.
  @inline(never)
  mutating func add(_ row: borrowing RowCells, in text: Bytes) {
    let (latitude, longitude) = (coordinates?.latitude ?? -1, coordinates?.longitude ?? -1)
    var halves = 0
    for column in row.cells.indices {
      let cell = row.cells[column]
      guard !cell.range.isEmpty else { continue }
      let kind: CellKind
      if column == latitude || column == longitude {
        let axis = column == latitude ? Axis.latitude : .longitude
        kind = CellKind(plain: cell.range, in: text, axis: axis) ?? self.kind(of: cell, in: text, axis: axis)
        halves &+= 1
      } else {
        kind = CellKind(plain: cell.range, in: text) ?? self.kind(of: cell, in: text, axis: nil)
      }
      count(kind, for: cell, in: text, column: column, rowStart: row.range.lowerBound)
    }
    if halves == 1 {
      let empty = row.cells[latitude].range.isEmpty ? latitude : longitude
      count(.halfPoint, for: row.cells[empty], in: text, column: empty, rowStart: row.range.lowerBound)
    }
    lastLabel = row.cells.first?.range
  }

  @inline(never)
  private mutating func kind(of cell: RowSyntax.Cell, in text: Bytes, axis: Axis?) -> CellKind {
    let text = cell.text(in: text, scratch: &unquoted)
    return if let axis { CellKind(text, axis: axis) } else { CellKind(text, scratch: &scratch) }
  }

  @inline(__always)
  private mutating func count(
    _ kind: CellKind, for cell: RowSyntax.Cell, in text: Bytes, column: Int, rowStart: Int
  ) {
    let slot = column &* kindCount &+ kind.rawValue
    if _slowPath(survey.counts[slot] == 0) { keepExample(cell, in: text, slot: slot, rowStart: rowStart) }
    survey.counts[slot] &+= 1
  }

  @inline(never)
  private mutating func keepExample(_ cell: RowSyntax.Cell, in text: Bytes, slot: Int, rowStart: Int) {
    let start = Bytes(rebasing: cell.text(in: text, scratch: &unquoted).prefix(400))
    survey.examples.append((slot, .init(text: start.string.abbreviated, line: lines.line(at: rowStart))))
  }

  mutating func finish(_ text: Bytes, hasBadText: Bool) -> TableSurvey {
    if let label = lastLabel {
      let isTotal = ["total", "totals", "grand total", "sum"].contains(text.part(label).string.lowercased())
      survey.totalsLine = .some(isTotal ? lines.line(at: label.lowerBound) : nil)
    }
    (survey.lineCount, survey.hasBadText) = (lines.line(at: text.count), hasBadText)
    return survey
  }
}

/// Surveys blocks and makes no documents. Bad rows are left for a scan to report.
private struct SurveyWorker: BlockWorker, ~Copyable {
  var row: RowCells
  var surveyor: TableSurveyor

  mutating func process(_ block: Block) -> Swift.Result<TableSurvey, QueryError> {
    if let problem = block.cut.problem, problem.isOfInput { return .failure(problem.error) }
    let text = block.bytes
    row.startBlock()
    surveyor.start(text)
    while row.advance(in: text) {
      if row.fits { surveyor.add(row, in: text) }
    }
    return .success(surveyor.finish(text, hasBadText: !text.isUTF8))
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
