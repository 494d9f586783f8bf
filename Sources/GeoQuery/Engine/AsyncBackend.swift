import Dispatch
import Synchronization

/// A backend for a store whose calls are `async`.
///
///     let places = AsyncBackend(find: { try await store.rows(matching: $0) }, count: { try await store.count($0) })
///     let found = try await places.async.find(query)
///
/// Each call runs in a task of its own, which is cancelled when the request is, or when its time runs out.
public struct AsyncBackend: QueryBackend, Sendable {
  private let findResults: @Sendable (Query) async throws -> [Document]
  private let countResults: @Sendable (Query) async throws -> Int

  /// Creates a backend.
  ///
  /// - Parameters:
  ///   - find: Returns the results in order, after skip, limit and projection.
  ///   - count: Returns how many documents match, ignoring skip and limit.
  public init(
    find: @escaping @Sendable (Query) async throws -> [Document],
    count: @escaping @Sendable (Query) async throws -> Int
  ) {
    (findResults, countResults) = (find, count)
  }

  /// Waits for `find`, and calls `body` with each result.
  public func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    try Self.wait { try await findResults(query) }.forEach(body)
  }

  /// Waits for `count`.
  public func count(_ query: Query) throws(QueryError) -> Int {
    try QueryError.wrapping { try Self.wait { try await countResults(query) } }
  }

  private static func wait<Output: Sendable>(for work: @escaping @Sendable () async throws -> Output) throws
    -> Output
  {
    let (outcome, done) = (Outcome<Output>(), DispatchSemaphore(value: 0))
    let task = Task(executorPreference: QueueExecutor()) {
      do {
        let output = try await work()
        outcome.result.withLock { $0 = .success(output) }
      } catch {
        outcome.result.withLock { $0 = .failure(error) }
      }
      done.signal()
    }
    defer { task.cancel() }
    while true {
      if let result = outcome.result.withLock({ $0 }) { return try result.get() }
      try QueryRequest.currentBudget?.check()
      _ = done.wait(timeout: .now() + .milliseconds(10))
    }
  }
}

private final class Outcome<Output: Sendable>: Sendable {
  let result = Mutex<Result<Output, any Error>?>(nil)
}

/// Runs a task off Swift's cooperative threads, all of which may be waiting for it.
private final class QueueExecutor: TaskExecutor {
  private let queue = DispatchQueue(label: "GeoQuery.AsyncBackend")

  func enqueue(_ job: consuming ExecutorJob) {
    let job = UnownedJob(job)
    queue.async { job.runSynchronously(on: self.asUnownedTaskExecutor()) }
  }
}
