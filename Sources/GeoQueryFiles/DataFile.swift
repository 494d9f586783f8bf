import GeoQuery

/// A file of documents: JSON Lines, a JSON array, a Parse export, GeoJSON, CSV, TSV or a GeoNames dump.
///
/// The form is found from the content. A query streams over the file on every core, in little memory:
///
///     let places = try DataFile(path: "places.csv").find(query)
///
/// For many queries, load it once with `LocalCollection(file.documents())`.
public struct DataFile: Sendable {
  var text: SourceText
  let layout: FileLayout
  var skipsInvalidRecords: Bool

  /// Opens the file and works out its form. A table is read through once here, to type its columns.
  ///
  /// - Parameters:
  ///   - path: The file, or `-` for standard input. JSON from a pipe can be read only once.
  ///   - options: What to do where the content is ambiguous.
  /// - Throws: `invalid-data` if the file cannot be read or is ambiguous; the hint names the remedy.
  public init(path: String, options: ReadOptions = ReadOptions()) throws(QueryError) {
    try self.init(SourceText(path: path), options: options)
  }

  /// Reads bytes that are already in memory. Messages call them `name`.
  public init(bytes: some Sequence<UInt8>, name: String = "data", options: ReadOptions = ReadOptions())
    throws(QueryError)
  {
    try self.init(SourceText(name: name, source: .memory(Array(bytes))), options: options)
  }

  init(_ text: SourceText, options: ReadOptions) throws(QueryError) {
    try options.check()
    var text = text
    layout = try FileLayout(detectingIn: &text, options: options)
    self.text = text
    skipsInvalidRecords = options.skipsInvalidRecords
  }

  /// Reads every document, in the file's order.
  ///
  /// - Parameter onWarning: Told of stray text in a table's columns, and of records that were skipped.
  /// - Throws: `invalid-data` or `limit`, with the file and line of the first bad record.
  public func documents(onWarning: (QueryWarning) -> Void = { _ in }) throws(QueryError) -> [Document] {
    var documents: [Document] = []
    try load(into: &documents, progress: nil).forEach(onWarning)
    return documents
  }

  /// Appends the documents, packed into shared blocks of about a megabyte, and returns the warnings.
  func load(into documents: inout [Document], progress: ((ReadProgress) -> Void)?) throws(QueryError)
    -> [QueryWarning]
  {
    var file = self
    file.text.blockSize *= 4
    let before = documents.count
    return try file.scan(LoadTask(), progress: progress) { block in
      if documents.count == before, let size = text.source.size, block.sourceEnd > 0 {
        let expected = Double(block.documents.count) * Double(size) / Double(block.sourceEnd)
        if before == 0 { documents.reserveCapacity(Int(expected * 1.05)) }
      }
      documents += block.documents
      return true
    }
  }
}

extension DataFile: QueryBackend {
  /// Calls `body` with each result in order. Without a sort or near, it stops reading at the limit.
  ///
  /// In GeoJSON or a table, a geo field that the file lacks means the file's own location.
  public func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    _ = try search(for: query, result: .documents).reply(forEach: { try body($0.document) })
  }

  /// Returns how many documents match, ignoring skip and limit.
  public func count(_ query: Query) throws(QueryError) -> Int {
    try search(for: query, result: .count).reply().total ?? 0
  }

  private func search(for query: Query, result: QueryRequest.Result) throws(QueryError) -> Search {
    // A count beside the documents would be a second pass that nobody reads.
    var request = QueryRequest(result == .count ? query : try query.revised { $0.wantsCount = false })
    (request.result, request.raisesWarnings) = (result, false)
    return try QueryEngine().search(for: request, on: self)
  }
}
