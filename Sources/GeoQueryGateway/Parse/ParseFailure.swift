import GeoQuery

/// An error as Parse Server reports it.
struct ParseFailure: RESTFailure {
  /// The codes that Parse's SDKs know.
  enum Code: Int {
    case objectNotFound = 101
    case invalidQuery = 102
    case invalidKeyName = 105
    case invalidJSON = 107
    case objectTooLarge = 116
    case operationForbidden = 119
    case timeout = 124
    case inefficientQuery = 154
    case requestLimitExceeded = 155
    case invalidSessionToken = 209
  }

  let status: Int
  let code: Code?
  let message: String

  init(status: Int, _ code: Code? = nil, _ message: String) {
    self.status = status
    self.code = code
    self.message = message
  }

  init(_ code: Code, _ message: String) {
    self.init(status: code == .objectNotFound ? 404 : 400, code, message)
  }

  init(_ overrun: LimitExceeded) {
    let code: Code =
      switch overrun {
      case .requestSize: .objectTooLarge
      case .busy: .requestLimitExceeded
      case .time: .timeout
      case .work: .inefficientQuery
      }
    self.init(status: overrun.status, code, overrun.message)
  }

  init(_ declined: Declined) { self.init(status: 405, .operationForbidden, declined.reason) }

  init(forbidding message: String) { self.init(.operationForbidden, message) }

  static var notFound: ParseFailure { ParseFailure(.objectNotFound, "Object not found.") }
  static var badToken: ParseFailure { ParseFailure(.invalidSessionToken, "Invalid session token") }

  static func unauthorized(_ reason: String) -> ParseFailure {
    ParseFailure(status: 403, nil, "unauthorized: \(reason)")
  }

  var body: Document {
    code.map { ["code": Value($0.rawValue), "error": .string(message)] } ?? ["error": .string(message)]
  }
}
