/// Something that answers queries: documents in memory, a data file, a MongoDB collection, or your own store.
///
/// A backend needs only ``forEach(matching:_:)`` and ``count(_:)``. With those, the engine gives it policies, time
/// limits, warnings and pipelines. The other requirements have defaults, and let a backend do more of that itself.
/// For a store whose calls are `async`, see ``AsyncBackend``.
public protocol QueryBackend {
  /// Calls `body` with each result in order, as it becomes known. An error from `body` ends the query.
  func forEach(matching query: Query, _ body: (Document) throws -> Void) throws

  /// Returns how many documents match, ignoring skip and limit.
  func count(_ query: Query) throws(QueryError) -> Int

  /// Returns what `request` needs to know of the fields. By default that is inferred from a sample.
  func schema(for request: SchemaRequest) throws(QueryError) -> CollectionSchema

  /// Calls `body` with each result of the search's query in order, and returns the warnings of the data.
  func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws -> [QueryWarning]

  /// Returns the documents of the search's results all at once. By default they are gathered one by one.
  func documents(of search: Search) throws(QueryError) -> [Document]

  /// Returns how many documents match the search's query, and the warnings of the data.
  func count(of search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning])

  /// Runs all of a search that has pipeline stages, or returns false to have the engine run them. By default it
  /// returns false.
  func aggregate(_ search: Search, _ body: (Match) throws -> Void) throws -> Bool
}

extension QueryBackend {
  /// Infers the schema from the first documents that ``forEach(matching:_:)`` gives.
  public func schema(for request: SchemaRequest) throws(QueryError) -> CollectionSchema {
    try CollectionSchema(of: self, for: request)
  }

  /// Runs the search through ``forEach(matching:_:)``, and looks for warnings in a sample.
  public func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws
    -> [QueryWarning]
  {
    var first: Document?
    try search.forEachMatch(from: self) { match in
      first = first ?? match.document
      try body(match)
    }
    let isPaged = search.query.skip > 0 || search.query.limit == 0
    return try warnings(of: search, hasMatch: first != nil || isPaged, firstResult: first)
  }

  /// Gathers the results of ``forEachMatch(of:_:)``.
  public func documents(of search: Search) throws(QueryError) -> [Document] { try search.results(\.document) }

  /// Runs the search through ``count(_:)``, and looks for warnings in a sample.
  public func count(of search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning]) {
    let count = try search.count(from: self)
    return (count, try warnings(of: search, hasMatch: count > 0, firstResult: nil))
  }

  /// Returns false.
  public func aggregate(_ search: Search, _ body: (Match) throws -> Void) throws -> Bool { false }

  private func warnings(of search: Search, hasMatch: Bool, firstResult: Document?) throws(QueryError)
    -> [QueryWarning]
  {
    guard search.raisesWarnings else { return [] }
    let sample = DataSample(of: preview(within: search.budget), under: search.query.policy)
    let warnings = sample.warnings(for: search.query, hasMatch: hasMatch, firstResult: firstResult)
    try search.budget?.check()
    return warnings
  }

  /// The data as ``forEach(matching:_:)`` gives it.
  package func preview(stating stated: CollectionSchema = CollectionSchema(), within budget: Budget?)
    -> DataPreview
  {
    var data = DataPreview(stating: stated) { query, visit throws(QueryError) in
      do {
        try DeferringBackend(base: self, budget: budget).forEach(matching: query) {
          guard visit($0) else { throw EnoughResults() }
        }
      } catch is EnoughResults {
      } catch {
        throw QueryError(anyError: error)
      }
    }
    data.searchLimit = 0
    return data
  }
}

extension CollectionSchema {
  /// Infers the schema of a backend of your own from its first documents.
  ///
  /// - Parameters:
  ///   - backend: The backend.
  ///   - location: The field that holds its locations, for requests that name none.
  ///   - request: What ``QueryBackend/schema(for:)`` was given.
  public init(of backend: some QueryBackend, location: FieldPath? = nil, for request: SchemaRequest)
    throws(QueryError)
  {
    var stated = CollectionSchema()
    stated.location = location
    try self.init(of: backend.preview(stating: stated, within: request.budget), for: request)
  }
}

/// Ends a backend's loop early.
struct EnoughResults: Error {}
