import GeoQuery

/// Projects a whole document, adds its distance, and finds its location for the writer.
struct ResultShaper {
  private var projector: PreparedQuery?
  /// A query that every located document matches, at its distance.
  private let ruler: (name: String, query: PreparedQuery)?
  private let needsLocation: Bool
  /// Whether the location may come from a field that the projection drops, which a policy can forbid.
  private var seesWholeDocument: Bool
  private var location: (field: FieldPath, path: CompiledPath)?

  /// Where neither the query nor `file` names the location's field, the first result that has one does.
  init(_ query: Query, options: OutputOptions, file: DataFile?) throws(QueryError) {
    projector = query.projection == nil ? nil : try PreparedQuery(query)
    needsLocation = options.format.needsLocation
    seesWholeDocument = !query.isRestricted
    ruler = try options.distanceField.map { name throws(QueryError) in
      (name, try PreparedQuery(Query(root: .always, near: Self.unboundedNear(of: query))))
    }
    guard needsLocation else { return }
    var field = query.near?.path ?? query.shapes.first?.field
    if field == nil, let name = try file?.locationField() { field = try FieldPath(name) }
    guard let field else { return }
    location = (field, CompiledPath(field))
    seesWholeDocument = !query.hides(field)
    guard seesWholeDocument || options.format != .svg else {
      throw QueryError(.forbidden, "a map needs \(field.text.quoted), which is hidden (policy rule 'fields')")
    }
  }

  var field: FieldPath? { location?.field }

  /// For a backend that projects by itself.
  mutating func skipProjection() { projector = nil }

  mutating func write(_ whole: Document, to writer: inout any ResultWriter) throws {
    var document = projector?.project(whole) ?? whole
    let source = seesWholeDocument ? whole : document
    if let ruler, let radians = try whole.withPacked(ruler.query.distance(ifMatching:)) {
      document[ruler.name] = .double((Distance.radians(radians).meters * 1000).rounded() / 1000)
    }
    if needsLocation, location == nil { findLocation(in: source) }
    try writer.write(
      document, location: location.map { ResultLocation(field: $0.field, path: $0.path, source: source) })
  }

  private mutating func findLocation(in document: Document) {
    var task = LocationFieldTask()
    _ = document.withPacked { task.select($0) }
    let best = task.finishBlock().max { ($0.value, $1.key) < ($1.value, $0.key) }
    location = best.flatMap { try? FieldPath($0.key) }.map { ($0, CompiledPath($0)) }
  }

  private static func unboundedNear(of query: Query) throws(QueryError) -> Near {
    func near(_ center: Coordinate, on field: FieldPath) -> Near {
      Near(path: field, measure: .spherical(center, min: nil, max: nil))
    }
    switch query.near.map({ ($0.path, $0.measure) }) {
    case (let field, .spherical(let center, _, _))?: return near(center, on: field)
    case (let field, .planar(let point, _, _))?: return near(try Coordinate(point), on: field)
    case nil: break
    }
    for (field, shape) in query.shapes {
      if case .circle(let circle) = shape { return near(circle.center, on: field) }
      if case .disc(let center, _) = shape { return near(try Coordinate(center), on: field) }
    }
    throw QueryError(
      .argument, "--distance-field needs a point to measure from",
      hint: "add --near LAT,LNG, or a circle, to the query")
  }
}

extension Query {
  /// The shapes that the filter tests, each with its field.
  var shapes: [(field: FieldPath, shape: GeoShape)] {
    var shapes: [(FieldPath, GeoShape)] = []
    func add(_ conditions: [Condition], at field: FieldPath) {
      for condition in conditions {
        switch condition {
        case .within(let shape): shapes.append((field, shape))
        case .intersects(let geometry): shapes.append((field, .geometry(geometry)))
        case .not(let inner), .element(.conditions(let inner)): add(inner, at: field)
        case .element(.filter(let filter)):
          filter.forEachField { path, inner in
            if let whole = try? FieldPath("\(field).\(path)") { add(inner, at: whole) }
          }
        case .equals, .compare, .oneOf, .noneOf, .allOf, .allElements, .matches, .exists, .size, .type,
          .modulo, .bits:
          break
        }
      }
    }
    root.forEachField { add($1, at: $0) }
    return shapes
  }
}
