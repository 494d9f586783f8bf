import GeoQuery
import LibC
import Synchronization

/// Defers Ctrl-C and similar signals while there is a database to drop or a process to end.
enum Interruption {
  private typealias Handler = @convention(c) (Int32) -> Void

  private static let signals = [SIGINT, SIGTERM, SIGHUP]
  private static let pending = Atomic<Int32>(0)
  private static let holders = Mutex<(count: Int, previous: [Handler?])>((0, []))

  /// Whether a signal is waiting. Long work asks, and stops.
  static var isRequested: Bool { pending.load(ordering: .relaxed) != 0 }

  static func check() throws(QueryError) {
    if isRequested { throw QueryError(.backend, "interrupted") }
  }

  /// Runs `body`, then delivers any signal that came meanwhile.
  static func deferring<Output>(_ body: () throws -> Output) rethrows -> Output {
    holders.withLock { state in
      state.count += 1
      guard state.count == 1, !isRequested else { return }
      state.previous = signals.map { number in
        let previous = signal(number) { Interruption.pending.store($0, ordering: .relaxed) }
        // As under nohup, a signal that was ignored stays so.
        if unsafeBitCast(previous, to: Int.self) == unsafeBitCast(SIG_IGN, to: Int.self) {
          signal(number, previous)
        }
        return previous
      }
    }
    defer { release() }
    return try body()
  }

  private static func release() {
    holders.withLock { state in
      state.count -= 1
      guard state.count == 0 else { return }
      for (number, handler) in zip(signals, state.previous) { signal(number, handler) }
      if case let number = pending.exchange(0, ordering: .relaxed), number != 0 { raise(number) }
    }
  }
}
