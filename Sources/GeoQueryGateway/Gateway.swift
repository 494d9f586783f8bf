import GeoQuery

/// The read side of a Parse or Kinvey backend: a REST request goes in, and its reply comes out.
///
///     let gateway = Gateway(database, options: Gateway.Options(applicationID: "app"))
///     let response = await gateway.response(to: Gateway.Request(
///       path: "/parse/classes/Cafe?limit=3", headers: [("X-Parse-Application-Id", "app")]))
///
/// It applies the app's access control, never writes, and holds no socket, so it fits any web framework. Make one
/// and share it: any number of tasks and threads can use it at once.
public struct Gateway: Sendable {
  private let service: any RESTService
  private let timeLimit: Duration?

  /// Creates a gateway to the collections of one app. It reads nothing yet.
  public init(_ database: QueryDatabase, options: Options) {
    timeLimit = options.timeLimit
    service = options.api == .kinvey ? KinveyService(database, options) : ParseService(database, options)
  }

  /// Answers a request without blocking Swift's cooperative threads. Every failure is a response too.
  ///
  /// Cancelling the task stops the work, on a database server as well, and gives the response for a time-out.
  public func response(to request: Request) async -> Response {
    let budget = Budget(timeLimit)
    let response = try? await budget.runBlocking { service.response(to: request, within: budget) }
    return response ?? service.response(to: .time(QueryError(.limit, "the request was cancelled")))
  }

  /// Answers a request on the calling thread, which waits for the database.
  public func blockingResponse(to request: Request) -> Response {
    service.response(to: request, within: Budget(timeLimit))
  }

  /// The response to a request that its host turns away before reading all of it.
  package func response(to overrun: Overrun) -> Response { service.response(to: overrun) }

  /// Reads what every request needs, so that a server can fail as it starts.
  package func prepare() throws(QueryError) { try service.prepare(within: Budget(timeLimit)) }
}

/// One REST API.
protocol RESTService: Sendable {
  func response(to request: Gateway.Request, within budget: Budget) -> Gateway.Response
  func response(to overrun: Overrun) -> Gateway.Response
  func prepare(within budget: Budget) throws(QueryError)
}
