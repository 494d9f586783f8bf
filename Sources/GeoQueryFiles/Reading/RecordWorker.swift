import GeoQuery

/// Decodes the records of a block, shows each to a task, and keeps those that it selects.
///
/// A record is decoded only as far as the task reads it, and again in full if it is selected.
struct RecordWorker<Task: RecordTask>: BlockWorker, ~Copyable {
  typealias Result = BlockResult<Task.Report>

  private var task: Task
  private var decoder: RecordDecoder
  private let layout: FileLayout
  private let lineEnd: UInt8
  private let skipsInvalidRecords: Bool
  private var tally = BlockResult(report: ())
  private var lines: LineCounter
  /// The selected documents, and where each starts.
  private var selected = PackedWriter()
  private var offsets: [Int] = []
  private var rows: [Result.Row] = []
  /// Whether so many are selected that decoding each once, in full, is quicker.
  private var decodesInFull = false

  init(task: Task, layout: FileLayout, lineEnd: UInt8, skipsInvalidRecords: Bool) {
    (self.task, self.layout, self.lineEnd, self.skipsInvalidRecords) = (
      task, layout, lineEnd, skipsInvalidRecords
    )
    decoder = RecordDecoder(layout, keys: task.keys)
    lines = LineCounter(Bytes(start: nil, count: 0), lineEnd: lineEnd)
  }

  mutating func process(_ block: Block) -> Result {
    let text = block.bytes
    (tally, lines) = (BlockResult(report: ()), LineCounter(text, lineEnd: lineEnd))
    switch layout {
    case .json(let json):
      if json.isOneRecordALine { readLines(text) } else { read(block.cut.records, in: text) }
    case .table(let table): readRows(text, syntax: table.syntax)
    }
    if let problem = block.cut.problem, tally.failure == nil {
      note(
        problem.error, line: lines.line(at: text.count) + problem.linesAhead,
        canBeSkipped: problem.canBeSkipped)
    }
    decodesInFull = rows.count * 3 > tally.documentCount
    var result = Result(documents: takeDocuments(), rows: rows, report: task.finishBlock())
    rows = []
    (result.documentCount, result.skippedCount) = (tally.documentCount, tally.skippedCount)
    (result.firstSkipped, result.failure) = (tally.firstSkipped, tally.failure)
    result.lineCount = lines.line(at: text.count) + block.cut.unreadLineEnds
    result.sourceEnd = block.sourceEnd
    return result
  }

  private mutating func readLines(_ text: Bytes) {
    var start = 0
    while start < text.count {
      let end = text.offset(of: lineEnd, from: start) ?? text.count
      let line = text.part(start..<end)
      var offset = line.skippingJSONSpace(from: 0)
      while offset < line.count {
        guard let length = take(line.part(offset..<line.count), at: start) else {
          if tally.failure != nil { return }
          break
        }
        offset &+= length
      }
      if end < text.count { lines.pass(lineEndAt: end) }
      start = end &+ 1
    }
  }

  private mutating func read(_ records: [Range<Int>], in text: Bytes) {
    for record in records where tally.failure == nil { _ = take(text.part(record), at: record.lowerBound) }
  }

  private mutating func readRows(_ text: Bytes, syntax: RowSyntax) {
    var start = 0
    while start < text.count, tally.failure == nil {
      let rest = text.part(start..<text.count)
      let (length, isBlank) = decoder.splitRow(rest, syntax: syntax)
      if !isBlank { _ = take(rest.part(0..<length), at: start) }
      start += length
    }
  }

  /// Takes the record at the start of `text`, and returns its length, or `nil` if it is bad.
  @inline(__always)
  private mutating func take(_ text: Bytes, at place: Int) -> Int? {
    let mark = selected.offset
    var isRecordAtFault = true
    do {
      let isWhole = decodesInFull || task.wantsWholeDocument
      let length = try decoder.decode(text, isWhole: isWhole, into: &selected)
      isRecordAtFault = false
      if let measure = try task.select(selected.value(at: mark)) {
        if !isWhole { try decodeAgain(text, at: mark) }
        offsets.append(mark)
        rows.append(
          .init(
            position: tally.documentCount, line: task.wantsLines ? lines.line(at: place) : 0, measure: measure
          ))
      } else {
        selected.rewind(to: mark)
      }
      tally.documentCount &+= 1
      return length
    } catch {
      selected.rewind(to: mark)
      refuse(text, at: place, for: error, isRecordAtFault: isRecordAtFault)
      return nil
    }
  }

  @inline(never)
  private mutating func decodeAgain(_ text: Bytes, at mark: Int) throws(QueryError) {
    selected.rewind(to: mark)
    _ = try decoder.decode(text, isWhole: true, into: &selected)
  }

  @inline(never)
  private mutating func refuse(_ text: Bytes, at place: Int, for error: QueryError, isRecordAtFault: Bool) {
    guard isRecordAtFault else {
      tally.failure = .init(error: error, line: lines.line(at: place), canBeSkipped: false)
      return
    }
    let before = text.part(0..<min(error.span?.lowerBound ?? 0, text.count))
    note(
      error.showing(text), line: lines.line(at: place) + before.occurrences(of: lineEnd), canBeSkipped: true)
  }

  private mutating func note(_ error: QueryError, line: Int, canBeSkipped: Bool) {
    let problem = RecordProblem(
      error: error.recoded(as: .invalidData), line: line, canBeSkipped: canBeSkipped)
    guard canBeSkipped, skipsInvalidRecords else {
      tally.failure = problem
      return
    }
    tally.skippedCount += 1
    tally.firstSkipped = tally.firstSkipped ?? problem
  }

  /// Copies the selected documents into an allocation of just their size.
  private mutating func takeDocuments() -> [Document] {
    guard !offsets.isEmpty else { return [] }
    var exact = PackedWriter(capacity: selected.offset)
    for offset in offsets { exact.append(packed: selected.value(at: offset)) }
    let documents = exact.finish(documentsAt: offsets, origin: layout.origin)
    selected.rewind(to: 0)
    offsets.removeAll(keepingCapacity: true)
    return documents
  }
}
