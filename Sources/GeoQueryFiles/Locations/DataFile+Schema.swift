import GeoQuery

/// A file is read as it stands until a query needs a location. Then its schema may have it read with locations that
/// are derived from other values, and as the records inside its wrapper.
extension DataFile {
  /// Returns the schema, from what the file and its options state, and else from its first documents.
  public func schema(for request: SchemaRequest) throws(QueryError) -> CollectionSchema {
    let file = try current()
    return try file.findings.schemas.value(for: request) { () throws(QueryError) in
      try CollectionSchema(of: file.dataPreview(within: request.budget), for: request)
    }
  }

  /// The file as a request with `schema` reads it.
  package func read(as schema: CollectionSchema) throws(QueryError) -> DataFile {
    var file = try current()
    if let path = schema.recordsPath, path != options.recordsPath { file = file.records(in: path) ?? file }
    file.audit = schema.audit.map { ($0, isLenient: false) }
    guard !schema.derived.isEmpty else { return file }
    file.derived += schema.derived
    // This reading has further fields, and so schemas of its own.
    (file.findings, file.opening) = (Findings(keeping: file.findings), nil)
    return file
  }

  /// The same reading, in which a record whose location is missed is only warned of.
  package var lenient: DataFile {
    var file = self
    file.audit?.isLenient = true
    return file
  }

  /// The reading that has the location that `field` means, or else the file's own, and that location's field.
  package func located(by field: FieldPath? = nil, need: SchemaRequest.LocationNeed = .ifAny)
    throws(QueryError)
    -> (file: DataFile, field: FieldPath?)
  {
    var request = SchemaRequest(geoFields: field.map { [$0] } ?? [], location: field == nil ? need : .none)
    request.namedLocation = field
    let schema = try schema(for: request)
    return (try read(as: schema), field.map(schema.field(meantBy:)) ?? schema.location)
  }

  /// The same for a caller who cannot do without a location.
  package func requireLocation(_ named: FieldPath? = nil, evenIfInvalid: Bool = false) throws(QueryError)
    -> (file: DataFile, field: FieldPath)
  {
    let (file, field) = try located(by: named, need: evenIfInvalid ? .evenIfInvalid : .required)
    guard let field else { throw try absenceOfLocation() }
    return (file, field)
  }

  /// The field in which this reading, and not the file, puts the location.
  var ownLocationField: String? { derived.first?.field ?? layout.ownLocationField }

  var statedSchema: CollectionSchema {
    var schema = CollectionSchema(origin: .file, derivesLocations: layout.json?.meaning != .features)
    let table = layout.table
    schema.columns = table?.names ?? []
    if layout.holdsParseObjects {
      schema.types = findings.parseTypes.value { (try? parseTypes(ofAll: false)) ?? FieldTypes() }
    }
    schema.types.storesPointersAsIDs = table?.holdsParseObjects == true && options.declaredTypes.isEmpty
    schema.location = ownLocationField.flatMap { try? FieldPath($0) }
    let columns = table?.locationField == nil ? nil : table?.coordinates.map { [$0.latitude, $0.longitude] }
    schema.locationSources =
      columns?.map { schema.columns[$0] } ?? derived.first?.source.paths.map(\.text) ?? []
    schema.locationQualifiers = derived.first?.source.qualifiers ?? []
    schema.isLocationGiven = options.latitudeColumn ?? options.longitudeColumn != nil
    schema.skipsInvalidRecords = options.skipsInvalidRecords
    (schema.locationProblem, schema.recordsPath) = (layout.pointProblem, options.recordsPath)
    return schema
  }

  var sample: DataSample { DataSample(of: dataPreview(within: nil)) }

  var seemsToHaveLocations: Bool { sample.seemsToHaveLocations }

  func dataPreview(within budget: Budget?) -> DataPreview {
    var data = DataPreview(stating: latest.statedSchema) { query, visit throws(QueryError) in
      var file = try preview()
      if query.root == .always, query.limit ?? .max <= 1000 {
        (file.text.blockSize, file.text.readsAhead) = (min(text.blockSize, 1 << 16), false)
      }
      let task = FilterTask(try PreparedQuery(query, budget: budget))
      // A bad record is for the real pass to report.
      _ = try? file.scan(task, budget: budget) { $0.documents.allSatisfy(visit) }
      try budget?.check()
    }
    data.name = name
    data.absence = absenceOfLocation
    data.mayHoldLocation = mayHoldLocation(in:)
    data.recordPaths = layout.wrapper?.lists ?? []
    data.records = { records(in: $0)?.dataPreview(within: budget) }
    return data
  }

  private func mayHoldLocation(in field: FieldPath) throws(QueryError) -> Bool {
    if field.root == ownLocationField || derived.contains(where: { $0.field == field.root }) { return true }
    if let table = layout.table {
      return try !table.mentions(field) ? false : settled().layout.table?.lacks(field) != true
    }
    // Looking for the key's bytes is far quicker than reading the records.
    let key = Array((field.root + (layout.json == nil ? "\0" : "\"")).utf8)
    var isMentioned = false
    do {
      try preview().text.source.forEachRun { bytes, _ in
        isMentioned = isMentioned || bytes.includes(key)
        return max(0, bytes.count - key.count)
      }
    } catch {
      throw error.at(name)
    }
    return isMentioned
  }

  /// The same file, read as the records in the array at `path`.
  func records(in path: String) -> DataFile? {
    findings.records.value(for: path) {
      var options = options
      (options.recordsPath, options.encoding) = (path, .utf8)
      return try? DataFile(text, options: options)
    }
  }

  /// About a thousand documents as they are stored, or those of the first few megabytes. Bad records are left out.
  func firstDocuments() throws(QueryError) -> (documents: [Document], areAll: Bool) {
    try findings.firstDocuments.value { () throws(QueryError) in
      var file = try preview()
      (file.text.blockSize, file.text.readsAhead, file.derived) = (min(text.blockSize, 1 << 16), false, [])
      var (documents, wantsMore) = ([Document](), true)
      let isRead =
        (try? file.scan(LoadTask()) { block in
          documents += block.documents
          wantsMore = documents.count < 1000 && block.sourceEnd < 4 << 20
          return wantsMore
        }) != nil
      return (documents, isRead && wantsMore && !text.source.isPipe)
    }
  }
}

/// Selects the documents that match a query.
private struct FilterTask: RecordTask {
  private var prepared: PreparedQuery

  init(_ prepared: PreparedQuery) { self.prepared = prepared }

  var keys: [String] { prepared.filterKeys }
  var wantsWholeDocument: Bool { prepared.readsWholeDocument }
  var unshared: FilterTask { FilterTask(prepared.unshared) }

  func select(_ document: PackedValue) -> Double? { try? prepared.distance(ifMatching: document) }
}

extension TableLayout {
  /// Whether a column's name could lead to `field`.
  fileprivate func mentions(_ field: FieldPath) -> Bool { names.contains { $0.hasPrefix(field.root) } }

  /// A column of plain text, such as a `location` that names a room, is no geo field.
  fileprivate func lacks(_ field: FieldPath) -> Bool {
    !structuredColumns.contains { column in
      (try? FieldPath(column)).map { field.isWithin($0) || $0.isWithin(field) } == true
    }
  }
}
