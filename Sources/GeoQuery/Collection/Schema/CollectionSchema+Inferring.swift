extension CollectionSchema {
  /// Makes the schema that `request` needs. Every backend's schema comes from here.
  ///
  /// - Throws: `invalid-data` if the data leaves doubt, with the setting that would remove it.
  package init(of data: DataPreview, for request: SchemaRequest) throws(QueryError) {
    let (data, policy, policyAliases) = try Self.binding(request.policy, to: data)
    let sample = DataSample(of: data, under: policy)
    let geoFields = data.stated.origin == .database ? [] : request.geoFields
    if !geoFields.isEmpty || request.location != .none, let records = try sample.records(lacking: geoFields) {
      try self.init(of: records, for: request)
      return
    }
    self = data.stated
    self.policyAliases = policyAliases
    types.byName = try sample.types(of: request.typedFields).merging(types.stated) { $1 }

    for field in geoFields {
      let policyAlias = try policyAliases.first { $0.old == field.text }.map(\.new).map(FieldPath.init(_:))
      guard let meant = try sample.location(.meantBy(field)) ?? policyAlias.map({ ChosenLocation($0) }) else {
        // A table has a field only if it has a column, so no MongoDB stands behind the name.
        if !columns.isEmpty, try sample.isMissingLocation(), try sample.lacks(field) {
          throw try data.absence()
        }
        continue
      }
      try sample.refuseMistaking(meant, for: field, isNamed: field == request.namedLocation)
      if meant.field != field { aliases.append(FieldAlias(old: field.text, new: meant.field.text)) }
      try adopt(meant, from: sample)
    }
    if request.needsPoints, let named = request.namedLocation {
      try sample.requirePoints(in: field(meantBy: named), besides: derived)
    }
    guard request.location != .none else { return }
    guard let own = try sample.location(request.location == .evenIfInvalid ? .ownEvenIfInvalid : .own) else {
      if request.location != .ifAny, origin == .file, try sample.isMissingLocation() {
        throw try data.absence()
      }
      if request.location == .required, origin == .database, try sample.isMissingLocation() {
        locationProblem = try data.absence()
      }
      return
    }
    location = own.field
    // A check is of the field as it is stored.
    if request.location != .evenIfInvalid || own.derived != nil || !locationSources.isEmpty {
      try adopt(own, from: sample)
    }
    if request.needsPoints { try sample.requirePoints(in: own.field, besides: derived) }
    if origin == .database, request.location == .required, try sample.isMisread(own.field) {
      locationProblem = QueryError(
        .invalidData,
        "MongoDB reads the first number in \(own.field.text.quoted) as the longitude, whatever its name",
        hint: "store [longitude, latitude], or name the field to search it so"
      ).remedied(by: .locationField)
    }
  }

  private mutating func adopt(_ location: ChosenLocation, from sample: DataSample) throws(QueryError) {
    if let made = location.derived, !derived.contains(made) { derived.append(made) }
    // Documents that change often would pay a pass for each change.
    let isAudited = origin == .file || location.derived != nil
    if audit == nil, isAudited, sample.policy?.allows(location.field) != false {
      audit = try sample.audit(of: location)
    }
  }

  /// Binds the geo fields of a policy apart from the client's, so that nothing a client writes can move a rule.
  ///
  /// The data that it returns has the locations that `require` tests.
  private static func binding(_ policy: Policy?, to data: DataPreview) throws(QueryError)
    -> (DataPreview, Policy?, [FieldAlias])
  {
    guard let policy, data.stated.origin != .database else { return (data, policy, []) }
    let required = Query(root: .and(policy.requirements)).geoFields
    let listed = policy.fields?.paths.filter { $0 == .kinveyLocation } ?? []
    guard !required.isEmpty || !listed.isEmpty else { return (data, policy, []) }
    let aliases = try Self(of: data, for: SchemaRequest(geoFields: Array(Set(required + listed)))).aliases
    let needed = try Self(of: data, for: SchemaRequest(geoFields: required))
    let records = needed.recordsPath.flatMap { path in data.records(path) }
    return ((records ?? data).adding(needed.derived), try policy.renaming(aliases), aliases)
  }
}

extension DataSample {
  /// Whether there are records, and no location. Under a policy, that could tell of what it hides.
  fileprivate func isMissingLocation() throws(QueryError) -> Bool {
    guard policy?.hidesData != true, try !documents().isEmpty else { return false }
    return !seemsToHaveLocations
  }
}
