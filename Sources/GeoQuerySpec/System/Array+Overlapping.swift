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
      let (lane, element) = (lanes[index % width], self[index])
      lane.queue.async { [lane] in
        let output = work(element)
        lane.output.withLock { $0 = output }
      }
    }
    (0..<width).forEach(start)
    for index in indices {
      let lane = lanes[index % width]
      guard let output = lane.queue.sync(execute: { lane.output.withLock { $0.take() } }) else { continue }
      do {
        try consume(self[index], output)
      } catch {
        cancel()
        for lane in lanes { lane.queue.sync {} }
        throw error
      }
      start(index + width)
    }
  }
}

private final class Lane<Output: Sendable>: Sendable {
  let queue = DispatchQueue(label: "geoquery.spec")
  let output = Mutex<Output?>(nil)
}
