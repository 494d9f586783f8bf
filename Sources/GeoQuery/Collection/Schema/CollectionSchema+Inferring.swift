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
    types.byName = try sample.types(of: request.typedFields)

    var wanted: [FieldPath] = []
    for field in geoFields {
      let policyAlias = try policyAliases.first { $0.old == field.text }.map(\.new).map(FieldPath.init(_:))
      let meant = try sample.location(.meantBy(field)) ?? policyAlias
      if let meant, meant != field { aliases.append(FieldAlias(old: field.text, new: meant.text)) }
      wanted += meant.map { [$0] } ?? []
    }
    if request.location != .none {
      location = try sample.location(request.location == .valid ? .own : .ownEvenIfInvalid)
      wanted += location.map { [$0] } ?? []
    }
    derived += try sample.derivedLocations(in: wanted).filter { !derived.contains($0) }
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
