import GeoQuery

extension Console {
  /// Prints warnings, or under `--strict` fails with them.
  func raise(_ warnings: [QueryWarning], under arguments: Arguments) throws(QueryError) {
    guard arguments.has(QueryOptions.strict), let last = warnings.last else { return warnings.forEach(warn) }
    for warning in warnings.dropLast() { report(QueryError(warning)) }
    throw QueryError(last)
  }
}

extension QueryError {
  fileprivate init(_ warning: QueryWarning) {
    self.init(Code(rawValue: warning.code.rawValue), warning.namingFlags.message)
  }
}
