import Synchronization

/// Lazily computed values. Concurrent threads may each compute the same one.
///
/// It is cleared when full, so clients cannot exhaust memory by sending new keys.
package final class Cache<Key: Hashable & Sendable, Output: Sendable>: Sendable {
  private let capacity: Int
  private let values = Mutex<(byKey: [Key: Output], last: (key: Key, value: Output)?)>(([:], nil))

  package init(capacity: Int) { self.capacity = capacity }

  /// A failure is not kept.
  package func value<Failure>(for key: Key, orElse make: () throws(Failure) -> Output) throws(Failure)
    -> Output
  {
    let known = values.withLock { values -> Output? in
      // Requests tend to repeat, and comparing a key is quicker than hashing it.
      if values.last?.key != key { values.last = values.byKey.index(forKey: key).map { values.byKey[$0] } }
      return values.last?.value
    }
    if let known { return known }
    let value = try make()
    values.withLock { values in
      if values.byKey.count >= capacity { values = ([:], nil) }
      values.byKey.updateValue(value, forKey: key)
    }
    return value
  }
}
