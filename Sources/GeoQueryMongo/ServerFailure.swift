import GeoQuery

/// What the driver or the server said when a command failed.
package struct ServerFailure: Error {
  enum Cause: Equatable {
    /// The server answered, with MongoDB's error code.
    case reply(code: Int)
    /// No server could be reached, or the connection broke.
    case network
    case authentication
    case timeout
    case busyPool
    case unreadableDocument
    case other
  }

  let message: String
  let cause: Cause

  init(_ message: String, cause: Cause = .other) {
    self.message = message
    self.cause = cause
  }

  /// MongoDB's error code, if the server answered at all.
  var code: Int? { if case .reply(let code) = cause { code } else { nil } }

  /// NoQueryExecutionPlans or IndexNotFound.
  var isMissingIndex: Bool { code == 291 || code == 27 }

  /// OptionNotSupportedOnView, which is the answer to a collation other than the view's own.
  var isCollationOfView: Bool { code == 167 }

  /// Whether the server went away, or is shutting or stepping down, so that another might answer.
  var isLossOfServer: Bool {
    cause == .network || [91, 189, 10107, 11600, 11602, 13435, 13436].contains(code)
  }

  /// Whether the server found fault with the command itself, and not with its own state or the user's rights.
  var isRefusal: Bool {
    guard let code, !isLossOfServer else { return false }
    // BadValue, FailedToParse, TypeMismatch, Overflow, InvalidPipelineOperator, CannotIndexParallelArrays and
    // ConversionFailure.
    if [2, 9, 14, 15, 168, 171, 241].contains(code) { return true }
    // From 10000 on, a code marks one check in the server's source; these few report its state.
    return code >= 10000 && ![11601, 13388, 14031, 46841].contains(code)
  }

  /// - Parameter isRestricted: Leaves out the server's message, which can quote a document or a policy's `require`.
  func error(isRestricted: Bool) -> QueryError {
    if cause == .unreadableDocument {
      return QueryError(.invalidData, "MongoDB: \(isRestricted ? "a document cannot be read" : message)")
    }
    let words = code.flatMap { isRestricted ? "error \($0)" : nil } ?? message
    // ExceededMemoryLimit, BSONObjectTooLarge, and the bounds of $lookup and $facet.
    if [146, 10334, 4568, 4_031_700].contains(code) { return QueryError(.limit, "MongoDB: \(words)") }
    if isRefusal { return QueryError(.invalidQuery, "MongoDB refused the query: \(words)") }
    if isCollationOfView {
      return QueryError(
        .unsupported, "the view has a collation of its own, which would change the answer",
        hint: "use the collection under it, or make the view without a collation")
    }
    let hint: String? =
      switch cause {
      case .authentication, .reply(code: 13), .reply(code: 18):
        "check the user, the password and authSource in the URI"
      case .network, .timeout: "check that the server is running, or allow it a longer time-out"
      case .busyPool: "raise maxPoolSize in the URI"
      case .reply, .unreadableDocument, .other: nil
      }
    return QueryError(.backend, "MongoDB: \(words)", hint: hint)
  }
}

extension QueryError {
  /// The error for whatever a command threw.
  package init(wrapping error: any Error) {
    self =
      error as? QueryError ?? (error as? ServerFailure)?.error(isRestricted: false)
      ?? QueryError(.backend, "\(error)")
  }
}
