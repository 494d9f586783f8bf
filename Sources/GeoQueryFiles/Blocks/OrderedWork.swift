import GeoQuery
import LibC

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Turns blocks into results on one thread.
protocol BlockWorker: SendableMetatype, ~Copyable {
  associatedtype Result: Sendable

  mutating func process(_ block: Block) -> Result
}

/// Works on blocks with every core, and hands the results to the calling thread in the source's order.
///
/// Workers stay at most a few blocks ahead, so memory does not grow with the file.
final class OrderedWork<Result: Sendable>: @unchecked Sendable {
  private let monitor = Monitor()
  private let workerCount = min(ProcessInfo.processInfo.activeProcessorCount, 32)
  // The monitor guards these four.
  private var finished: [Int: Result] = [:]
  /// Blocks that are claimed and not yet handed over.
  private var outstanding = 0
  private var runningWorkers = 0
  private var isStopped = false

  /// Calls `consume` with each result until it returns false. `interrupt` must wake a worker that waits for input.
  static func run<Worker: BlockWorker & ~Copyable, Failure>(
    _ blocks: any BlockSource, inParallel: Bool, worker makeWorker: @escaping @Sendable () -> Worker,
    interrupt: () -> Void, consume: (Result) throws(Failure) -> Bool
  ) throws(Failure) where Worker.Result == Result {
    let work = OrderedWork()
    let threads = inParallel ? work.start(blocks, makeWorker) : []
    guard !threads.isEmpty else {
      var worker = makeWorker()
      let block = Block()
      while blocks.next(into: block) != nil, try consume(worker.process(block)) {}
      return
    }
    defer {
      work.monitor.update { work.isStopped = true }
      interrupt()
      for thread in threads { pthread_join(thread, nil) }
    }
    var number = 0
    while let result = work.take(number), try consume(result) { number += 1 }
  }

  private func start<Worker: BlockWorker & ~Copyable>(
    _ blocks: any BlockSource, _ makeWorker: @escaping @Sendable () -> Worker
  ) -> [pthread_t] where Worker.Result == Result {
    (0..<workerCount).compactMap { _ in
      monitor.update { runningWorkers += 1 }
      let thread = startThread { [self] in
        var worker = makeWorker()
        let block = Block()
        while waitForRoom(), let number = blocks.next(into: block) {
          let result = worker.process(block)
          monitor.update { finished[number] = result }
        }
        monitor.update { runningWorkers -= 1 }
      }
      if thread == nil { monitor.update { runningWorkers -= 1 } }
      return thread
    }
  }

  private func waitForRoom() -> Bool {
    monitor.update(when: isStopped || outstanding < workerCount * 2 + 12, wakingOthers: false) {
      outstanding += 1
      return !isStopped
    }
  }

  private func take(_ number: Int) -> Result? {
    monitor.update(when: finished[number] != nil || runningWorkers == 0) {
      outstanding -= 1
      return finished.removeValue(forKey: number)
    }
  }
}

/// A lock, and a way to wait for what it guards to change.
private final class Monitor {
  private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
  private let change = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)

  init() {
    pthread_mutex_init(mutex, nil)
    pthread_cond_init(change, nil)
  }

  deinit {
    pthread_mutex_destroy(mutex)
    pthread_cond_destroy(change)
    mutex.deallocate()
    change.deallocate()
  }

  func update<Output>(
    when isReady: @autoclosure () -> Bool = true, wakingOthers: Bool = true, _ body: () -> Output
  )
    -> Output
  {
    pthread_mutex_lock(mutex)
    while !isReady() { pthread_cond_wait(change, mutex) }
    let output = body()
    pthread_mutex_unlock(mutex)
    if wakingOthers { pthread_cond_broadcast(change) }
    return output
  }
}

private final class ThreadBody {
  let run: @Sendable () -> Void

  init(_ run: @escaping @Sendable () -> Void) { self.run = run }
}

private func startThread(_ run: @escaping @Sendable () -> Void) -> pthread_t? {
  let body = Unmanaged.passRetained(ThreadBody(run))
  #if canImport(Darwin)
    var thread: pthread_t?
  #else
    var thread = pthread_t()
  #endif
  let status = pthread_create(
    &thread, nil,
    { context in
      let body: UnsafeMutableRawPointer? = context
      if let body { Unmanaged<ThreadBody>.fromOpaque(body).takeRetainedValue().run() }

      return nil
    }, body.toOpaque())
  if status != 0 { body.release() }
  return status == 0 ? thread : nil
}
