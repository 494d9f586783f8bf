import Dispatch
import Synchronization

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
        BlockingThreads.run { continuation.resume(returning: Result(catching: work)) }
      }
    } onCancel: {
      cancel()
    }
    try Task.checkCancellation()
    return try result.get()
  }
}

/// Runs jobs that block, a bounded number at a time. Dispatch has about 255 threads, and a job may wait for others.
private enum BlockingThreads {
  typealias Job = @Sendable () -> Void

  private static let limit = 100
  private static let state = Mutex<(running: Int, waiting: ArraySlice<Job>)>((0, []))
  /// Work that a job started must not queue behind that job.
  @TaskLocal private static var isInsideJob = false

  static func run(_ job: @escaping Job) {
    let isAdmitted = state.withLock { state in
      guard state.running < limit || isInsideJob else {
        state.waiting.append(job)
        return false
      }
      state.running += 1
      return true
    }
    guard isAdmitted else { return }
    // A queue of its own gets a thread even when those of the global queues are all waiting.
    DispatchQueue(label: "GeoQuery").async {
      $isInsideJob.withValue(true) {
        job()
        while let job = takeNext() { job() }
      }
    }
  }

  private static func takeNext() -> Job? {
    state.withLock { state in
      if state.running <= limit, let job = state.waiting.popFirst() { return job }
      state.running -= 1
      // An emptied slice still holds its jobs.
      if state.waiting.isEmpty { state.waiting = [] }
      return nil
    }
  }
}
