extension DataSample {
  enum LocationQuestion: Equatable {
    /// Where the data has its locations.
    case own, ownEvenIfInvalid
    /// What a query's geo field stands for.
    case meantBy(FieldPath)
  }

  /// Chooses a location: the stated one, or else the likeliest that the documents hold or can be made to hold.
  ///
  /// A geo field means itself unless the data lacks it and has a location that its author could not have named.
  ///
  /// - Returns: `nil` if there is none, or if the geo field means the stored field of its name.
  /// - Throws: `invalid-data` if several are as likely, or if the data's coordinates cannot be read.
  func location(_ question: LocationQuestion) throws(QueryError) -> FieldPath? {
    let stated = data.stated
    if case .meantBy(let field) = question {
      guard field.root != stated.location?.text, stated.origin == .file || Self.isConventional(field) else {
        return nil
      }
      // What a hidden field holds must not decide what a name means.
      let isHidden = policy?.allows(field) == false
      if isHidden, field != .kinveyLocation { return nil }
      if isGivenInside(field) { return stated.location }
      if !isHidden, try contains(field) { return nil }
      if let made = try derivable().all.first(where: { $0.textPath == field.text || $0.field == field.root })
      {
        if try made.textPath == field.text || isHidden ? true : lacks(field) {
          return try FieldPath(made.field)
        }
      }
      guard try hasUnnamedLocation(), try isHidden ? true : lacks(field) else { return nil }
    }
    if let location = stated.location { return location }
    let (derivable, ranking) = (try derivable(), try ranking())
    do throws(QueryError) {
      if derivable.outweighs(ranking.evidence) { return try derivable.likeliestField() }
      if let field = try ranking.likeliest() { return field }
    } catch {
      throw data.name.map(error.at) ?? error
    }
    if let problem = stated.locationProblem { throw problem }
    guard question == .ownEvenIfInvalid, case let documents = try documents() else { return nil }
    let usual = LocationRanking.usualNames.first { name in documents.contains { $0[name] != nil } }
    return try (documents.isEmpty ? "location" : usual).map(FieldPath.init(_:))
  }

  /// Kinvey's name for a location, or Parse's usual one.
  private static func isConventional(_ field: FieldPath) -> Bool {
    field == .kinveyLocation || field.text == "location"
  }

  /// Keys that the user named inside a field say how that field is to be read.
  private func isGivenInside(_ field: FieldPath) -> Bool {
    let sources = data.stated.columns.isEmpty ? data.stated.locationSources : []
    return !sources.isEmpty && sources.allSatisfy { $0.hasPrefix(field.text + ".") }
  }

  /// Whether the location's name is a reader's choice: that of a table's point, a derived one, or a feature's.
  private func hasUnnamedLocation() throws(QueryError) -> Bool {
    if data.stated.location != nil || data.stated.locationProblem != nil { return true }
    if try !derivable().likeliest.isEmpty { return true }
    guard data.stated.origin == .values else { return false }
    return try ranking().best.map(\.text) == ["geometry"]
  }

  /// The stored fields by how surely they hold a location. It looks past the first documents if those have none.
  func ranking() throws(QueryError) -> LocationRanking {
    var (ranking, documents) = (LocationRanking(under: policy), try documents())
    for document in documents where ranking.wantsMore { ranking.observe(document) }
    guard ranking.isEmpty, documents.count < data.searchLimit, try derivable().likeliest.isEmpty else {
      return ranking
    }
    try scan(limit: data.searchLimit) { document in
      ranking.observe(document)
      return ranking.wantsMore
    }
    return ranking
  }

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
