/// One use that a query makes of a field.
///
/// Policies, file scans and the schema all learn a query's fields from ``Query/forEachField(_:)``. Its switches have no
/// `default`, so a new node does not compile until it says what it reads.
package enum FieldUse {
  case condition(Condition)
  case near(Near)
  case sort
  case projection(Projection.Entry)
  case distinct

  /// Whether it is near or a shape, or is on Kinvey's `_geoloc`, outside `$elemMatch`.
  func readsLocation(at place: FieldPlace) -> Bool {
    guard place.outer.isEmpty else { return false }
    return switch self {
    case .near, .condition(.within), .condition(.intersects): (try? FieldPath(strict: place.path.text)) != nil
    case .condition, .sort, .projection, .distinct: place.path == .kinveyLocation
    }
  }
}

extension Query {
  /// Calls `visit` for every field that the query reads: in the filter, near, the sort and the projection.
  package func forEachField<Failure>(_ visit: (FieldPlace, FieldUse) throws(Failure) -> Void) throws(Failure)
  {
    try root.forEachCondition { place, condition throws(Failure) in try visit(place, .condition(condition)) }
    if let near { try visit(FieldPlace(near.path), .near(near)) }
    for key in sort { try visit(FieldPlace(key.path), .sort) }
    for entry in projection?.entries ?? [] {
      try entry.elementFilter?.forEachCondition { place, condition throws(Failure) in
        try visit(place, .condition(condition))
      }
      try visit(FieldPlace(entry.path), .projection(entry))
    }
  }

  /// The fields that it reads a location from.
  package var geoFields: [FieldPath] {
    var (fields, seen) = ([FieldPath](), Set<FieldPath>())
    forEachField { place, use in
      if use.readsLocation(at: place), seen.insert(place.path).inserted { fields.append(place.path) }
    }
    return fields
  }
}

extension Pipeline {
  /// Calls `visit` for every field of the stored documents that the client's query or a stage reads.
  func forEachStoredField<Failure>(_ visit: (FieldPlace, FieldUse) throws(Failure) -> Void) throws(Failure) {
    try source.written.forEachField(visit)
    var added = Set<String>()
    for stage in stages {
      added.formUnion(stage.addedFields.map(\.root))
      try stage.forEachField { place, use throws(Failure) in
        if !added.contains(place.segments[0].root) { try visit(place, use) }
      }
    }
  }
}

extension Pipeline.Stage {
  /// Calls `visit` for every field that the stage reads of the documents that reach it.
  func forEachField<Failure>(_ visit: (FieldPlace, FieldUse) throws(Failure) -> Void) throws(Failure) {
    var query = Query()
    switch self {
    case .match(let filter): query.root = filter
    case .sort(let keys): query.sort = keys
    case .project(let projection): query.projection = projection
    case .distinct(let path): return try visit(FieldPlace(path), .distinct)
    case .nearOutput, .skip, .limit, .count: return
    }
    try query.forEachField(visit)
  }

  /// The fields that it makes, which later stages read in place of any stored ones.
  var addedFields: [FieldPath] {
    switch self {
    case .nearOutput(let output): output.paths
    case .project(let projection): projection.entries.filter(\.isComputed).map(\.path)
    case .count(let key): [key]
    case .match, .sort, .skip, .limit, .distinct: []
    }
  }
}

extension FilterNode {
  /// Calls `visit` for every condition at any depth, a group before its children.
  package func forEachCondition<Failure>(
    inside outer: [FieldPath] = [], _ visit: (FieldPlace, Condition) throws(Failure) -> Void
  ) throws(Failure) {
    switch self {
    case .field(let path, let conditions):
      try conditions.forEach(at: FieldPlace(path, inside: outer), visit)
    case .itself(let conditions):
      if let array = FieldPlace(elementsOf: outer) { try conditions.forEach(at: array, visit) }
    case .and(let nodes, _), .or(let nodes), .nor(let nodes):
      for node in nodes { try node.forEachCondition(inside: outer, visit) }
    case .nearPlace: break
    }
  }

  /// The fields that it tests, outside `$elemMatch`.
  package var paths: [FieldPath] {
    var paths: [FieldPath] = []
    forEachCondition { place, _ in if place.outer.isEmpty { paths.append(place.path) } }
    return paths
  }
}

extension [Condition] {
  fileprivate func forEach<Failure>(
    at place: FieldPlace, _ visit: (FieldPlace, Condition) throws(Failure) -> Void
  ) throws(Failure) {
    for condition in self {
      try visit(place, condition)
      try condition.negatedConditions.forEach(at: place, visit)
      for test in condition.elementTests { try test.forEachCondition(inside: place.segments, visit) }
    }
  }
}
