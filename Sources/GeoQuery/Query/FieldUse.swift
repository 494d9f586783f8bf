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
  /// An expression reads it, and may compare it with this constant; or `$unwind` or `$lookup` does.
  case value(comparedWith: Value?)

  /// Whether it is near or a shape, or is on Kinvey's `_geoloc`, outside `$elemMatch`.
  func readsLocation(at place: FieldPlace) -> Bool {
    guard place.outer.isEmpty else { return false }
    return switch self {
    case .near, .condition(.within), .condition(.intersects): (try? FieldPath(strict: place.path.text)) != nil
    case .condition, .sort, .projection, .distinct, .value: place.path == .kinveyLocation
    }
  }
}

extension Query {
  /// Calls `visit` for every field that the query reads: in the filter, near, the sort and the projection.
  package func forEachField<Failure>(_ visit: (FieldPlace, FieldUse) throws(Failure) -> Void) throws(Failure)
  {
    try root.forEachCondition { place, condition throws(Failure) in try visit(place, .condition(condition)) }
    for expression in root.expressions { try expression.forEachField(visit) }
    if let near { try visit(FieldPlace(near.path), .near(near)) }
    for key in sort { try visit(FieldPlace(key.path), .sort) }
    try projection?.forEachField(visit)
  }

  /// The fields that it reads a location from.
  package var geoFields: [FieldPath] {
    var fields: [FieldPath] = []
    forEachField { place, use in if use.readsLocation(at: place) { fields.append(place.path) } }
    return fields.withoutRepeats
  }
}

extension Pipeline {
  /// Calls `visit` for every field of the stored documents that the client's query or a stage reads.
  func forEachStoredField<Failure>(_ visit: (FieldPlace, FieldUse) throws(Failure) -> Void) throws(Failure) {
    if let restriction = source.restriction {
      try restriction.written.forEachField(visit)
    } else {
      try source.forEachField(visit)
    }
    guard !stages.isEmpty else { return }
    let added = source.projection?.entries.filter(\.isComputed).map(\.path.root) ?? []
    try stages.forEachStoredField(besides: Set(added), visit)
  }
}

extension [Pipeline.Stage] {
  fileprivate func forEachStoredField<Failure>(
    besides added: Set<String>, _ visit: (FieldPlace, FieldUse) throws(Failure) -> Void
  ) throws(Failure) {
    var added = added
    for stage in self {
      for facet in stage.facets { try facet.stages.forEachStoredField(besides: added, visit) }
      try stage.forEachField { place, use throws(Failure) in
        if case .projection(let entry) = use, entry.isComputed { return }
        if !added.contains(place.segments[0].root) { try visit(place, use) }
      }
      if stage.replacesDocuments { return }
      added.formUnion(stage.addedFields.map(\.root))
    }
  }
}

extension Pipeline.Stage {
  /// Calls `visit` for every field that the stage itself reads of the documents that reach it.
  func forEachField<Failure>(_ visit: (FieldPlace, FieldUse) throws(Failure) -> Void) throws(Failure) {
    switch self {
    case .match(let filter): try Query(root: filter).forEachField(visit)
    case .sort(let keys): for key in keys { try visit(FieldPlace(key.path), .sort) }
    case .project(let projection), .set(let projection): try projection.forEachField(visit)
    case .distinct(let path): try visit(FieldPlace(path), .distinct)
    case .unwind(let unwind): try visit(FieldPlace(unwind.path), .value(comparedWith: nil))
    case .group(let group):
      try group.key.forEachField(visit)
      for output in group.outputs {
        try output.operand.forEachField(isSummed: output.accumulator.takesNumbers, visit)
      }
    case .join, .replaceRoot:
      if let path = join?.keys?.local { try visit(FieldPlace(path), .value(comparedWith: nil)) }
      for expression in expressions { try expression.forEachField(visit) }
    case .nearOutput, .skip, .limit, .count, .facet: break
    }
  }
}

extension Projection {
  fileprivate func forEachField<Failure>(_ visit: (FieldPlace, FieldUse) throws(Failure) -> Void)
    throws(Failure)
  {
    for entry in entries {
      try entry.elementFilter?.forEachCondition { place, condition throws(Failure) in
        try visit(place, .condition(condition))
      }
      try entry.expression?.forEachField(visit)
      try visit(FieldPlace(entry.path), .projection(entry))
    }
  }
}

extension QueryExpression {
  fileprivate func forEachField<Failure>(
    isSummed: Bool = false, _ visit: (FieldPlace, FieldUse) throws(Failure) -> Void
  ) throws(Failure) {
    func use(_ path: FieldPath, _ constant: Value?) throws(Failure) {
      try visit(FieldPlace(path), .value(comparedWith: constant))
    }
    if isSummed { try forEachSummand(use) } else { try forEachPath(use) }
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
    case .nearPlace, .expression: break
    }
  }

  /// The fields that it tests, outside `$elemMatch`.
  package var paths: [FieldPath] {
    var paths: [FieldPath] = []
    forEachCondition { place, _ in if place.outer.isEmpty { paths.append(place.path) } }
    for expression in expressions { expression.forEachPath { path, _ in paths.append(path) } }
    return paths
  }

  /// What its `$expr`s hold.
  package var expressions: [QueryExpression] {
    switch self {
    case .expression(let test): return [test]
    case .and(let nodes, _), .or(let nodes), .nor(let nodes):
      var expressions: [QueryExpression] = []
      for node in nodes {
        if case .field = node { continue }
        expressions += node.expressions
      }
      return expressions
    case .field, .itself, .nearPlace: return []
    }
  }

  /// Whether it reads `$$ROOT`, and so more than ``paths``.
  var readsWholeDocument: Bool { expressions.contains(where: \.readsWholeDocument) }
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
