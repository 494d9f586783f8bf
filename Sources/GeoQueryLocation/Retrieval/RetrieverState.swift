import GeoQuery

/// Who is waiting for a location, what the manager is doing for them, and every transition.
struct RetrieverState: Sendable {
  /// Somebody who waits for one fix.
  struct Caller {
    let continuation: CheckedContinuation<Result<Location, LocationError>, Never>
    let timer: Task<Void, any Error>?
  }

  /// Somebody who takes every fix.
  struct Listener {
    let continuation: NumberedFixes.Continuation
    var sentCount = 0

    mutating func send(_ location: Location) {
      continuation.yield((sentCount, location))
      sentCount += 1
    }
  }

  private enum Activity {
    case idle, prompting, seekingOneFix, updating
  }

  private let manager: any LocationManager
  private let permission: LocationPermission
  private let accuracy: Distance?
  private var activity = Activity.idle
  private var hasHeardAuthorization = false
  private(set) var callers: [Int: Caller] = [:]
  private var listeners: [Int: Listener] = [:]

  init(manager: any LocationManager, permission: LocationPermission, accuracy: Distance?) {
    self.manager = manager
    self.permission = permission
    self.accuracy = accuracy
  }

  mutating func add(_ caller: Caller, id: Int) {
    callers[id] = caller
    proceed(manager.authorization)
  }

  mutating func add(_ listener: Listener, id: Int) {
    listeners[id] = listener
    proceed(manager.authorization)
  }

  /// Fails one caller, unless it has had its answer. The others go on waiting.
  mutating func dismissCaller(_ id: Int, with error: LocationError) {
    guard let caller = callers.removeValue(forKey: id) else { return }
    if !hasClients { stop() }
    caller.answer(.failure(error))
  }

  mutating func removeListener(_ id: Int) {
    guard listeners.removeValue(forKey: id) != nil else { return }
    hasClients ? proceed(manager.authorization) : stop()
  }

  mutating func handle(_ event: LocationReporter.Event) {
    switch event {
    case .authorization(let status): hear(status)
    case .update(let locations): if isRunning { deliver(locations) }
    case .failure(let message): if activity != .idle { failAll(LocationError(.unavailable, message)) }
    }
  }

  private var hasClients: Bool { !callers.isEmpty || !listeners.isEmpty }

  private var isRunning: Bool { activity == .seekingOneFix || activity == .updating }

  private mutating func hear(_ status: LocationAuthorization) {
    let isFirst = !hasHeardAuthorization
    hasHeardAuthorization = true
    guard hasClients else { return }
    if status != .notDetermined {
      proceed(status)
    } else if !isFirst {
      // The first report is only the initial status, and may come while the prompt is up.
      failAll(.unauthorized(status))
    }
  }

  /// Has the manager do what the present callers and listeners need.
  private mutating func proceed(_ status: LocationAuthorization) {
    guard manager.servicesEnabled else {
      return failAll(LocationError(.unavailable, "location services are switched off"))
    }
    guard status.isAuthorized || status == .notDetermined else { return failAll(.unauthorized(status)) }
    // While updates run, callers take the next one: Core Location cannot do both at once.
    let needed: Activity = !status.isAuthorized ? .prompting : listeners.isEmpty ? .seekingOneFix : .updating
    guard needed != activity else { return }
    stop()
    activity = needed
    switch needed {
    case .idle: break
    case .prompting: manager.requestAuthorization(permission)
    case .seekingOneFix: manager.requestLocation(accuracy: accuracy)
    case .updating: manager.startUpdating(accuracy: accuracy)
    }
  }

  private mutating func stop() {
    if isRunning { manager.stop() }
    activity = .idle
  }

  private mutating func deliver(_ locations: [Location]) {
    if activity == .seekingOneFix { activity = .idle }
    for id in Array(listeners.keys) {
      for location in locations { listeners[id]?.send(location) }
    }
    answerCallers(
      locations.last.map(Result.success) ?? .failure(LocationError(.unavailable, "no position is known")))
  }

  private mutating func failAll(_ error: LocationError) {
    stop()
    answerCallers(.failure(error))
    for listener in listeners.values { listener.continuation.finish(throwing: error) }
    listeners = [:]
  }

  private mutating func answerCallers(_ result: Result<Location, LocationError>) {
    for caller in callers.values { caller.answer(result) }
    callers = [:]
  }
}

extension RetrieverState.Caller {
  fileprivate func answer(_ result: Result<Location, LocationError>) {
    timer?.cancel()
    continuation.resume(returning: result)
  }
}
