/// Turns a whole document into a result. It reads no field that the query's policy hides.
struct ResultShaper {
  private let projection: Projector?
  private let calculator: DistanceCalculator?
  private let locates: Bool
  let locationField: FieldPath?
  /// Whether names must give the axes, because neither the query named the field nor the backend saw to it.
  private let choosesField: Bool
  /// Whether a location may come from a field that the projection drops.
  private let locatesInWhole: Bool

  /// `nil` if a result is its document as it is.
  init?(for request: QueryRequest, _ query: Query, schema: CollectionSchema) throws(QueryError) {
    guard query.projection != nil || request.measuresDistance || request.locatesResults else { return nil }
    projection = Projector(query, budget: request.budget)
    calculator = request.measuresDistance ? try DistanceCalculator(measuring: query) : nil
    locates = request.locatesResults
    let field = locates ? query.near?.path ?? query.visibleShapes.first?.field ?? schema.location : nil
    locationField = field
    choosesField = schema.audit == nil && query.near == nil && query.visibleShapes.isEmpty
    let isComputed =
      query.projection?.entries.contains { $0.isComputed && $0.path.root == field?.root } == true
    locatesInWhole = !isComputed && field.map { !query.hides($0) } ?? !query.isRestricted
  }

  var onlyProjects: Bool { calculator == nil && !locates }

  func shape(_ whole: Match) throws(QueryError) -> Match {
    let document = try projection?.projected(whole.document) ?? whole.document
    var match = Match(
      document: document, distance: calculator.map { $0.distance(to: whole.document) } ?? whole.distance,
      position: whole.position)
    if locates {
      let source = locatesInWhole ? whole.document : document
      match.location = ResultLocation(
        locationField, in: (choosesField ? source.withQueryableLocations : nil) ?? source)
    }
    return match
  }
}

/// Measures from one point to a document's nearest location, however far that is.
struct DistanceCalculator {
  private let everyLocation: PreparedQuery

  init(_ near: Near) throws(QueryError) {
    var near = near
    switch near.measure {
    case .planar(let center, _, _): near.measure = .planar(center, min: nil, max: nil)
    case .spherical(let center, _, _): near.measure = .spherical(center, min: nil, max: nil)
    }
    everyLocation = try PreparedQuery(Query(root: .always, near: near))
  }

  /// Along the Earth, from near's point or else from the centre of the first circle.
  init(measuring query: Query) throws(QueryError) {
    guard let (field, center) = query.firstCenter else {
      throw QueryError(
        .argument, "a distance needs a point to measure from", hint: "add near, or a circle, to the query"
      )
      .remedied(by: .nearPoint)
    }
    try self.init(Near(path: field, measure: .spherical(try Coordinate(center), min: nil, max: nil)))
  }

  func distance(to document: Document) -> Distance? {
    guard let measure = try? document.withPacked(everyLocation.distance(ifMatching:)) else { return nil }
    return try? everyLocation.match(document, position: 0, distance: measure).distance
  }
}

extension Query {
  /// The shapes that the filter tests, each with its field, but for those on a field that a policy hides.
  package var visibleShapes: [(field: FieldPath, shape: GeoShape)] {
    var shapes: [(FieldPath, GeoShape)] = []
    root.forEachCondition { place, condition in
      let shape: GeoShape? =
        if case .within(let shape) = condition { shape } else { condition.geometry.map { .geometry($0) } }
      guard let shape, let field = try? FieldPath(place.text), !hides(field) else { return }
      shapes.append((field, shape))
    }
    return shapes
  }

  fileprivate var firstCenter: (field: FieldPath, center: PlanarPoint)? {
    if let near {
      switch near.measure {
      case .planar(let center, _, _): return (near.path, center)
      case .spherical(let center, _, _): return (near.path, center.planar)
      }
    }
    for (field, shape) in visibleShapes {
      if case .circle(let circle) = shape { return (field, circle.center.planar) }
      if case .disc(let center, _) = shape { return (field, center) }
    }
    return nil
  }
}
