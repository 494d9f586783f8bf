import GeoQuery

extension DataFile: BindableData {
  /// The field that holds the documents' locations, for a caller who was given none.
  ///
  /// It is the reader's own, or else the likeliest among the first documents that have any.
  ///
  /// - Throws: `invalid-data` if several are as likely.
  package func locationField(under policy: Policy?) throws(QueryError) -> FieldPath? {
    if let field = layout.ownLocationField { return try FieldPath(field) }
    var ranking = try LocationRanking(under: policy)
    var (seen, mostSeen) = (0, LocationRanking.mostDocuments)
    if case .table(let table) = layout, table.structuredColumns.isEmpty { mostSeen = 0 }
    // A bad record is for the real pass to report.
    _ = try? preview().scan(LocationFieldTask(ranking)) { block in
      ranking.merge(block.report)
      seen += block.documentCount
      return ranking.isEmpty && seen < mostSeen
    }
    if ranking.isEmpty, let problem = layout.origin?.locationProblem { throw problem }
    do {
      return try ranking.likeliest()
    } catch {
      throw error.at(name)
    }
  }

  package func locationField() throws(QueryError) -> String? { try locationField(under: nil)?.text }

  /// The same, for a caller who cannot do without one.
  package func requireLocationField() throws(QueryError) -> String {
    if let field = try locationField() { return field }
    var hint = "name it with --field"
    if case .table = layout { hint = "name its columns of coordinates with --lat and --lng" }
    throw QueryError(.invalidData, "\(name): no field seems to hold a location", hint: hint)
  }

  package var namesLocation: Bool { layout.origin != nil }

  package func location(meantBy field: FieldPath, among visible: [FilterNode]) throws(QueryError)
    -> FieldPath?
  {
    guard field.root != layout.ownLocationField, try lacks(field, among: visible) else { return nil }
    if let problem = layout.origin?.locationProblem { throw problem }
    return try layout.ownLocationField.map(FieldPath.init(_:))
  }

  /// Says why a table gives no location for one of `fields`, if it does not.
  func warningOfNoLocation(in fields: [FieldPath]) -> QueryWarning? {
    guard case .table(let table) = layout, table.point == nil, !table.names.isEmpty,
      let field = fields.first(where: table.lacks)
    else { return nil }
    guard table.names.contains(field.text) || table.structuredColumns.isEmpty else { return nil }
    let cause =
      table.names.contains(field.text)
      ? "the column \(field.text.quoted) holds no GeoJSON or [longitude, latitude], and no two columns"
      : "no two columns"
    return QueryWarning(
      .suspiciousData, "\(name): \(cause) are named as coordinates; name them with --lat and --lng")
  }

  private func lacks(_ field: FieldPath, among visible: [FilterNode]) throws(QueryError) -> Bool {
    switch layout {
    case .table(let table): return table.lacks(field)
    case .json(let json):
      guard json.meaning == .features else { return false }
      let file = try preview()
      let key = Array("\(field.root)\"".utf8)
      var isMentioned = false
      try file.text.source.forEachRun { bytes, _ in
        isMentioned = isMentioned || bytes.includes(key)
        return max(0, bytes.count - key.count)
      }
      guard isMentioned else { return true }
      var isFound = false
      _ = try? file.scan(FieldPresenceTask(field, among: visible)) { block in
        isFound = block.report
        return !isFound
      }
      return !isFound
    }
  }
}

extension TableLayout {
  /// A column of plain text, such as a `location` that names a room, is no geo field.
  fileprivate func lacks(_ field: FieldPath) -> Bool {
    !structuredColumns.contains { column in
      (try? FieldPath(column)).map { field.isWithin($0) || $0.isWithin(field) } == true
    }
  }
}

extension FileLayout {
  /// What the documents carry into memory, where the reader names their location or could not.
  var origin: DocumentOrigin? {
    let problem: QueryError? = if case .table(let table) = self { table.pointProblem } else { nil }
    guard ownLocationField != nil || problem != nil else { return nil }
    return DocumentOrigin(locationField: ownLocationField, locationProblem: problem)
  }
}

/// Finds whether any document has an object or an array, and so perhaps a location, in a field.
struct FieldPresenceTask: RecordTask {
  let field: FieldPath
  private let presence: PreparedQuery
  private var isFound = false

  init(_ field: FieldPath, among visible: [FilterNode]) throws(QueryError) {
    (self.field, presence) = (field, try PreparedQuery(Query(presenceOf: field, among: visible)))
  }

  var keys: [String] { presence.filterKeys }

  func isPresent(in document: PackedValue) -> Bool { (try? presence.distance(ifMatching: document)) != nil }

  mutating func select(_ document: PackedValue) -> Double? {
    isFound = isFound || isPresent(in: document)
    return nil
  }

  func finishBlock() -> Bool { isFound }
}
