import Synchronization

/// The memory that all in-flight requests may use together. Each takes its part through a ``MemoryLease``.
package final class MemoryPool: Sendable {
  fileprivate let limit: Int
  fileprivate let used = Atomic(0)

  /// `limit` is in bytes.
  package init(limit: Int) { self.limit = limit }
}

/// One request's part of a ``MemoryPool``, which goes back when the lease is freed.
package final class MemoryLease: Sendable {
  private let pool: MemoryPool
  private let held = Atomic(0)
  private let crowdedOut = Atomic(false)

  package init(from pool: MemoryPool) { self.pool = pool }

  deinit { shrink(to: 0) }

  /// Whether it could not grow only because of what other requests hold.
  package var wasCrowdedOut: Bool { crowdedOut.load(ordering: .relaxed) }

  /// - Throws: `limit` if the pool has too little left.
  package func grow(by bytes: Int) throws(QueryError) {
    guard pool.used.add(bytes, ordering: .relaxed).newValue > pool.limit else {
      held.add(bytes, ordering: .relaxed)
      return
    }
    pool.used.subtract(bytes, ordering: .relaxed)
    crowdedOut.store(held.load(ordering: .relaxed) + bytes <= pool.limit, ordering: .relaxed)
    throw QueryError(
      .limit, "the request needs more memory than is left of \(pool.limit >> 20) MiB",
      hint: "ask for fewer objects or keys")
  }

  /// `bytes` is no more than it has grown by.
  package func shrink(by bytes: Int) {
    held.subtract(bytes, ordering: .relaxed)
    pool.used.subtract(bytes, ordering: .relaxed)
  }

  /// Gives back all but `bytes`. The request's work must have ended.
  package func shrink(to bytes: Int) { shrink(by: max(0, held.load(ordering: .relaxed) - bytes)) }
}
