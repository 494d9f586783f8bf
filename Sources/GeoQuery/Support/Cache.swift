import Synchronization

/// Lazily computed values. Concurrent threads may each compute the same one.
///
/// It is cleared when full, so clients cannot exhaust memory by sending new keys.
package final class Cache<Key: Hashable & Sendable, Output: Sendable>: Sendable {
  private let capacity: Int
  private let values = Mutex<[Key: Output]>([:])

  package init(capacity: Int) { self.capacity = capacity }

  /// A failure is not kept.
  package func value<Failure>(for key: Key, orElse make: () throws(Failure) -> Output) throws(Failure)
    -> Output
  {
    if let known = values.withLock({ $0[key] }) { return known }
    let value = try make()
    values.withLock { values in
      if values.count >= capacity { values.removeAll() }
      values.updateValue(value, forKey: key)
    }
    return value
  }
}
