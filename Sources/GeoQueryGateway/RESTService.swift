import GeoQuery

/// One REST API.
protocol RESTService: Sendable {
  associatedtype Failure: RESTFailure

  var database: AppDatabase { get }

  /// The headers of any response to `request`.
  func headers(for request: Gateway.Request) -> [(name: String, value: String)]
  /// The body of a status 200.
  func reply(to request: Gateway.Request, in store: Store) throws -> [UInt8]
  func checkOptions(within budget: Budget) throws(QueryError)
  func survey() throws(QueryError) -> AccessSurvey
}

/// An error as one API reports it.
protocol RESTFailure: Error {
  var status: Int { get }
  var body: Document { get }

  init(_ overrun: LimitExceeded)
  /// Status 405.
  init(_ declined: Declined)
  /// A query that a policy forbids.
  init(forbidding message: String)
}

/// A request whose reply the gateway does not know for certain, and so leaves to the old server.
struct Declined: Error {
  let reason: String

  init(_ reason: String) { self.reason = reason }

  static var write: Declined { Declined("this server only reads") }
  static var route: Declined { Declined("this server does not have the route") }

  static func triggers(on name: String) -> Declined {
    Declined("\(name.quoted) has triggers, which do not run on this server")
  }
}

extension RESTService {
  func response(to request: Gateway.Request, within budget: Budget) -> Gateway.Response {
    let headers = headers(for: request)
    do {
      guard request.mayBeRead else { throw Declined.write }
      guard max(request.body.count, request.path.utf8.count) <= RequestLimits.bytes else {
        throw LimitExceeded.requestSize
      }
      // A query's tree and its compiled form are many times the size of its text.
      try budget.memory?.grow(by: 32 * (request.body.count + request.path.utf8.count))
      let body = try reply(to: request, in: Store(database: database, budget: budget))
      return Gateway.Response(status: 200, headers: headers, body: body)
    } catch {
      let (failure, cause) = failure(for: error, within: budget)
      return Gateway.Response(failure, headers: headers, cause: cause)
    }
  }

  func response(to request: Gateway.Request, past overrun: LimitExceeded) -> Gateway.Response {
    Gateway.Response(
      request.mayBeRead ? Failure(overrun) : Failure(Declined.write), headers: headers(for: request))
  }

  /// Any error but an access refusal, a limit or a known error of the old server declines the request. An internal
  /// error may name hosts or quote data, so the client does not see it.
  private func failure(for error: any Error, within budget: Budget) -> (Failure, cause: QueryError?) {
    if let failure = error as? Failure { return (failure, nil) }
    if let declined = error as? Declined { return (Failure(declined), nil) }
    if let overrun = LimitExceeded(error, within: budget) { return (Failure(overrun), nil) }
    let error = QueryError(anyError: error)
    switch error.code {
    case .forbidden: return (Failure(forbidding: error.clientMessage), nil)
    case .backend, .invalidData: return (Failure(Declined("this server could not read its data")), error)
    default: return (Failure(Declined(error.clientMessage)), nil)
    }
  }
}
