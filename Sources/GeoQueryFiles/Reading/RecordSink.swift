import GeoQuery

/// Shows each document of a block to a task, and keeps those that it selects.
///
/// A record is decoded only as far as the task reads it, and again in full if it is selected.
struct RecordSink<Task: RecordTask>: ~Copyable {
  typealias Result = BlockResult<Task.Report>

  private var task: Task
  private var locator: Locator
  private let addsLocations: Bool
  private let lineEnd: UInt8
  private let isText: Bool
  private let skipsInvalidRecords: Bool
  var lines: LineCounter
  var notes = BlockNotes()
  private(set) var band: LatitudeBand?
  private var documentCount = 0
  private var failure: RecordProblem?
  private(set) var hasFailed = false
  /// The selected documents, and where each starts.
  private var selected = PackedWriter()
  private var offsets: [Int] = []
  private var rows: [Result.Row] = []
  /// Whether so many are selected that decoding each once, in full, is quicker.
  private var decodesInFull = false

  init(task: Task, file: DataFile) {
    self.task = task
    locator = Locator(file.derived)
    addsLocations = !file.derived.isEmpty
    lineEnd = file.text.lineEnd
    isText = if case .bson = file.layout { false } else { true }
    skipsInvalidRecords = file.options.skipsInvalidRecords
    lines = LineCounter(Bytes(start: nil, count: 0), lineEnd: file.text.lineEnd)
  }

  mutating func start(_ block: Block) {
    lines = LineCounter(block.bytes, lineEnd: lineEnd)
    band = task.band
    notes = BlockNotes(foreignCRS: block.cut.foreignCRS)
    (documentCount, failure, hasFailed) = (0, nil, false)
  }

  /// Takes the document that `decode` appends for `record`, which is at `place` in the block.
  ///
  /// It returns false if the record is bad or the task fails.
  @discardableResult @inline(__always)
  mutating func take(
    _ record: Bytes, at place: Int, decode: (_ isWhole: Bool, inout PackedWriter) throws(QueryError) -> Void
  ) -> Bool {
    let mark = selected.offset
    var isRecordAtFault = true
    do {
      let isWhole = decodesInFull || task.wantsWholeDocument
      try decode(isWhole, &selected)
      if addsLocations { addLocations(toDocumentAt: mark, notingFaultsAt: place) }
      isRecordAtFault = false
      let document = selected.value(at: mark)
      if band?.excludes(document) != true, let measure = try task.select(document) {
        if !isWhole {
          selected.rewind(to: mark)
          try decode(true, &selected)
          if addsLocations { addLocations(toDocumentAt: mark, notingFaultsAt: nil) }
        }
        keep(documentAt: mark, place: place, measure: measure)
      } else {
        selected.rewind(to: mark)
      }
      documentCount &+= 1
      return true
    } catch {
      selected.rewind(to: mark)
      if isRecordAtFault {
        refuse(record, at: place, for: error)
      } else {
        fail(RecordProblem(error: error, line: lines.line(at: place), canBeSkipped: false))
      }
      return false
    }
  }

  /// Counts a good record that ``band`` excludes, and that was not decoded.
  @inline(__always)
  mutating func passOver() { documentCount &+= 1 }

  @inline(never)
  private mutating func keep(documentAt mark: Int, place: Int, measure: Double) {
    offsets.append(mark)
    rows.append(
      .init(position: documentCount, line: task.wantsLines ? lines.line(at: place) : 0, measure: measure))
  }

  @inline(never)
  private mutating func addLocations(toDocumentAt mark: Int, notingFaultsAt place: Int?) {
    let outcome = locator.addLocations(toDocumentAt: mark, in: &selected)
    guard let place else { return }
    notes.hasLocations = notes.hasLocations || outcome.hasLocation
    notes.foreignCRS = notes.foreignCRS ?? outcome.foreignCRS
    if let fault = outcome.fault { notes.badLocations.add(line: lines.line(at: place), fault) }
  }

  /// Reports a bad record. The error's span counts from the record's start.
  @inline(never)
  mutating func refuse(_ record: Bytes, at place: Int, for error: QueryError) {
    let before = record.part(0..<min(error.span?.lowerBound ?? 0, record.count))
    var error = error.showing(record)
    if isText, error.code != .limit, !record.isUTF8 {
      error.hint = "save the file as UTF-8, or name its encoding, such as windows-1252"
      error.remedies = [.encoding(nil)]
    }
    note(error, line: lines.line(at: place) + before.occurrences(of: lineEnd), canBeSkipped: true)
  }

  private mutating func note(_ error: QueryError, line: Int, canBeSkipped: Bool) {
    let error = error.recoded(as: .invalidData)
    guard canBeSkipped, skipsInvalidRecords else {
      return fail(RecordProblem(error: error, line: line, canBeSkipped: canBeSkipped))
    }
    notes.skipped.add(line: line, error.message)
  }

  private mutating func fail(_ problem: RecordProblem) { (failure, hasFailed) = (problem, true) }

  mutating func finish(_ block: Block) -> Result {
    let lineCount = notes.survey?.lineCount ?? lines.line(at: block.bytes.count)
    if let problem = block.cut.problem, !hasFailed {
      note(problem.error, line: lineCount + problem.linesAhead, canBeSkipped: problem.canBeSkipped)
    }
    decodesInFull = rows.count * 3 > documentCount
    let byteCount = selected.offset
    return Result(
      documents: takeDocuments(), rows: exchange(&rows, with: []), byteCount: byteCount,
      documentCount: documentCount, lineCount: lineCount + block.cut.unreadLineEnds,
      sourceEnd: block.sourceEnd,
      notes: notes, failure: failure, report: task.finishBlock())
  }

  /// Copies the selected documents into an allocation of just their size.
  private mutating func takeDocuments() -> [Document] {
    guard !offsets.isEmpty else { return [] }
    var exact = PackedWriter(capacity: selected.offset)
    for offset in offsets { exact.append(packed: selected.value(at: offset)) }
    let documents = exact.finish(documentsAt: offsets)
    selected.rewind(to: 0)
    offsets.removeAll(keepingCapacity: true)
    return documents
  }
}
