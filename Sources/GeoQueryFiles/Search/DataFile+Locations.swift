import GeoQuery

// What to tell a user whose file has no location.

extension DataFile {
  func absenceOfLocation() throws(QueryError) -> QueryError {
    // The locations may be in records that cannot be read.
    if !text.source.isPipe { _ = try scan(LoadTask()) { $0.failure != nil } }
    var error = QueryError(.invalidData, "\(name): no field seems to hold a location")
    (error.hint, error.remedies) =
      layout.table != nil
      ? ("name its columns of coordinates", [.coordinates])
      : ("name it, or the keys of its coordinates", [.locationField, .coordinates])
    // Two short numbers in a text are a location only if a query names their field.
    if let text = try sample.derivable().all.first?.textPath {
      (error.hint, error.remedies) = (
        "if \(text.quoted) holds latitudes and longitudes, name it", [.locationField]
      )
    }
    guard let wrapper = wrapper(ofRecords: \.seemsToHaveLocations) else { return error }
    let advice = "name the array of the records, \(wrapper.listNames)"
    // The records of a file's one wrapper would have been found if they had a location.
    return layout.wrapper == nil
      ? wrapper.advising(error, advice)
      : wrapper.advising(error, "\(advice), and their coordinates", .coordinates)
  }

  /// Names this file, one of several, if none of its documents has one of the bound `fields`.
  func warningOfAbsence(of fields: [FieldPath]) throws(QueryError) -> QueryWarning? {
    guard ownLocationField == nil, try !firstDocuments().documents.isEmpty else { return nil }
    for field in fields where try sample.lacks(field) {
      let advice = "name a field that every file has, or search this one apart"
      return QueryWarning(
        .suspiciousData, "\(name): no record has a location in \(field.text.quoted); \(advice)")
    }
    return nil
  }
}
