/// A location that the user, a reader or the sample settled on.
struct ChosenLocation {
  let field: FieldPath
  /// How it is made, if the documents do not hold it.
  var derived: DerivedLocation?
  /// Whether the user named it.
  var isGiven = false

  init(_ field: FieldPath, isGiven: Bool = false) { (self.field, self.isGiven) = (field, isGiven) }

  init(_ derived: DerivedLocation, isGiven: Bool = false) throws(QueryError) {
    (field, self.derived, self.isGiven) = (try FieldPath(derived.field), derived, isGiven)
  }
}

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
  func location(_ question: LocationQuestion) throws(QueryError) -> ChosenLocation? {
    let stated = data.stated
    let own = stated.location.map { ChosenLocation($0, isGiven: stated.isLocationGiven) }
    if case .meantBy(let field) = question {
      if field.root == stated.location?.text {
        return field == own?.field && !stated.locationSources.isEmpty ? own : nil
      }
      guard stated.origin == .file || Self.isConventional(field) else { return nil }
      // What a hidden field holds must not decide what a name means.
      let isHidden = policy?.allows(field) == false
      if isHidden, field != .kinveyLocation { return nil }
      if isGivenInside(field) { return own }
      if !isHidden, try contains(field) { return nil }
      if let made = try derivable().all.first(where: { $0.textPath == field.text || $0.field == field.root })
      {
        if made.textPath == field.text { return try ChosenLocation(made, isGiven: true) }
        // Inside a stored location, the keys are only one of the forms that it may have.
        if try isHidden ? true : lacks(field), made.field != (try derivable().freeName) {
          return try ChosenLocation(made)
        }
      }
      guard try hasUnnamedLocation(for: field), try isHidden ? true : lacks(field) else { return nil }
    }
    do throws(QueryError) {
      if let own { return try unrivalled(own) }
      if let chosen = try likeliest(asStored: question == .ownEvenIfInvalid) { return chosen }
    } catch {
      throw data.name.map(error.at) ?? error
    }
    if let problem = stated.locationProblem { throw problem }
    guard question == .ownEvenIfInvalid, case let documents = try documents() else { return nil }
    let usual = LocationRanking.usualNames.first { name in documents.contains { $0[name] != nil } }
    return try (documents.isEmpty ? "location" : usual).map(FieldPath.init(_:)).map { ChosenLocation($0) }
  }

  /// A table's `depot_lat` and `depot_lng` are its location only if no column of text puts its rows elsewhere.
  private func unrivalled(_ own: ChosenLocation) throws(QueryError) -> ChosenLocation {
    let sources = data.stated.locationSources
    guard !own.isGiven, sources.first.flatMap(AxisName.init)?.subject.isEmpty == false,
      case let derivable = try derivable(), derivable.likelihood >= .namedPair,
      let text = derivable.likeliest.first, try agreement(of: ChosenLocation(text), with: own) == .elsewhere
    else { return own }
    throw .several(
      [sources.map(\.quoted).joined(separator: " and "), text.sourceName], remedy: .locationField,
      .coordinates)
  }

  private func likeliest(asStored: Bool) throws(QueryError) -> ChosenLocation? {
    let ranking = try ranking()
    let derivable = try derivable()
    if derivable.outweighs(ranking.evidence), let derived = try derivable.onlyLikeliest() {
      return try ChosenLocation(derived)
    }
    let best = try ranking.best.map { field throws(QueryError) in
      asStored ? ChosenLocation(field) : try asMeant(field)
    }
    guard best.count < 2 else {
      // A field that the user names is read as MongoDB reads it, which would mirror `{lat, lng}`.
      throw .several(
        ranking.best.map(\.text.quoted),
        remedy: best.contains { $0.derived != nil } ? .coordinates : .locationField)
    }
    guard !asStored, let stored = best.first, derivable.likelihood == .keys, derivable.likeliest.count == 1,
      case let keys = derivable.likeliest[0], keys.source.paths[0].axisName?.subject.isEmpty == true
    else { return best.first }
    switch try agreement(of: stored, with: ChosenLocation(keys)) {
    case .same, .unknown: return stored
    case .swapped: return try ChosenLocation(keys)
    case .elsewhere:
      throw .several([ranking.best[0].text.quoted, keys.sourceName], remedy: .locationField, .coordinates)
    }
  }

  /// A stored field, or a location made from it where its names say more than MongoDB would read.
  private func asMeant(_ field: FieldPath) throws(QueryError) -> ChosenLocation {
    guard data.stated.derivesLocations else { return ChosenLocation(field) }
    let derivable = try derivable()
    for location in derivable.all {
      guard case .keys(let keys) = location.source, !keys.isPlain || keys.wraps,
        keys.latitude.degrees.text.hasPrefix(field.text + ".")
      else { continue }
      return try ChosenLocation(location)
    }
    guard try isMisread(field) else { return ChosenLocation(field) }
    return try ChosenLocation(DerivedLocation(source: .field(field), field: derivable.freeName))
  }

  func isMisread(_ field: FieldPath) throws(QueryError) -> Bool {
    let meant = MeantLocations(field)
    return try documents().contains { $0.withPacked(meant.isMisread(in:)) }
  }

  /// Kinvey's name for a location, or Parse's usual one.
  static func isConventional(_ field: FieldPath) -> Bool {
    field == .kinveyLocation || field.text == "location"
  }

  /// Keys that the user named inside a field say how that field is to be read.
  private func isGivenInside(_ field: FieldPath) -> Bool {
    let sources = data.stated.columns.isEmpty ? data.stated.locationSources : []
    return !sources.isEmpty && sources.allSatisfy { $0.hasPrefix(field.text + ".") }
  }

  /// Whether the location's name is a reader's choice: that of a table's point, a derived one, or a feature's.
  ///
  /// In documents that are not MongoDB's, Kinvey's name stands for any sure location.
  private func hasUnnamedLocation(for field: FieldPath) throws(QueryError) -> Bool {
    if data.stated.location != nil || data.stated.locationProblem != nil { return true }
    // Ranking comes first, because it may move the sample on.
    let ranking = try ranking()
    if try !derivable().likeliest.isEmpty { return true }
    if data.stated.origin == .values, ranking.best.map(\.text) == ["geometry"] { return true }
    guard field == .kinveyLocation, ranking.evidence == .strong else { return false }
    return try documents().allSatisfy { $0["_id"] == nil }
  }

  /// The stored fields by how surely they hold a location. If the first documents have none, the sample moves on.
  func ranking() throws(QueryError) -> LocationRanking {
    func ranked() throws(QueryError) -> LocationRanking {
      var ranking = LocationRanking(under: policy, statedTypes: data.stated.types.stated)
      for document in try documents() where ranking.wantsMore { document.withPacked { ranking.observe($0) } }
      return ranking
    }
    let ranking = try ranked()
    guard ranking.isEmpty, try derivable().likeliest.isEmpty, try takeLaterDocuments() else { return ranking }
    return try ranked()
  }
}
