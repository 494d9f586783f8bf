extension Query {
  /// Whether it has `$$NOW` or Parse's `$relativeTime`.
  var readsClock: Bool {
    var isRelative = false
    root.forEachCondition { _, condition in if case .compare(_, _, .some) = condition { isRelative = true } }
    return isRelative || Pipeline(query: self).readsNow
  }

  /// The query as it would be read at the date `now`.
  func read(at now: Value) throws(QueryError) -> Query {
    let rewriter = FilterRewriter(
      leaf: { condition in
        guard case .compare(let comparison, _, let seconds?) = condition else { return condition }
        return .compare(comparison, now.later(bySeconds: seconds))
      }, expression: { $0.substituting(Bindings(now: now)) })
    return try revised { query throws(QueryError) in query.root = try rewriter.rewrite(query.root) }
  }
}

extension Value {
  /// This date, moved.
  func later(bySeconds seconds: Double) -> Value {
    guard case .date(let milliseconds) = self else { return self }
    return .date(milliseconds: milliseconds + Int64(seconds * 1000))
  }
}
