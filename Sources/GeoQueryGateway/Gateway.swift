import GeoQuery

/// The read side of a Parse or Kinvey backend: a REST request goes in, and its reply comes out.
///
///     let gateway = Gateway(database, options: Gateway.Options(applicationID: "app"))
///     let response = await gateway.response(to: Gateway.Request(
///       path: "/parse/classes/Cafe?limit=3", headers: [("X-Parse-Application-Id", "app")]))
///
/// A request gets the reply that the old server would give, a refusal of access, or status 405, which declines it.
///
/// It never writes and holds no socket, so it fits any web framework. Make one and share it: any number of tasks and
/// threads can use it at once.
public struct Gateway: Sendable {
  private let service: any RESTService
  private let timeLimit: Duration?
  private let memory: MemoryPool

  /// Creates a gateway to the collections of one app. It reads nothing yet.
  public init(_ database: QueryDatabase, options: Options) {
    let database = AppDatabase(database, options: options)
    service = options.api == .kinvey ? KinveyService(database) : ParseService(database)
    (timeLimit, memory) = (options.timeLimit, MemoryPool(limit: options.memoryLimit))
  }

  /// Checks that the options fit the data. Until they do, every read is declined.
  ///
  /// - Throws: `invalid-data` for a class that the data lacks, an empty `_SCHEMA`, or a prefix that nothing has;
  ///   `invalid-query` for a `require` on a name that is stored otherwise; `backend` if a server is down or empty.
  public func checkOptions() throws(QueryError) { try service.checkOptions(within: Budget(timeLimit)) }

  /// Answers a request without blocking Swift's cooperative threads. Every failure is a response too.
  ///
  /// Cancelling the task stops the work, on a database server as well, and gives the response for a time-out.
  public func response(to request: Request) async -> Response {
    let budget = Budget(timeLimit, memory: MemoryLease(from: memory))
    // The work's queue may keep the lease alive a moment longer than this call.
    defer { budget.memory?.shrink(to: 0) }
    let response = try? await budget.runBlocking { service.response(to: request, within: budget) }
    return response
      ?? service.response(to: request, past: .time(QueryError(.limit, "the request was cancelled")))
  }

  /// Answers a request on the calling thread, which waits for the database.
  public func blockingResponse(to request: Request) -> Response {
    service.response(to: request, within: Budget(timeLimit, memory: MemoryLease(from: memory)))
  }

  /// The response for a host that sets the budget itself, or that turns the request away before reading all of it.
  package func blockingResponse(to request: Request, within budget: Result<Budget, LimitExceeded>) -> Response
  {
    switch budget {
    case .success(let budget): service.response(to: request, within: budget)
    case .failure(let overrun): service.response(to: request, past: overrun)
    }
  }

  /// Reads all access rules, so that a server can fail or warn at start-up.
  package func survey() throws(QueryError) -> AccessSurvey { try service.survey() }
}

/// How the collections of an app stand.
package struct AccessSurvey: Sendable {
  package var collections: Set<String>
  /// The classes that `_SCHEMA` or the options define.
  package var defined: Set<String> = []
  /// The classes that have triggers in `_Hooks`.
  package var hooked: Set<String> = []
  /// A line for each reason that closes some collections.
  package var notes: [String] = []

  /// Notes the collections whose permissions are unknown, if there are any.
  mutating func note(unknown names: [String], remedy: String) {
    guard !names.isEmpty else { return }
    notes.append(
      "closed, since their permissions are unknown: \(names.joined(separator: ", ").abbreviated); \(remedy)")
  }
}
