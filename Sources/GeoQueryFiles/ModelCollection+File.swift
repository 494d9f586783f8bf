import GeoQuery

extension ModelCollection where Model: Decodable & SendableMetatype {
  /// Loads a data file of any form. A document is decoded only when it is a result.
  ///
  /// Records that have coordinates or WKT get a location in `location`, and so do such models when stored.
  /// The lines of a file named `.jsonl` are otherwise taken as they are, unless `options` gives a format, so what
  /// ``save(to:)`` writes under such a name is never mistaken for a Parse export or for GeoJSON.
  ///
  /// - Parameters:
  ///   - path: The file.
  ///   - options: What to do where the content is ambiguous.
  ///   - onWarning: Told of stray text in a table's columns, and of records that were skipped.
  /// - Throws: `invalid-data` if the file cannot be read.
  public init(
    contentsOf path: String, options: ReadOptions = ReadOptions(),
    onWarning: (QueryWarning) -> Void = { _ in }
  ) throws(QueryError) {
    var options = options
    if options.format == nil, path.lowercased().hasSuffix(".jsonl") { options.format = .jsonLines }
    let file = try DataFile(path: path, options: options)
    // With several locations to choose from, none is made, and each that the documents hold can still be searched.
    var (reading, field) = (try? file.located()) ?? (file, nil)
    // The collection searches an object such as `{lat, lng}` where it stands, and needs no copy of it.
    let isInObject = reading.derived.dropFirst(file.derived.count).contains {
      switch $0.source {
      case .keys(let keys): keys.latitude.degrees.keys.count > 1
      case .field(let path): !path.namesLatitudeFirst
      case .text: false
      }
    }
    if isInObject { (reading.derived, reading.audit) = (file.derived, nil) }
    var (documents, misreadRows) = ([Document](), [Int]())
    let warnings = try reading.lenient.load(into: &documents, by: ModelLoadTask()) { block in
      for row in block.rows where row.measure != 0 { misreadRows.append(row.position) }
    }
    warnings.forEach(onWarning)
    self.init(documents: documents, misreadRows: misreadRows)
    // Last, because settling the location may replace the collection.
    defer {
      if reading.options.recordsPath != nil || warnings.contains(where: { $0.code == .skippedRecords }) {
        partialSource = Self.resolved(path).path
      }
    }
    guard !isInObject, let field = field?.root else { return }
    // A saved file has its locations already, so the sources that could have made them are tried too.
    let sources = reading.derived.filter { $0.field == field } + ((try? file.sample.derivable())?.all ?? [])
    settleLocation(
      in: field,
      by: sources.map { source in
        var source = source
        source.field = field
        return { [source] in Locator.locating([$0], by: [source])[0] }
      })
  }
}

/// Selects every document, and gives 1 for those whose locations a query would misread, while they are in the cache.
private struct ModelLoadTask: RecordTask {
  var keys: [String] { [] }
  var wantsWholeDocument: Bool { true }
  var keepsEveryDocument: Bool { true }

  func select(_ document: PackedValue) -> Double? { document.holdsMisreadLocation ? 1 : 0 }
}
