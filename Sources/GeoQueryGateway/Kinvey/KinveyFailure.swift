import GeoQuery

/// An error as Kinvey reports it. Its SDKs go by the name.
struct KinveyFailure: Error {
  enum Name: String {
    case badRequest = "BadRequest"
    case invalidQuerySyntax = "InvalidQuerySyntax"
    case parameterValueOutOfRange = "ParameterValueOutOfRange"
    case invalidIdentifier = "InvalidIdentifier"
    case resultSetSizeExceeded = "ResultSetSizeExceeded"
    case featureUnavailable = "FeatureUnavailable"
    case invalidCredentials = "InvalidCredentials"
    case insufficientCredentials = "InsufficientCredentials"
    case entityNotFound = "EntityNotFound"
    case appNotFound = "AppNotFound"
    case routeNotFound = "NotFound"
    case methodNotAllowed = "MethodNotAllowed"
    case internalError = "KinveyInternalErrorRetry"

    var status: Int {
      switch self {
      case .badRequest, .invalidQuerySyntax, .parameterValueOutOfRange, .invalidIdentifier,
        .resultSetSizeExceeded, .featureUnavailable:
        400
      case .invalidCredentials, .insufficientCredentials: 401
      case .entityNotFound, .appNotFound, .routeNotFound: 404
      case .methodNotAllowed: 405
      case .internalError: 500
      }
    }
  }

  private(set) var status: Int
  let name: Name
  let message: String
  /// What went wrong on the server's side.
  private(set) var cause: QueryError?

  init(_ name: Name, _ message: String) {
    status = name.status
    self.name = name
    self.message = message
  }

  init(_ overrun: Overrun) {
    self.init(overrun.status >= 500 ? .internalError : .badRequest, overrun.message)
    status = overrun.status
  }

  /// The failure for whatever answering a request threw.
  init(_ error: any Error, within budget: Budget) {
    if let failure = error as? KinveyFailure {
      self = failure
    } else if let overrun = Overrun(error, within: budget) {
      self.init(overrun)
    } else if let error = error as? QueryError, !error.isServerFault {
      let name: Name =
        error.code == .forbidden
        ? .insufficientCredentials : error.code == .unsupported ? .featureUnavailable : .invalidQuerySyntax
      self.init(name, error.clientMessage)
    } else {
      self.init(.internalError, "the server could not read its data")
      cause = QueryError(anyError: error)
    }
  }

  var body: Document { ["error": .string(name.rawValue), "description": .string(message), "debug": ""] }
}
