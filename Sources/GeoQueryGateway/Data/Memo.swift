import Synchronization

/// A value that is made when it is first needed, and then read without a lock.
final class Memo<Value: Sendable>: Sendable {
  private final class Box: Sendable {
    let value: Value

    init(_ value: Value) { self.value = value }
  }

  private let box = AtomicLazyReference<Box>()

  /// Concurrent threads may each call `make`. A failure is not kept.
  func value<Failure>(_ make: () throws(Failure) -> Value) throws(Failure) -> Value {
    if let known = box.load() { return known.value }
    return box.storeIfNil(Box(try make())).value
  }
}
