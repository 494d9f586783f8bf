import Dispatch
import GeoQuery
import Synchronization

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
final class OrderedWork<Result: Sendable>: Sendable {
  private let workerCount = min(ProcessInfo.processInfo.activeProcessorCount, 32)
  private let finished = Mutex<[Int: Result]>([:])
  private let isStopped = Atomic(false)
  private let workers = DispatchGroup()
  private let runningWorkers = Atomic(0)
  /// Counts the blocks that may still be claimed.
  private let room = DispatchSemaphore(value: 0)
  /// Signalled for each result, and for each worker that ends.
  private let progress = DispatchSemaphore(value: 0)

  /// Calls `consume` with each result until it returns false. `interrupt` must wake a worker that waits for input.
  static func run<Worker: BlockWorker & ~Copyable, Failure>(
    _ blocks: any BlockSource, inParallel: Bool, worker makeWorker: @escaping @Sendable () -> Worker,
    interrupt: () -> Void, consume: (Result) throws(Failure) -> Bool
  ) throws(Failure) where Worker.Result == Result {
    guard inParallel else {
      var worker = makeWorker()
      let block = Block()
      while blocks.next(into: block) != nil, try consume(worker.process(block)) {}
      return
    }
    let work = OrderedWork()
    work.start(blocks, makeWorker)
    defer {
      work.isStopped.store(true, ordering: .relaxed)
      for _ in 0..<work.workerCount { work.room.signal() }
      interrupt()
      work.workers.wait()
    }
    var number = 0
    while let result = work.take(number), try consume(result) { number += 1 }
  }

  private func start<Worker: BlockWorker & ~Copyable>(
    _ blocks: any BlockSource, _ makeWorker: @escaping @Sendable () -> Worker
  ) where Worker.Result == Result {
    for _ in 0..<workerCount * 2 + 12 { room.signal() }
    runningWorkers.store(workerCount, ordering: .relaxed)
    for _ in 0..<workerCount {
      // A queue of its own gets a thread even when those of the global queues are all waiting.
      DispatchQueue(label: "GeoQueryFiles.scan").async(group: workers) { [self] in
        var worker = makeWorker()
        let block = Block()
        while waitForRoom(), let number = blocks.next(into: block) {
          let result = worker.process(block)
          finished.withLock { $0[number] = result }
          progress.signal()
        }
        runningWorkers.subtract(1, ordering: .releasing)
        room.signal()
        progress.signal()
      }
    }
  }

  private func waitForRoom() -> Bool {
    room.wait()
    return !isStopped.load(ordering: .relaxed)
  }

  private func take(_ number: Int) -> Result? {
    while true {
      let hasEnded = runningWorkers.load(ordering: .acquiring) == 0
      let result = finished.withLock { $0.removeValue(forKey: number) }
      guard result == nil, !hasEnded else {
        room.signal()
        return result
      }
      progress.wait()
    }
  }
}
