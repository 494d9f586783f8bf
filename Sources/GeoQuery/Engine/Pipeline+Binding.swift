extension Pipeline {
  /// The pipeline with its geo fields fitted to the backend's schema, and then under the request's policy and its own.
  func bound(to backend: any QueryBackend, for request: QueryRequest) throws(QueryError)
    -> (Pipeline, CollectionSchema)
  {
    try source.validate()
    let policy = Policy.both(request.policy, source.policy)
    var need = SchemaRequest(geoFields: request.bindsLocation ? namedGeoFields : [], policy: policy)
    need.budget = request.budget
    need.namedLocation = request.modifiers?.locationField.flatMap { try? FieldPath($0) }
    need.needsPoints = request.modifiers?.areas.joined().contains(where: \.isFlat) == true
    let choosesKey = try needsLocationField ? !leavesKey(to: backend, for: request, under: policy) : false
    let locatesResults = request.locatesResults && source.near == nil && source.visibleShapes.isEmpty
    need.location = choosesKey ? .required : locatesResults ? .ifAny : .none
    let mayBind = request.bindsLocation && (!need.geoFields.isEmpty || policy != nil)
    let schema: CollectionSchema
    do {
      schema = try mayBind || need.location != .none ? backend.schema(for: need) : CollectionSchema()
    } catch {
      throw error.concealed(by: policy)
    }
    guard choosesKey || !schema.aliases.isEmpty || !schema.policyAliases.isEmpty else {
      return (try restricted(by: request.policy), schema)
    }

    var bound = self
    bound.source = source.written
    bound = try bound.renaming(schema.aliases)
    if choosesKey {
      if schema.location == nil, nearOutput != nil, policy?.hidesFields == true { throw .hiddenNearKey }
      // A `$geoNear` means what it does on the server.
      if schema.origin == .database, nearOutput == nil, let problem = schema.locationProblem { throw problem }
      bound = bound.withLocationField(
        schema.location ?? source.near?.path ?? request.modifiers?.defaultLocation ?? .kinveyLocation)
    }
    return (try bound.restricted(by: policy?.renaming(schema.policyAliases)), schema)
  }

  /// The stored fields that the client reads a location from, in the query or in a stage.
  var namedGeoFields: [FieldPath] {
    var fields: [FieldPath] = []
    forEachStoredField { place, use in
      if needsLocationField, case .near = use { return }
      if use.readsLocation(at: place) { fields.append(place.path) }
    }
    return fields.withoutRepeats
  }

  /// Whether the backend will run this `$geoNear` itself, and so find its key by the geo index.
  private func leavesKey(to backend: any QueryBackend, for request: QueryRequest, under policy: Policy?)
    throws(QueryError) -> Bool
  {
    // By its index, a server could measure to a hidden field.
    guard nearOutput != nil, unplacedAreas.isEmpty, policy?.hidesFields != true,
      try backend.schema(for: SchemaRequest()).hasLocationIndex
    else { return false }
    let restricted = try restricted(by: request.policy)
    return restricted.allowsAggregation(for: request) && (try? restricted.writtenStages()) != nil
  }
}

extension GeoShape {
  fileprivate var isFlat: Bool {
    switch self {
    case .box, .polygon, .disc: true
    case .circle, .geometry: false
    }
  }
}
