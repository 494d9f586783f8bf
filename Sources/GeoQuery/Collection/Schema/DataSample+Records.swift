// The records inside a wrapper.

extension DataSample {
  package var seemsToHaveLocations: Bool {
    data.stated.location != nil || (try? derivable().likeliest.isEmpty) == false
      || (try? ranking().evidence) ?? .absent > .pairOfIntegers
  }

  /// The records inside the data's one object, if they have locations and it is no record itself.
  ///
  /// With `fields`, the object must lack one of them. With none, it must lack a location.
  func records(lacking fields: [FieldPath]) throws(QueryError) -> DataPreview? {
    guard !data.recordPaths.isEmpty, data.stated.location == nil, try derivable().likelihood != .keys else {
      return nil
    }
    if fields.isEmpty {
      let ranking = try ranking()
      let hasOwn = ranking.best.contains { $0.text == $0.root && !data.recordPaths.contains($0.text) }
      if ranking.evidence == .strong, hasOwn { return nil }
    } else if let object = try documents().first {
      let hasAll = fields.allSatisfy { object[$0.root]?.withPacked(\.isContainer) == true }
      if hasAll { return nil }
    }
    return try data.locatedRecords()
  }
}

extension DataPreview {
  /// The one array of records that have a location, if any does.
  ///
  /// - Throws: `invalid-data` if several do.
  package func locatedRecords() throws(QueryError) -> DataPreview? {
    let located = recordPaths.compactMap(records).filter { DataSample(of: $0).seemsToHaveLocations }
    guard located.count > 1 else { return located.first }
    let paths = located.prefix(5).compactMap(\.stated.recordsPath?.quoted).joined(separator: ", ")
    let error = QueryError(
      .invalidData, "several arrays hold records with a location: \(paths)", hint: "name one")
    throw (name.map(error.at) ?? error).remedied(by: .records(nil))
  }
}
