import GeoQuery

/// An error as Kinvey reports it. Its SDKs check the name.
struct KinveyFailure: RESTFailure {
  enum Name: String {
    case badRequest = "BadRequest"
    case invalidQuerySyntax = "InvalidQuerySyntax"
    case parameterValueOutOfRange = "ParameterValueOutOfRange"
    case resultSetSizeExceeded = "ResultSetSizeExceeded"
    case missingConfiguration = "MissingConfiguration"
    case invalidCredentials = "InvalidCredentials"
    case insufficientCredentials = "InsufficientCredentials"
    case entityNotFound = "EntityNotFound"
    case appNotFound = "AppNotFound"
    case methodNotAllowed = "MethodNotAllowed"
    case internalError = "KinveyInternalErrorRetry"

    var status: Int {
      switch self {
      case .badRequest, .invalidQuerySyntax, .parameterValueOutOfRange, .resultSetSizeExceeded: 400
      case .invalidCredentials, .insufficientCredentials: 401
      case .missingConfiguration: 403
      case .entityNotFound, .appNotFound: 404
      case .methodNotAllowed: 405
      case .internalError: 500
      }
    }
  }

  private(set) var status: Int
  let name: Name
  let message: String

  init(_ name: Name, _ message: String) {
    status = name.status
    self.name = name
    self.message = message
  }

  init(_ overrun: LimitExceeded) {
    self.init(overrun.status >= 500 ? .internalError : .badRequest, overrun.message)
    status = overrun.status
  }

  init(_ declined: Declined) { self.init(.methodNotAllowed, declined.reason) }

  init(forbidding message: String) { self.init(.insufficientCredentials, message) }

  var body: Document { ["error": .string(name.rawValue), "description": .string(message), "debug": ""] }
}
