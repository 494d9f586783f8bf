import GeoQuery

/// The bounds on one request.
package enum RequestLimits {
  /// The target and the body, each.
  package static var bytes: Int { 2 << 20 }
  static var replyBytes: Int { 64 << 20 }
  /// What one find, sub-query or include may read.
  static var objects: Int { 500_000 }
  /// Sub-queries and constraints on relations, at any depth.
  static var subqueries: Int { 100 }
  static var includePaths: Int { 200 }
  static var includeDepth: Int { 16 }
}

/// A limit that a request ran into. Each API words it in its own way.
package enum LimitExceeded: Error, Sendable {
  case requestSize
  /// Other requests hold the connections or the memory.
  case busy
  case time(QueryError)
  /// The request asks for too much, as the message says.
  case work(String)

  static var replySize: LimitExceeded {
    .work(
      "the reply would be larger than \(RequestLimits.replyBytes >> 20) MiB; ask for fewer objects or keys")
  }

  /// Tells a time-out from the other limits of the engine. Any other error is `nil`.
  init?(_ error: any Error, within budget: Budget) {
    if let overrun = error as? LimitExceeded {
      self = overrun
    } else if let error = error as? QueryError, error.code == .limit {
      let isLate = budget.isCancelled || budget.remaining == .zero
      self = isLate ? .time(error) : budget.memory?.wasCrowdedOut == true ? .busy : .work(error.clientMessage)
    } else {
      return nil
    }
  }

  var message: String {
    switch self {
    case .requestSize: "the request is larger than \(RequestLimits.bytes >> 20) MiB"
    case .busy: "the server has too many requests in hand; try again later"
    case .time(let error): error.message
    case .work(let message): message
    }
  }

  /// A request that would only fail again is no 5xx, since the SDKs retry those.
  var status: Int {
    switch self {
    case .requestSize: 413
    case .busy: 503
    case .time, .work: 400
    }
  }
}

extension QueryError {
  /// The message and the hint, on one line.
  var clientMessage: String { hint.map { "\(message); \($0)" } ?? message }
}
