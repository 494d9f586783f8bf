import Dispatch
import Synchronization

extension Array where Element: Sendable {
  /// Runs `work` on up to `width` elements at once, each on a thread that may block, and hands the results to
  /// `consume` in order. If that throws, `cancel` is called, and the work that has begun is waited for.
  func forEachOverlapping<Output: Sendable>(
    width: Int, work: @escaping @Sendable (Element) -> Output, cancel: () -> Void,
    consume: (Element, Output) throws -> Void
  ) rethrows {
    let lanes = (0..<width).map { _ in Lane<Output>() }
    func start(_ index: Int) {
      guard index < count else { return }
      lanes[index % width].start { [element = self[index]] in work(element) }
    }
    (0..<width).forEach(start)
    for index in indices {
      guard let output = lanes[index % width].finish() else { continue }
      do {
        try consume(self[index], output)
      } catch {
        cancel()
        for lane in lanes { _ = lane.finish() }
        throw error
      }
      start(index + width)
    }
  }
}

/// Does one piece of work at a time, on a thread that may block.
final class Lane<Output: Sendable>: Sendable {
  private let queue = DispatchQueue(label: "geoquery.spec")
  private let output = Mutex<Output?>(nil)

  func start(_ work: @escaping @Sendable () -> Output) {
    queue.async {
      let result = work()
      self.output.withLock { $0 = result }
    }
  }

  /// Waits for the work, and returns its result if any was started.
  func finish() -> Output? { queue.sync { output.withLock { $0.take() } } }
}
