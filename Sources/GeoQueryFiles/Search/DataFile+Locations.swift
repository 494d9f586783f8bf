import GeoQuery

// What to tell a user whose file has no location, or a doubtful one.
extension DataFile {
  /// ``located(by:evenIfInvalid:)`` for a caller who cannot do without a location.
  package func requireLocation(_ named: FieldPath? = nil, evenIfInvalid: Bool = false) throws(QueryError)
    -> (file: DataFile, field: FieldPath)
  {
    if case (let file, let field?) = try located(by: named, evenIfInvalid: evenIfInvalid) {
      return (file, field)
    }
    var error = QueryError(.invalidData, "\(name): no field seems to hold a location")
    (error.hint, error.remedies) =
      layout.table != nil
      ? ("name its columns of coordinates", [.coordinates])
      : ("name it, or the keys of its coordinates", [.locationField, .coordinates])
    if let advice = try adviceOnPairsInText() { (error.hint, error.remedies) = (advice, [.locationField]) }
    guard let wrapper = wrapper(ofRecords: \.seemsToHaveLocations) else { throw error }
    let advice = "name the array of the records, \(wrapper.listNames)"
    // The records of a file's one wrapper would have been found if they had a location.
    throw layout.wrapper == nil
      ? wrapper.advising(error, advice)
      : wrapper.advising(error, "\(advice), and their coordinates", .coordinates)
  }

  /// Names this file, one of several, if none of its documents has one of the bound `fields`.
  func warningOfAbsence(of fields: [FieldPath]) throws(QueryError) -> QueryWarning? {
    guard layout.table == nil, ownLocationField == nil, try !firstDocuments().documents.isEmpty else {
      return nil
    }
    for field in fields where try sample.lacks(field) {
      let advice = "name a field that every file has, or search this one apart"
      return QueryWarning(
        .suspiciousData, "\(name): no record has a location in \(field.text.quoted); \(advice)")
    }
    return nil
  }

  /// Names a `crs` other than WGS 84 in the first documents, or in their `fields`. A scan finds those of features.
  func warningsOfForeignCRS(in fields: [FieldPath]) throws(QueryError) -> [QueryWarning] {
    guard !fields.isEmpty, layout.table == nil, layout.json?.meaning != .features else { return [] }
    let paths = fields.map(CompiledPath.init)
    let names = try firstDocuments().documents.lazy.compactMap { document in
      document.withPacked { packed in
        let holders = (packed["features"] == nil ? [] : [packed]) + paths.flatMap { $0.values(in: packed) }
        return holders.compactMap(ReferenceSystem.foreignName).first
      }
    }
    return BlockNotes(foreignCRS: names.first).warnings(in: name)
  }

  /// Says why a table gives no location for one of `fields`, if it does not.
  func warningOfNoLocation(in fields: [FieldPath]) throws(QueryError) -> QueryWarning? {
    guard ownLocationField == nil, let guessed = layout.table, fields.contains(where: guessed.lacks),
      let table = try settled().layout.table, !table.names.isEmpty,
      let field = fields.first(where: table.lacks)
    else { return nil }
    guard table.names.contains(field.text) || table.structuredColumns.isEmpty else { return nil }
    let cause =
      table.names.contains(field.text)
      ? "the column \(field.text.quoted) holds no GeoJSON, WKT or pair of degrees, and no two columns"
      : "no two columns"
    let advice = try adviceOnPairsInText()
    return QueryWarning(
      .suspiciousData, "\(name): \(cause) are named as coordinates; \(advice ?? "name them")",
      remedies: [advice == nil ? .coordinates : .locationField])
  }

  /// Two short numbers in a text are a location only if a query names their field.
  private func adviceOnPairsInText() throws(QueryError) -> String? {
    try sample.derivable().all.first?.textPath.map {
      "if \($0.quoted) holds latitudes and longitudes, name it"
    }
  }
}
