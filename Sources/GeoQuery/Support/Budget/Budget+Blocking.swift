import Dispatch

extension Budget {
  /// Runs `work` on a thread that may block, which Swift's cooperative threads may not.
  ///
  /// Cancelling the task cancels this budget, and the call then throws `CancellationError`.
  package func runBlocking<Output: Sendable>(_ work: @escaping @Sendable () throws -> Output) async throws
    -> Output
  {
    try Task.checkCancellation()
    let result = await withTaskCancellationHandler {
      await withCheckedContinuation { continuation in
        // A queue of its own gets a thread even when those of the global queues are all waiting.
        DispatchQueue(label: "GeoQuery").async { continuation.resume(returning: Result(catching: work)) }
      }
    } onCancel: {
      cancel()
    }
    try Task.checkCancellation()
    return try result.get()
  }
}
