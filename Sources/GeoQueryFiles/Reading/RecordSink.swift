import GeoQuery

/// Shows each document of a block to a task, and keeps those that it selects.
///
/// A record is decoded only as far as the task reads it, and again in full if it is selected.
struct RecordSink<Task: RecordTask>: ~Copyable {
  typealias Result = BlockResult<Task.Report>

  private var task: Task
  private var locator: Locator
  private let addsLocations: Bool
  private var auditor: LocationAuditor?
  private let isAuditLenient: Bool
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
    auditor = file.audit.map { LocationAuditor($0.rules) }
    isAuditLenient = file.audit?.isLenient == true || file.options.skipsInvalidRecords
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
      var isWhole = decodesInFull || task.wantsWholeDocument
      try decode(isWhole, &selected)
      if addsLocations { addLocations(toDocumentAt: mark) }
      if auditor?.accepts(selected.value(at: mark)) == false {
        if !exchange(&isWhole, with: true) {
          selected.rewind(to: mark)
          try decode(true, &selected)
          if addsLocations { addLocations(toDocumentAt: mark) }
        }
        guard audit(documentAt: mark, place: place) else { return false }
      }
      isRecordAtFault = false
      let document = selected.value(at: mark)
      if band?.excludes(document) != true, let measure = try task.select(document) {
        if !isWhole {
          selected.rewind(to: mark)
          try decode(true, &selected)
          if addsLocations { addLocations(toDocumentAt: mark) }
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
  private mutating func addLocations(toDocumentAt mark: Int) {
    locator.addLocations(toDocumentAt: mark, in: &selected)
  }

  /// Looks at a whole document that has no usable location, and returns false if that ends the reading.
  @inline(never)
  private mutating func audit(documentAt mark: Int, place: Int) -> Bool {
    switch auditor?.fault(in: selected.value(at: mark)) {
    case nil: break
    case .halfGiven: notes.halfLocations.add(line: lines.line(at: place), "it has no location")
    case .missed(let error) where isAuditLenient:
      notes.missedLocations.add(line: lines.line(at: place), error.message)
    case .missed(let error):
      selected.rewind(to: mark)
      var error = error.remedied(by: .skipInvalid)
      error.addHint("go on without it")
      fail(RecordProblem(error: error, line: lines.line(at: place), canBeSkipped: true))
    }
    return !hasFailed
  }

  /// Takes an object of Parse's REST form as Parse Server stores it.
  mutating func take(
    parseObject object: PackedValue, of record: Bytes, at place: Int, pointers: [String: String] = [:]
  ) {
    if task.wantsParseTypes { notes.parseTypes.note(restObject: object) }
    var rest = Document(copying: object)
    for (name, className) in pointers {
      guard let id = rest[name]?.stringValue else { continue }
      rest[name] = ParsePointer(className: className, objectId: id).parseValue
    }
    take(record, at: place) { _, writer throws(QueryError) in
      writer.append(.document(try ParseStorage.document(fromREST: rest)))
    }
  }

  /// Reports a bad record. The error's span counts from the record's start.
  @inline(never)
  mutating func refuse(_ record: Bytes, at place: Int, for error: QueryError) {
    let before = record.part(0..<min(error.span?.lowerBound ?? 0, record.count))
    let isMisencoded = isText && error.code != .limit && !record.isUTF8
    let error = isMisencoded ? .encoding("the text is not valid UTF-8") : error.showing(record)
    note(error, line: lines.line(at: place) + before.occurrences(of: lineEnd), canBeSkipped: true)
  }

  private mutating func note(_ error: QueryError, line: Int, canBeSkipped: Bool) {
    var error = error.recoded(as: .invalidData)
    // A parser's message may quote the record.
    if error.remedies.isEmpty { error.discreetMessage = "the record is malformed" }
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
