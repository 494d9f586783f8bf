import GeoQuery

/// A file of documents: JSON Lines, a JSON array, a Parse export, GeoJSON, CSV, TSV, a GeoNames dump or BSON.
///
/// The form is found from the content, inside any gzip. A query streams over the file on every core, in little memory:
///
///     let places = try DataFile(path: "places.csv").find(query)
///
/// For many queries, ``load(onWarning:)`` it once.
///
/// A file that changes between queries is read afresh. One that is replaced or cut short during a query fails it with
/// `invalid-data`.
public struct DataFile: Sendable {
  var text: SourceText
  var layout: FileLayout
  var options: ReadOptions
  /// The locations that this reading adds to each document.
  var derived: [DerivedLocation] = []
  /// What each record must bear out, and whether one that does not is only warned of.
  var audit: (rules: LocationAudit, isLenient: Bool)?
  var findings = Findings()
  /// How the file at a path stood before it was opened.
  var opening: (path: String, stamp: FileStamp, options: ReadOptions)?

  /// Opens the file and works out its form.
  ///
  /// - Parameters:
  ///   - path: The file, or `-` for standard input. JSON from a pipe can be read only once.
  ///   - options: What to do where the content is ambiguous.
  /// - Throws: `invalid-data` if the file cannot be read or is ambiguous; the hint names the remedy. What only the
  ///   later rows of a large table show is thrown by the first query.
  public init(path: String, options: ReadOptions = ReadOptions()) throws(QueryError) {
    let stamp = path == "-" ? nil : FileStamp(path: path)
    try self.init(SourceText(path: path), options: options)
    opening = stamp.map { (path, $0, options) }
  }

  /// Reads bytes that are already in memory. Messages call them `name`.
  public init(bytes: some Sequence<UInt8>, name: String = "data", options: ReadOptions = ReadOptions())
    throws(QueryError)
  {
    try self.init(SourceText(name: name, source: .memory(Array(bytes))), options: options)
  }

  init(_ text: SourceText, options: ReadOptions) throws(QueryError) {
    try options.check()
    var detector = Detector(text: text, options: options)
    layout = try detector.detect()
    (self.text, self.options) = (detector.text, options)
    if let table = layout.table {
      derived = table.qualifiedPoint.map { [$0] } ?? []
    } else if options.latitudeColumn ?? options.longitudeColumn != nil {
      self = try withGivenCoordinates()
    }
  }

  /// The file as it is now.
  func current() throws(QueryError) -> DataFile {
    guard let opening, case let stamp = FileStamp(path: opening.path), stamp != opening.stamp else {
      return self
    }
    if let next = findings.successor.value, next.opening?.stamp == stamp { return next }
    let next = try DataFile(path: opening.path, options: opening.options)
    findings.successor.value = next
    return next
  }

  /// Reads every document, in the file's order.
  ///
  /// - Parameter onWarning: Told of stray text in a table's columns, and of records that were skipped.
  /// - Throws: `invalid-data` or `limit`, with the file and line of the first bad record.
  public func documents(onWarning: (QueryWarning) -> Void = { _ in }) throws(QueryError) -> [Document] {
    var documents: [Document] = []
    try load(into: &documents, by: LoadTask()) { _ in }.forEach(onWarning)
    return documents
  }

  /// Appends the documents, packed into shared blocks, and returns the warnings.
  ///
  /// `task` selects every document, and `consume` gets each block's report.
  func load<Task: RecordTask>(
    into documents: inout [Document], progress: ((ReadProgress) -> Void)? = nil,
    by task: Task, consume: (BlockResult<Task.Report>) -> Void
  ) throws(QueryError) -> [QueryWarning] {
    var file = try current()
    file.text.blockSize *= 4
    let size = file.text.source.size
    let before = documents.count
    var slabs = DocumentSlabs()
    let warnings = try file.scan(task, progress: progress) { block in
      if documents.count == before, let size, block.sourceEnd > 0 {
        let expected = Double(block.documents.count) * Double(size) / Double(block.sourceEnd)
        if before == 0 { documents.reserveCapacity(onLargePages: Int(expected * 1.05)) }
      }
      if size ?? 0 > 32 << 20 {
        for document in block.documents { documents.append(slabs.copy(of: document)) }
      } else {
        documents += block.documents
      }
      consume(block)
      return true
    }
    let doubts = file.latest.layout.table?.assumptions.sorted { $0.key < $1.key }.compactMap(\.value.doubt)
    return (doubts ?? []).map(\.warning) + warnings
  }
}
