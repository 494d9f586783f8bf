/// The bounds on a query, a document and a batch line.
@usableFromInline package enum Limits {
  @inlinable package static var maxBytes: Int { 16 << 20 }
  package static var maxDepth: Int { 100 }

  /// The error for `subject`, such as "the query", being past ``maxBytes``.
  package static func tooLarge(_ subject: String) -> QueryError {
    QueryError(.limit, "\(subject) is larger than 16 MiB")
  }

  /// The error for `subject` being past ``maxDepth``.
  package static func tooDeep(_ subject: String) -> QueryError {
    QueryError(.limit, "\(subject) is nested more than \(maxDepth) levels deep")
  }
}
