#if MongoDB
  internal import CMongoC
  import Synchronization

  /// Counts the checks that a pool makes of its servers, which tell one that is down from one that is slow to connect.
  final class Heartbeats: Sendable {
    let underWay = Atomic(0)
    let failed = Atomic(0)

    /// Listens to `pool`, which must have lent no client yet, and must be destroyed before this object is.
    init(of pool: Driver.Handle, driver: Driver) {
      let callbacks = driver.newCallbacks()
      defer { driver.destroyCallbacks(callbacks) }
      driver.onCheckStarted(callbacks) { event in
        _ = Heartbeats.at(try? Driver.shared.startedContext(event))?.underWay.add(1, ordering: .relaxed)
      }
      driver.onCheckSucceeded(callbacks) { event in
        _ = Heartbeats.at(try? Driver.shared.succeededContext(event))?.underWay.subtract(
          1, ordering: .relaxed)
      }
      driver.onCheckFailed(callbacks) { event in
        guard let heartbeats = Heartbeats.at(try? Driver.shared.failedContext(event)) else { return }
        heartbeats.failed.add(1, ordering: .relaxed)
        heartbeats.underWay.subtract(1, ordering: .relaxed)
      }
      _ = driver.setCallbacks(pool, callbacks, Unmanaged.passUnretained(self).toOpaque())
    }

    private static func at(_ context: UnsafeMutableRawPointer?) -> Heartbeats? {
      context.map { Unmanaged<Heartbeats>.fromOpaque($0).takeUnretainedValue() }
    }
  }
#endif
