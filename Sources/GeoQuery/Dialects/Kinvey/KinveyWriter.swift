extension KinveyQuery {
  /// Writes `query` for Kinvey: as a predicate where one says the same, and otherwise in the REST ``query`` form.
  ///
  /// - Throws: `unsupported`, naming the construct, for a BSON date, a count, or a projection that does more
  ///   than select fields; `limit` if the result would be too large or deep to read back.
  public init(_ query: Query) throws(QueryError) { try self.init(query, prefersPredicate: true) }

  init(_ query: Query, prefersPredicate: Bool) throws(QueryError) {
    try query.validate()
    guard !query.wantsCount else {
      throw .inexpressible(
        "a count beside the documents", in: "Kinvey", hint: "count with a request of its own")
    }
    guard query.root.expressions.isEmpty else { throw .inexpressible("$expr", in: "Kinvey") }
    // Kinvey reads a limit of 0 as no limit.
    let selection = query.limit == 0 ? Query(root: .never) : Query(root: query.root, near: query.near)
    self.init()
    sort = Document(query.sort.map { ($0.path.text, $0.isAscending ? 1 : -1) })
    skip = query.skip
    limit = query.limit ?? 0
    fields = try Self.fields(of: query.projection)
    try document.requireReadableAsQuery()
    if selection.near == nil, selection.root == .always { return }
    if prefersPredicate, selection.near == nil, let predicate = KinveyPredicate(selection.root) {
      var candidate = self
      (candidate.format, candidate.arguments) = predicate.formatAndArguments
      // Reading it back finds a predicate that is too deep, or whose pattern does not survive being wrapped.
      if (try? candidate.document.requireReadableAsQuery()) != nil, (try? Query(candidate)) != nil {
        self = candidate
        return
      }
    }
    self.query = try Self.restFilter(of: selection)
    try document.requireReadableAsQuery()
  }

  private static func restFilter(of selection: Query) throws(QueryError) -> Document {
    var selection = selection
    if case .spherical(let center, let min, let max) = selection.near?.measure {
      // The filter writer prints the bounds of a pair as radians; Kinvey reads those numbers as miles.
      func inMiles(_ bound: Distance) -> Distance {
        .radians(Swift.min(bound.value(in: .miles), .greatestFiniteMagnitude))
      }
      selection.near?.measure = .spherical(center, min: min.map(inMiles), max: max.map(inMiles))
      selection.near?.spelling = .pair
    }
    let filter = try FilterWriter.document(for: selection.rootWithNearPlaced, near: selection.near)
    guard filter.withPacked({ $0.firstNested { $0.kind == .date } == nil }) else {
      throw .inexpressible(
        "a comparison with a BSON date, since its dates are strings", in: "Kinvey",
        hint: "compare with text such as 2021-03-01T09:00:00.000Z")
    }
    return filter
  }

  private static func fields(of projection: Projection?) throws(QueryError) -> [String] {
    guard let projection else { return [] }
    guard let odd = projection.entries.first(where: { $0.action != .include }) else {
      guard projection.isInclusion else {
        throw .inexpressible("a projection that excludes fields", in: "Kinvey")
      }
      return projection.entries.map(\.path.text)
    }
    throw .inexpressible(
      "a projection that \(odd.action == .exclude ? "excludes" : odd.isComputed ? "computes" : "cuts") \(odd.path.text.quoted)",
      in: "Kinvey", hint: "list the fields to keep; _id is always among them")
  }
}
