extension Query {
  /// Reads a Kinvey query.
  ///
  /// - Throws: `syntax` with the place in the predicate, `argument`, `invalid-geometry`, `invalid-query`,
  ///   `unsupported` for what no MongoDB filter can say, or `limit`.
  public init(_ kinvey: KinveyQuery) throws(QueryError) {
    self = try KinveyReader.selection(of: kinvey)
    try Parameter.requireNotNegative(kinvey.skip, "skip")
    try Parameter.requireNotNegative(kinvey.limit, "limit")
    if !kinvey.sort.isEmpty { sort = try kinvey.sort.withPacked(SortKey.keys(in:)) }
    skip = kinvey.skip
    limit = kinvey.limit == 0 ? nil : kinvey.limit
    if !kinvey.fields.isEmpty {
      projection = try Projection(including: kinvey.fields.map(FieldPath.init(strict:)))
    }
  }

  /// Creates a query from a predicate, as Kinvey's SDK does: `Query(format: "_geoloc = %@", circle)`.
  ///
  /// A mistake is thrown when the query is translated or run. To have it thrown at once, read a ``KinveyQuery``.
  public init(format: String, _ arguments: any KinveyArgument...) {
    self.init(format: format, argumentArray: arguments)
  }

  /// Creates a query from a predicate and a list of its arguments.
  public init(format: String, argumentArray: [any KinveyArgument]) {
    do {
      self = try Query(KinveyQuery(format: format, arguments: argumentArray))
    } catch {
      self = Query(Filter(builderError: error))
    }
  }
}

private enum KinveyReader {
  /// The filter and near, from whichever form is present.
  static func selection(of kinvey: KinveyQuery) throws(QueryError) -> Query {
    guard let format = kinvey.format else {
      guard kinvey.arguments.isEmpty else {
        throw QueryError(.argument, "there are arguments, but no format to take them")
      }
      guard let filter = kinvey.query else { return Query() }
      return try selection(rest: filter)
    }
    guard kinvey.query == nil else {
      throw QueryError(.invalidQuery, "a Kinvey query has either 'format' or 'query', not both")
    }
    let bindings = KinveyBindings(arguments: kinvey.arguments, variables: kinvey.variables)
    var query = Query(root: try KinveyParser.parse(format, bindings: bindings))
    func review(_ argument: Value) {
      guard query.readerWarnings.isEmpty, let warning = KinveyConstant.ignoredKey(in: argument) else {
        return
      }
      query.readerWarnings = [warning]
    }
    for argument in kinvey.arguments { review(argument) }
    for variable in kinvey.variables { review(variable.value) }
    return query
  }

  /// The REST form is a filter document, except for its dates and the unit of its distances.
  private static func selection(rest filter: Document) throws(QueryError) -> Query {
    let filter = try KinveyConstant.datesAsText(in: .document(filter)).documentValue ?? filter
    var query = try FilterReader.query(from: filter)
    if case .spherical(let center, let min, let max) = query.near?.measure {
      func inMiles(_ bound: Distance) -> Distance { bound.unit == .radians ? .miles(bound.value) : bound }
      query.near?.measure = .spherical(center, min: min.map(inMiles), max: max.map(inMiles))
    }
    return query
  }
}
