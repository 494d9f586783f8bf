extension Budget {
  /// The budget of the work on this thread, for patterns as they are read, and for geometry, whose functions neither
  /// take one nor throw.
  ///
  /// Once it is spent, long geometry operations return an invalid result, which ``limiting(to:_:)`` discards.
  @TaskLocal package static var current: Budget?

  var isSpent: Bool { (try? check()) == nil }

  /// Runs `work` with `budget` as the current one, and throws `limit` if that is spent by the end.
  @inline(__always)
  static func limiting<Output>(to budget: Budget?, _ work: () -> Output) throws(QueryError) -> Output {
    guard let budget else { return work() }
    let output = $current.withValue(budget, operation: work)
    try budget.check()
    return output
  }
}

/// Counts the steps of a long loop, and looks at ``Budget/current`` after every so many.
struct DeadlinePoller {
  private var steps = 0
  private var isSpent = false

  /// Whether the loop must stop.
  @inline(__always)
  mutating func isOverBudget(after count: Int = 1) -> Bool {
    steps &+= count
    if _slowPath(steps >= 1024) { (steps, isSpent) = (0, Budget.current?.isSpent == true) }
    return isSpent
  }
}
