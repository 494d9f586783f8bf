import Dispatch
import LibC
import Synchronization

/// Turns SIGHUP, SIGTERM and SIGINT into events that a server's main thread waits for.
final class SignalWatch {
  enum Event {
    case reload, stop
  }

  /// Signals that come while the last is being handled count as one, and a stop wins.
  private final class Pending: Sendable {
    let event = Mutex<Event?>(nil)
    let arrived = DispatchSemaphore(value: 0)
  }

  private let pending = Pending()
  private var sources: [any DispatchSourceSignal] = []

  /// Returns once the signals are being watched.
  ///
  /// - Parameter grace: How long after a stop the process ends, whatever its threads are waiting for.
  init(grace: Duration) {
    let queue = DispatchQueue(label: "signals")
    for number in [SIGHUP, SIGTERM, SIGINT] {
      let source = DispatchSource.makeSignalSource(signal: number, queue: queue)
      let registered = DispatchSemaphore(value: 0)
      signal(number, SIG_IGN)
      source.setRegistrationHandler { registered.signal() }
      source.setEventHandler { [pending] in
        if number != SIGHUP { queue.asyncAfter(deadline: .now() + grace / .seconds(1)) { _exit(0) } }
        pending.event.withLock { event in
          if event == nil { pending.arrived.signal() }
          if event != .stop { event = number == SIGHUP ? .reload : .stop }
        }
      }
      source.activate()
      registered.wait()
      sources.append(source)
    }
  }

  /// Waits for a signal.
  func next() -> Event {
    pending.arrived.wait()
    return pending.event.withLock { $0.take() } ?? .stop
  }
}
