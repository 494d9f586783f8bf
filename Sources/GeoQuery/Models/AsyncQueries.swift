/// A backend's calls, in a form that suspends the task and never blocks one of Swift's cooperative threads.
///
///     let found = try await places.async.find(query)
///
/// Each throws what the blocking call of its name does, or `CancellationError`. Cancelling the task stops the
/// work, on a server too. A backend of your own is stopped at its next result.
public struct AsyncQueries: Sendable {
  fileprivate let backend: any QueryBackend & Sendable
  fileprivate var timeLimit: Duration?

  /// Returns the same calls, each of which ends with `limit` once it has taken this long.
  public func timeLimit(_ limit: Duration) -> AsyncQueries {
    AsyncQueries(backend: backend, timeLimit: limit)
  }

  /// Returns the results in order, after skip, limit and projection.
  public func find(_ query: Query) async throws -> [Document] { try await matches(query).map(\.document) }

  /// Returns the results in order, each decoded as by ``Document/decode(as:)``.
  public func find<Model: Decodable & Sendable>(_ query: Query, as type: Model.Type) async throws -> [Model] {
    try await matches(query, as: type).map(\.model)
  }

  /// Returns the results in order, each with its distance if the query has a near condition.
  public func matches(_ query: Query) async throws -> [Match] {
    try await run { try backend.matches(query, budget: $0) }
  }

  /// Returns the results as models, each with its distance if the query has a near condition.
  public func matches<Model: Decodable & Sendable>(_ query: Query, as type: Model.Type) async throws
    -> [ModelMatch<Model>]
  {
    try await run { try backend.matches(query, budget: $0).map { try $0.decode(as: Model.self) } }
  }

  /// Returns one page of a near query, as ``QueryBackend/page(_:after:)`` does.
  public func page(_ query: Query, after cursor: NearCursor? = nil) async throws -> NearPage<Match> {
    try await run { try backend.page(query, after: cursor, budget: $0) }
  }

  /// Returns how many documents match, ignoring skip and limit.
  public func count(_ query: Query) async throws -> Int {
    try await run { try backend.search(for: query, result: .count, within: $0).total() }
  }

  private func run<Output: Sendable>(_ work: @escaping @Sendable (Budget) throws -> Output) async throws
    -> Output
  {
    let budget = Budget(timeLimit)
    return try await budget.runBlocking { try work(budget) }
  }
}

extension QueryBackend where Self: Sendable {
  /// The same calls for `async` code, where the blocking ones would hold up other tasks.
  public var async: AsyncQueries { AsyncQueries(backend: self) }
}
