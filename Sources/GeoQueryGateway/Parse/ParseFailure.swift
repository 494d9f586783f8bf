import GeoQuery

/// An error as Parse Server reports it.
struct ParseFailure: Error {
  /// The codes that Parse's SDKs know.
  enum Code: Int {
    case internalError = 1
    case objectNotFound = 101
    case invalidQuery = 102
    case invalidKeyName = 105
    case invalidJSON = 107
    case commandUnavailable = 108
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
  /// What went wrong on the server's side.
  var cause: QueryError?

  init(status: Int, _ code: Code? = nil, _ message: String) {
    self.status = status
    self.code = code
    self.message = message
  }

  init(_ code: Code, _ message: String) {
    self.init(status: code == .objectNotFound ? 404 : code == .internalError ? 500 : 400, code, message)
  }

  init(_ overrun: Overrun) {
    let code: Code =
      switch overrun {
      case .requestSize: .objectTooLarge
      case .connections: .requestLimitExceeded
      case .time: .timeout
      case .work: .inefficientQuery
      }
    self.init(status: overrun.status, code, overrun.message)
  }

  /// The failure for whatever answering a request threw.
  init(_ error: any Error, within budget: Budget) {
    if let failure = error as? ParseFailure {
      self = failure
    } else if let overrun = Overrun(error, within: budget) {
      self.init(overrun)
    } else if let error = error as? QueryError, !error.isServerFault {
      let code: Code =
        error.code == .forbidden
        ? .operationForbidden : error.code == .unsupported ? .commandUnavailable : .invalidJSON
      self.init(code, error.clientMessage)
    } else {
      self.init(.internalError, "the server could not read its data")
      cause = QueryError(anyError: error)
    }
  }

  /// Reads a part of the request's address or parameters, where all but bad JSON is `invalidQuery`.
  static func readingParameters<Output>(_ read: () throws -> Output) throws -> Output {
    do { return try read() } catch let error as QueryError where error.code == .invalidQuery {
      throw ParseFailure(.invalidQuery, error.clientMessage)
    }
  }

  static var notFound: ParseFailure { ParseFailure(.objectNotFound, "Object not found.") }
  static var badToken: ParseFailure { ParseFailure(.invalidSessionToken, "Invalid session token") }
  static var noRoute: ParseFailure { ParseFailure(status: 404, nil, "there is no such route") }
  static var write: ParseFailure { ParseFailure(status: 405, .operationForbidden, "this server only reads") }

  static func unauthorized(_ reason: String) -> ParseFailure {
    ParseFailure(status: 403, nil, "unauthorized: \(reason)")
  }

  var body: Document {
    code.map { ["code": Value($0.rawValue), "error": .string(message)] } ?? ["error": .string(message)]
  }
}
