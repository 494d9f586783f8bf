import Synchronization

/// The time and memory that one request may take, and whether its caller still wants the answer.
///
/// Long loops call ``check()`` every so often. Work that blocks elsewhere registers with ``onCancel(_:during:)``.
package final class Budget: Sendable {
  private let limit: (length: Duration, end: ContinuousClock.Instant)?
  /// Grow this before a large allocation. If `nil`, memory is not counted.
  package let memory: MemoryLease?
  private let wasCancelled = Atomic(false)
  private let handlers = Mutex<(next: Int, waiting: [Int: @Sendable () -> Void])>((0, [:]))

  /// Starts the clock. With no limit, only ``cancel()`` ends the work.
  package init(_ timeLimit: Duration? = nil, memory: MemoryLease? = nil) {
    self.memory = memory
    // A longer time would overflow the clock.
    limit = timeLimit.map { ($0, .now + max(.zero, min($0, .seconds(Int32.max)))) }
  }

  /// The time that is left, if there is a limit. It is never negative.
  package var remaining: Duration? { limit.map { max(.zero, $0.end - .now) } }

  package var isCancelled: Bool { wasCancelled.load(ordering: .relaxed) }

  /// Throws `limit` once the time has run out or the request was cancelled. It costs one read of the clock.
  package func check() throws(QueryError) {
    if isCancelled { throw QueryError(.limit, "the request was cancelled") }
    guard let limit, ContinuousClock.now >= limit.end else { return }
    throw QueryError(
      .limit, "the request took longer than its time limit of \((limit.length / .seconds(1)).shortText) s",
      hint: "narrow the query, or allow more time")
  }

  package func cancel() {
    wasCancelled.store(true, ordering: .relaxed)
    for handler in handlers.withLock({ exchange(&$0.waiting, with: [:]) }).values { handler() }
  }

  /// Runs `work`. If the request is cancelled before that ends, `handler` is called once, on any thread.
  package func onCancel<Output, Failure>(
    _ handler: @escaping @Sendable () -> Void, during work: () throws(Failure) -> Output
  ) throws(Failure) -> Output {
    let ticket = handlers.withLock { handlers in
      handlers.next += 1
      handlers.waiting[handlers.next] = handler
      return handlers.next
    }
    defer { handlers.withLock { $0.waiting[ticket] = nil } }
    if isCancelled { cancel() }
    return try work()
  }
}
