import Dispatch

extension Duration {
  /// Blocks the thread for this long.
  func sleep() { _ = DispatchSemaphore(value: 0).wait(timeout: .now() + self / .seconds(1)) }
}
