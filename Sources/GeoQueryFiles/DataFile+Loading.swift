import GeoQuery

extension DataFile {
  /// Reads the file into memory, where every query has the same answer as on the file.
  ///
  /// - Parameter onWarning: Told of stray text in a table's columns, and of records that were skipped.
  /// - Throws: `invalid-data` or `limit`, with the file and line of the first bad record.
  public func load(onWarning: (QueryWarning) -> Void = { _ in }) throws(QueryError) -> LocalCollection {
    try LocalCollection(loading: [self], onWarning: onWarning)
  }
}

extension LocalCollection {
  /// Reads data files as one collection, in their order.
  ///
  /// - Parameters:
  ///   - files: The files.
  ///   - derivesLocations: Whether a query may get a location made from other values.
  ///   - progress: Called after each block of a file.
  ///   - onWarning: Told of what reading noticed, such as skipped records.
  package init(
    loading files: [DataFile], derivesLocations: Bool = true, progress: ((ReadProgress) -> Void)? = nil,
    onWarning: (QueryWarning) -> Void = { _ in }
  ) throws(QueryError) {
    var files = try files.map { file throws(QueryError) in try file.current() }
    // One schema cannot describe files that keep their locations in different ways, so theirs are made now.
    if files.count > 1, derivesLocations {
      let schemas = files.map { try? $0.schema(for: SchemaRequest(location: .ifAny)) }
      if schemas.contains(where: { $0?.derived != schemas[0]?.derived || $0?.recordsPath != nil }) {
        files = try zip(files, schemas).map { file, schema throws(QueryError) in
          try schema.map(file.read(as:))?.lenient ?? file
        }
      }
    }
    var records: [String: LocalCollection] = [:]
    if files.count == 1, derivesLocations, let wrapper = files[0].layout.wrapper {
      files[0] = try files[0].rereadable()
      for path in wrapper.lists {
        guard let file = files[0].records(in: path), file.seemsToHaveLocations else { continue }
        records[path] = try file.load()
      }
    }
    var documents: [Document] = []
    var schema = CollectionSchema(
      joining: try files.map { file throws(QueryError) in
        var notes = BlockNotes()
        try file.load(into: &documents, progress: progress, by: LoadTask()) { notes.merge($0.notes, from: 0) }
          .forEach(onWarning)
        var schema = file.latest.statedSchema
        schema.types.merge(notes.parseTypes)
        schema.assumptions =
          derivesLocations ? try file.assumptions() : file.latest.layout.table?.assumptions ?? [:]
        if let name = notes.foreignCRS {
          let error = QueryError.foreignSystem(name).at(file.name)
          schema.assumptions[Feature.locationField] = .init(
            doubt: .init(error, failingFrom: .tested, otherwise: .suspiciousData))
        }
        return schema
      })
    if !derivesLocations { schema.derivesLocations = false }
    self.init(documents, schema: schema, records: records)
  }
}

extension CollectionSchema {
  /// What several files state together.
  fileprivate init(joining schemas: [CollectionSchema]) {
    self = schemas.first { $0.location != nil } ?? schemas.first ?? CollectionSchema()
    locationProblem = schemas.compactMap(\.locationProblem).first
    for other in schemas {
      types.merge(other.types)
      assumptions.merge(other.assumptions) { mine, theirs in
        FieldAssumption(type: mine.type ?? theirs.type, doubt: mine.doubt ?? theirs.doubt)
      }
    }
    let fields = Set(schemas.compactMap(\.location?.text)).sorted()
    guard fields.count > 1 else { return }
    location = nil
    locationProblem = QueryError(
      .invalidQuery,
      "the location is \(fields.map(\.quoted).joined(separator: " or ")), depending on the file",
      hint: "name the field that you mean")
  }
}
