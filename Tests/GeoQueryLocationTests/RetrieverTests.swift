import Dispatch
import GeoQuery
import GeoQueryLocation
import Testing

@Suite(.timeLimit(.minutes(30)))
struct RetrieverTests {
  @Test(arguments: [LocationAuthorization.whenInUse, .notDetermined, .denied])
  func `services switched off are unavailable, whatever the permission`(status: LocationAuthorization) async {
    let manager = FakeLocationManager(location: boston, authorization: status, servicesEnabled: false)
    let error = await #expect(throws: LocationError.self) {
      try await LocationRetriever(manager: manager).currentLocation()
    }
    #expect(error?.code == .unavailable)
    #expect(manager.calls.isEmpty)
  }

  @Test(arguments: [LocationAuthorization.denied, .restricted])
  func `a refusal is unauthorized, and says which kind`(status: LocationAuthorization) async {
    let manager = FakeLocationManager(location: boston, authorization: status)
    let error = await #expect(throws: LocationError.self) {
      try await LocationRetriever(manager: manager).currentLocation()
    }
    #expect(error?.code == .unauthorized)
    #expect(error?.authorization == status)
    #expect(manager.calls.isEmpty)
  }

  @Test(arguments: [LocationAuthorization.whenInUse, .always], [nil, Distance.meters(100)])
  func `authorized asks for one fix at the accuracy wanted`(
    status: LocationAuthorization, accuracy: Distance?
  ) async throws {
    let manager = FakeLocationManager(location: boston, authorization: status)
    #expect(try await LocationRetriever(manager: manager, accuracy: accuracy).currentLocation() == boston)
    #expect(manager.calls == [.requestLocation(accuracy: accuracy)])
  }

  @Test(arguments: [LocationPermission.whenInUse, .always], [LocationAuthorization.whenInUse, .always])
  func `not determined prompts, and goes on if the user agrees`(
    permission: LocationPermission, answer: LocationAuthorization
  ) async throws {
    let manager = FakeLocationManager(location: boston, authorization: .notDetermined, promptAnswer: answer)
    #expect(try await LocationRetriever(manager: manager, permission: permission).currentLocation() == boston)
    #expect(manager.calls == [.requestAuthorization(permission), .requestLocation()])
  }

  @Test(arguments: [LocationAuthorization.denied, .restricted, .notDetermined])
  func `a prompt that ends without a yes is unauthorized`(answer: LocationAuthorization) async {
    let manager = FakeLocationManager(location: boston, authorization: .notDetermined, promptAnswer: answer)
    let error = await #expect(throws: LocationError.self) {
      try await LocationRetriever(manager: manager).currentLocation()
    }
    #expect(error?.code == .unauthorized)
    #expect(error?.authorization == answer)
    #expect(manager.calls == [.requestAuthorization(.whenInUse)])
  }

  @Test(arguments: [LocationAuthorization.whenInUse, .notDetermined])
  func `a new manager's late first report is no answer, but the next is`(answer: LocationAuthorization)
    async throws
  {
    let manager = FakeLocationManager(
      location: boston, authorization: .notDetermined, reportsWhenAttached: false)
    let retriever = LocationRetriever(manager: manager)
    let caller = try await retriever.waitingCaller()
    manager.send(authorization: .notDetermined)
    #expect(await retriever.callerCount == 1)
    manager.send(authorization: answer)
    #expect((try? await caller.value) == (answer.isAuthorized ? boston : nil))
  }

  @Test func `a late first report does not repeat the request`() async throws {
    let manager = FakeLocationManager(reportsWhenAttached: false)
    let caller = try await LocationRetriever(manager: manager).waitingCaller()
    manager.send(authorization: .whenInUse)
    manager.send(locations: [boston])
    #expect(try await caller.value == boston)
    #expect(manager.calls == [.requestLocation()])
  }

  @Test(arguments: [(true, LocationError.Code.unauthorized), (false, .unavailable)])
  func `losing permission or services during a request ends it`(hasServices: Bool, code: LocationError.Code)
    async throws
  {
    let manager = FakeLocationManager()
    let caller = try await LocationRetriever(manager: manager).waitingCaller()
    manager.servicesEnabled = hasServices
    manager.send(authorization: .denied)
    #expect(try await caller.failure(LocationError.self).code == code)
    #expect(manager.calls == [.requestLocation(), .stop])
  }

  @Test func `callers share one prompt and one request, and the last location wins`() async throws {
    let manager = FakeLocationManager(authorization: .notDetermined)
    let retriever = LocationRetriever(manager: manager)
    var callers = [try await retriever.waitingCaller(), try await retriever.waitingCaller()]
    manager.send(authorization: .whenInUse)
    callers.append(try await retriever.waitingCaller())
    manager.send(locations: [paris, boston])
    manager.send(locations: [paris])
    manager.send(failure: "too late to matter")
    for caller in callers { #expect(try await caller.value == boston) }
    #expect(manager.calls == [.requestAuthorization(.whenInUse), .requestLocation()])
  }

  @Test func `an empty update is unavailable`() async throws {
    let manager = FakeLocationManager()
    let caller = try await LocationRetriever(manager: manager).waitingCaller()
    manager.send(locations: [])
    #expect(try await caller.failure(LocationError.self).code == .unavailable)
  }

  @Test func `a failure is unavailable, and the next caller starts afresh`() async throws {
    let manager = FakeLocationManager()
    let retriever = LocationRetriever(manager: manager)
    let first = try await retriever.waitingCaller()
    manager.send(failure: "no signal")
    #expect(try await first.failure(LocationError.self).description == "error[unavailable]: no signal")
    manager.send(locations: [paris])
    let second = try await retriever.waitingCaller()
    manager.send(locations: [boston])
    #expect(try await second.value == boston)
    #expect(manager.calls == [.requestLocation(), .stop, .requestLocation()])
  }

  @Test func `cancelling one caller leaves the others waiting, and the last stops the manager`() async throws
  {
    let manager = FakeLocationManager()
    let retriever = LocationRetriever(manager: manager)
    let (first, second) = (try await retriever.waitingCaller(), try await retriever.waitingCaller())
    first.cancel()
    #expect(try await first.failure(LocationError.self).code == .canceled)
    #expect(await retriever.callerCount == 1)
    #expect(manager.calls == [.requestLocation()])
    second.cancel()
    #expect(try await second.failure(LocationError.self).code == .canceled)
    #expect(manager.calls == [.requestLocation(), .stop])
  }

  @Test func `a task that is already cancelled asks for nothing`() async throws {
    let manager = FakeLocationManager(location: boston)
    let caller = Task {
      withUnsafeCurrentTask { $0?.cancel() }
      return try await LocationRetriever(manager: manager).currentLocation()
    }
    #expect(try await caller.failure(LocationError.self).code == .canceled)
    #expect(manager.calls.isEmpty)
  }

  @Test func `a yes that comes after everyone has left starts nothing`() async throws {
    let manager = FakeLocationManager(authorization: .notDetermined)
    let retriever = LocationRetriever(manager: manager)
    let caller = try await retriever.waitingCaller()
    caller.cancel()
    #expect(try await caller.failure(LocationError.self).code == .canceled)
    manager.send(authorization: .always)
    #expect(await retriever.callerCount == 0)
    #expect(manager.calls == [.requestAuthorization(.whenInUse)])
  }

  @Test func `a time-out ends only its own caller's wait`() async throws {
    let manager = FakeLocationManager()
    let retriever = LocationRetriever(manager: manager)
    let patient = try await retriever.waitingCaller(timeout: .seconds(Int64.max))
    let error = await #expect(throws: LocationError.self) {
      try await retriever.currentLocation(timeout: .milliseconds(1))
    }
    #expect(error?.description == "error[timed-out]: no fix came within 0.001 s")
    manager.send(locations: [boston])
    #expect(try await patient.value == boston)
    #expect(manager.calls == [.requestLocation()])
  }

  @Test func `the last time-out stops the manager`() async {
    let manager = FakeLocationManager()
    await #expect(throws: LocationError.self) {
      try await LocationRetriever(manager: manager).currentLocation(timeout: .zero)
    }
    #expect(manager.calls == [.requestLocation(), .stop])
  }

  // A continuation that is resumed twice traps, and one that never is runs into the time limit.
  @Test func `each caller is resumed once when fixes, time-outs and cancellation race across threads`()
    async throws
  {
    let manager = FakeLocationManager()
    let retriever = LocationRetriever(manager: manager)
    let callers = (0..<300).map { index in
      let caller = Task {
        try await retriever.currentLocation(timeout: index % 3 == 0 ? nil : .microseconds(index))
      }
      DispatchQueue.global().async { index % 3 == 0 ? caller.cancel() : manager.send(locations: [boston]) }
      return caller
    }
    for caller in callers {
      switch await caller.result {
      case .success(let location): #expect(location == boston)
      case .failure(let error): #expect([.canceled, .timedOut].contains((error as? LocationError)?.code))
      }
    }
    #expect(await retriever.callerCount == 0)
  }
}
