import GeoQuery

/// A collection or a view on a MongoDB server, which answers the same queries as a `LocalCollection`. It only reads.
///
///     let places = try MongoCollection(uri: "mongodb://localhost/app", collection: "places")
///     let found = try await places.async.find(query)
///
/// Tasks may share one. Its own methods block until the server answers, and those of `async` do not. Text is
/// compared by its bytes, whatever the collection's default collation.
public struct MongoCollection: QueryBackend, Sendable {
  package let server: MongoServer
  package let database: String
  package let name: String

  /// Names a collection, with a pool of its own. For several, use ``MongoDatabase``.
  ///
  /// - Parameters:
  ///   - uri: A connection string that names the database. Credentials and TLS options go here too. No
  ///     error repeats it.
  ///   - collection: The collection's name.
  ///   - timeout: The longest wait for any one answer. By default the URI's own options apply, or else 30
  ///     seconds.
  /// - Throws: `argument` for a bad URI or name, or `backend` without the `MongoDB` trait or without libmongoc.
  public init(uri: String, collection: String, timeout: Duration? = nil) throws(QueryError) {
    self = try MongoDatabase(uri: uri, timeout: timeout).collection(named: collection)
  }

  package init(server: MongoServer, database: String, name: String) {
    self.server = server
    self.database = database
    self.name = name
  }

  /// Calls `body` with each result in order, a batch from the server at a time.
  ///
  /// - Throws: `backend` if the server fails, also part of the way through; `invalid-query` if it refuses
  ///   the query; or what `body` throws.
  public func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    try search(for: query).forEachResult { try body($0.document) }
  }

  /// Returns how many documents match, ignoring skip and limit. The query may hold a near condition.
  public func count(_ query: Query) throws(QueryError) -> Int {
    try search(for: query, result: .count).total()
  }

  package func forEach(matching query: Query, budget: Budget?, _ body: (Document) throws -> Void) throws {
    let mongo = try MongoQuery(query)
    try reportingFailures(isRestricted: query.isRestricted, needing: query.requiredMongoIndex) {
      do {
        try sendFind(mongo.document, budget: budget, body)
      } catch let failure as ServerFailure {
        try ViewSearch(self, after: failure, of: query, budget: budget).forEachResult(body)
      }
    }
  }

  package func count(_ query: Query, budget: Budget?) throws(QueryError) -> Int {
    var unpaged = query.forCounting
    (unpaged.skip, unpaged.limit) = (0, nil)
    let filter = try MongoQuery(unpaged).filter
    do {
      return try reportingFailures(isRestricted: query.isRestricted, needing: query.requiredMongoIndex) {
        do {
          // Only the count command takes near and matches exactly as find does, but with no filter it estimates.
          return try filter.isEmpty
            ? sendCountStage(filter, budget: budget) : sendCount(filter, budget: budget)
        } catch let failure as ServerFailure {
          return try ViewSearch(self, after: failure, of: unpaged, budget: budget).count()
        }
      }
    } catch {
      throw QueryError(wrapping: error)
    }
  }

  /// Counts as the drivers' `countDocuments` does, which refuses near.
  package func countDocuments(_ filter: Document) throws(QueryError) -> Int {
    do {
      return try sendCountStage(filter, budget: nil)
    } catch {
      throw QueryError(wrapping: error)
    }
  }

  /// Runs a pipeline as it is written. `index` is the one that its `$geoNear` needs, for the error without it.
  package func aggregate(
    _ stages: [Document], budget: Budget?, isRestricted: Bool = false, needing index: MongoIndex? = nil,
    _ body: (Document) throws -> Void
  ) throws {
    try reportingFailures(isRestricted: isRestricted, needing: index) {
      try sendAggregate(stages, budget: budget, body)
    }
  }

  /// Runs the `distinct` command.
  package func distinct(
    _ key: String, filter: Document, budget: Budget?, isRestricted: Bool = false,
    needing index: MongoIndex? = nil
  ) throws(QueryError) -> [Value] {
    let command: Document = ["distinct": .string(name), "key": .string(key), "query": .document(filter)]
    do {
      return try reportingFailures(isRestricted: isRestricted, needing: index) {
        try server.run(command.withReadOptions(budget), in: database, budget: budget)["values"]?.arrayValue
          ?? []
      }
    } catch {
      throw QueryError(wrapping: error)
    }
  }

  /// Sends the arguments of `find` as they are, unchecked. Failures of the server are ``ServerFailure``s.
  package func forEach(find arguments: Document, _ body: (Document) throws -> Void) throws {
    var command: Document = ["find": .string(name)]
    for (key, value) in arguments where key != "countFilter" { command.append(key, value) }
    try server.forEach(.verbatim(command), in: database, budget: nil, body)
  }

  // MARK: Commands

  func sendFind(_ arguments: Document, budget: Budget?, _ body: (Document) throws -> Void) throws {
    var options = arguments
    (options["filter"], options["countFilter"]) = (nil, nil)
    let command = CursorCommand.find(
      collection: name, filter: arguments["filter"]?.documentValue ?? [:],
      options: options.withReadOptions(budget))
    try server.forEach(command, in: database, budget: budget, body)
  }

  private func sendAggregate(_ stages: [Document], budget: Budget?, _ body: (Document) throws -> Void) throws
  {
    let command = CursorCommand.aggregate(
      collection: name, stages: stages, options: Document().withReadOptions(budget))
    try server.forEach(command, in: database, budget: budget, body)
  }

  private func sendCount(_ filter: Document, budget: Budget?) throws -> Int {
    let command: Document = ["count": .string(name), "query": .document(filter)]
    let reply = try server.run(command.withReadOptions(budget), in: database, budget: budget)
    guard let count = reply["n"]?.intValue else { throw ServerFailure("the reply holds no count") }
    return count
  }

  private func sendCountStage(_ filter: Document, budget: Budget?) throws -> Int {
    var count = 0
    try sendAggregate([["$match": .document(filter)], ["$count": "n"]], budget: budget) {
      count += $0["n"]?.intValue ?? 0
    }
    return count
  }

  /// Turns a ``ServerFailure`` into a `QueryError`, and lets what the caller's closure throws pass.
  private func reportingFailures<Output>(
    isRestricted: Bool, needing index: MongoIndex?, _ work: () throws -> Output
  ) throws -> Output {
    do {
      return try work()
    } catch let failure as ServerFailure {
      guard failure.isMissingIndex, let index else { throw failure.error(isRestricted: isRestricted) }
      throw QueryError(
        .backend,
        "MongoDB needs a \(index.kind.rawValue) index on \(index.path.text.quoted) to answer a near query",
        hint: "run \(index.createCall(collection: name))")
    }
  }
}

extension Document {
  /// With the time that is left, and the collation that compares bytes, as every other backend does.
  func withReadOptions(_ budget: Budget?, overridesCollation: Bool = true) -> Document {
    var options = self
    if overridesCollation { options.append("collation", ["locale": "simple"]) }
    if let time = budget?.remaining { options.append("maxTimeMS", .int64(Int64(time.wholeMilliseconds))) }
    return options
  }
}

extension Duration {
  /// Rounded up, and from 1 to the most that the driver and the server take. To them 0 is no limit.
  var wholeMilliseconds: Int32 {
    Int32(max(1, min((self / .milliseconds(1)).rounded(.up), Double(Int32.max))))
  }
}
