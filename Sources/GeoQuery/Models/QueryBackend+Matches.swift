extension QueryBackend {
  /// Returns the results in order, each decoded as by ``Document/decode(as:)``.
  public func find<Model: Decodable>(_ query: Query, as type: Model.Type) throws(QueryError) -> [Model] {
    try find(query).map { document throws(QueryError) in try document.decode(as: type) }
  }

  /// Returns the results in order, each decoded as by ``Document/decode(as:)``, with its distance if it has one.
  public func matches<Model: Decodable>(_ query: Query, as type: Model.Type) throws(QueryError)
    -> [ModelMatch<Model>]
  {
    try matches(query).map { match throws(QueryError) in try match.decode(as: type) }
  }

  /// Returns one page of a near query. The query's limit is the size of a page, and its skip counts only once.
  ///
  /// Pages neither repeat nor lose a result, whatever ties there are and whatever is inserted or removed between
  /// them. A result that is inserted nearer than the cursor belongs to an earlier page.
  ///
  /// - Parameters:
  ///   - query: The same query for every page.
  ///   - cursor: ``NearPage/next`` of the page before, or `nil` for the first.
  /// - Throws: `invalid-query` for a query that has no near, or has a sort, and `argument` for the cursor of a
  ///   query near another point.
  public func page(_ query: Query, after cursor: NearCursor? = nil) throws(QueryError) -> NearPage<Match> {
    try page(query, after: cursor, budget: nil)
  }

  /// Returns a near query's results, which are fetched as they are taken.
  ///
  /// - Throws: `invalid-query` for a query that has no near, or has a sort.
  public func lazyMatches(_ query: Query) throws(QueryError) -> LazyMatches<Match> {
    LazyMatches(
      pager: try NearPager(query), fetch: { query in try matches(query) }, convert: { $0 })
  }

  func page(_ query: Query, after cursor: NearCursor?, budget: Budget?) throws(QueryError) -> NearPage<Match>
  {
    try NearPager(query).page(after: cursor) { query in try matches(query, budget: budget) }
  }

  func matches(_ query: Query, budget: Budget?) throws(QueryError) -> [Match] {
    try search(for: query, within: budget).results { $0 }
  }
}

extension Match {
  /// Returns the model that the document stands for, as ``Document/decode(as:)`` does, with the distance.
  public func decode<Model: Decodable>(as type: Model.Type = Model.self) throws(QueryError) -> ModelMatch<
    Model
  > {
    ModelMatch(model: try document.decode(as: type), distance: distance)
  }
}

extension PreparedQuery {
  /// Returns whether `model` matches, as it would in a ``ModelCollection``.
  public func matches(model: some Encodable) throws(QueryError) -> Bool {
    let document = try Document(encoding: model)
    let queryable = document.withQueryableLocations ?? document
    let query = try query.inStoredForms(of: [queryable])
    return try (query == self.query ? self : PreparedQuery(query)).matches(queryable)
  }
}
