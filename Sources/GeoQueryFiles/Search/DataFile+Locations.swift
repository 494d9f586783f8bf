import GeoQuery

extension DataFile {
  /// The field that holds the documents' locations, for a caller who was given none.
  ///
  /// It is the reader's own, or else the likeliest among the first documents that have any.
  ///
  /// - Throws: `invalid-data` if several are as likely.
  package func locationField() throws(QueryError) -> String? {
    if let field = layout.ownLocationField { return field }
    var ranks: [String: Int] = [:]
    var (seen, mostSeen) = (0, 1_000_000)
    if case .table(let table) = layout, table.structuredColumns.isEmpty { mostSeen = 0 }
    // A bad record is for the real pass to report.
    _ = try? preview().scan(LocationFieldTask()) { block in
      ranks.merge(block.report, uniquingKeysWith: max)
      seen += block.documentCount
      return ranks.isEmpty && seen < mostSeen
    }
    let best = ranks.filter { $0.value == ranks.values.max() }.keys.sorted()
    if best.isEmpty, case .table(let table) = layout, let problem = table.pointProblem { throw problem }
    guard best.count <= 1 else {
      let list = best.prefix(5).map(\.quoted).joined(separator: ", ")
      throw QueryError(
        .invalidData, "\(name): several fields hold locations: \(list)", hint: "name one with --field")
    }
    return best.first
  }

  /// The same, for a caller who cannot do without one.
  package func requireLocationField() throws(QueryError) -> String {
    if let field = try locationField() { return field }
    var hint = "name it with --field"
    if case .table = layout { hint = "name its columns of coordinates with --lat and --lng" }
    throw QueryError(.invalidData, "\(name): no field seems to hold a location", hint: hint)
  }

  /// The query, with each geo field that this file lacks renamed to the location that its reader names.
  package func resolving(_ query: Query) throws(QueryError) -> Query {
    try query.renaming(aliases(in: query.geoFields))
  }

  /// Those of `fields` that stand for the reader's location, each with that location's name.
  func aliases(in fields: [FieldPath]) throws(QueryError) -> [(old: String, new: String)] {
    var absent: [FieldPath] = []
    for field in fields where field.root != layout.ownLocationField {
      if try lacks(field) { absent.append(field) }
    }
    if !absent.isEmpty, case .table(let table) = layout, let problem = table.pointProblem { throw problem }
    guard let location = layout.ownLocationField else { return [] }
    return absent.map { ($0.text, location) }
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

  private func lacks(_ field: FieldPath) throws(QueryError) -> Bool {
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
      _ = try? file.scan(FieldPresenceTask(field)) { block in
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

extension Query {
  /// The fields that near or a shape reads, and Kinvey's `_geoloc` wherever it stands.
  var geoFields: [FieldPath] {
    var fields = near.map { [$0.path] } ?? []
    var seen = Set(fields)
    func add(_ path: FieldPath, isSpatial: Bool = false) {
      if isSpatial || path.text == "_geoloc", seen.insert(path).inserted { fields.append(path) }
    }
    root.forEachField { path, conditions in
      add(path, isSpatial: conditions.contains(where: \.readsLocation))
    }
    for entry in projection?.entries ?? [] { add(entry.path) }
    return fields.filter { (try? FieldPath(strict: $0.text)) != nil }
  }
}

extension Condition {
  fileprivate var readsLocation: Bool {
    switch self {
    case .within, .intersects: true
    case .not(let conditions): conditions.contains(where: \.readsLocation)
    case .equals, .compare, .oneOf, .noneOf, .allOf, .allElements, .element, .matches, .exists, .size, .type,
      .modulo, .bits:
      false
    }
  }
}

/// Finds whether any document has an object or an array, and so perhaps a location, in a field.
struct FieldPresenceTask: RecordTask {
  let keys: [String]
  private let path: CompiledPath
  private var isFound = false

  init(_ field: FieldPath) { (keys, path) = ([field.root], CompiledPath(field)) }

  func isPresent(in document: PackedValue) -> Bool {
    path.values(in: document).contains { $0.kind == .document || $0.kind == .array }
  }

  mutating func select(_ document: PackedValue) -> Double? {
    isFound = isFound || isPresent(in: document)
    return nil
  }

  func finishBlock() -> Bool { isFound }
}
