import GeoQuery
import GeoQueryLocation
import Testing

@Suite(.timeLimit(.minutes(30)))
struct UpdatesTests {
  @Test func `a listener gets every fix in order, and passes over empty updates`() async throws {
    let manager = FakeLocationManager()
    var updates = LocationRetriever(manager: manager, accuracy: .meters(10)).updates.makeAsyncIterator()
    manager.send(locations: [paris, boston])
    manager.send(locations: [])
    manager.send(locations: [paris])
    #expect(manager.calls == [.startUpdating(accuracy: .meters(10))])
    for expected in [paris, boston, paris] { #expect(try await updates.next() == expected) }
  }

  @Test func `leaving the loop stops the manager, although the sequence is still held`() async throws {
    let manager = FakeLocationManager(location: boston)
    let updates = LocationRetriever(manager: manager).updates
    #expect(manager.calls.isEmpty)
    for _ in 0..<2 { #expect(try await updates.first { _ in true } == boston) }
    #expect(manager.calls == [.startUpdating(), .stop, .startUpdating(), .stop])
  }

  @Test func `the manager runs until the last listener leaves`() async throws {
    let manager = FakeLocationManager()
    let retriever = LocationRetriever(manager: manager)
    let first = Task { try await retriever.updates.reduce(0) { count, _ in count + 1 } }
    await manager.waitForCalls(1)
    var second: LocationUpdates.AsyncIterator? = retriever.updates.makeAsyncIterator()
    first.cancel()
    #expect(try await first.value == 0)
    manager.send(locations: [boston])
    #expect(try await second?.next() == boston)
    #expect(manager.calls == [.startUpdating()])
    second = nil
    await manager.waitForCalls(2)
    #expect(manager.calls == [.startUpdating(), .stop])
  }

  @Test func `updates prompt first if they must`() async throws {
    let manager = FakeLocationManager(location: boston, authorization: .notDetermined, promptAnswer: .always)
    #expect(try await LocationRetriever(manager: manager).updates.first { _ in true } == boston)
    #expect(manager.calls == [.requestAuthorization(.whenInUse), .startUpdating(), .stop])
  }

  @Test(arguments: [nil, LocationAuthorization.denied, .notDetermined])
  func `a failure or the loss of permission throws after the fixes before it`(status: LocationAuthorization?)
    async throws
  {
    let manager = FakeLocationManager(location: boston)
    var updates = LocationRetriever(manager: manager).updates.makeAsyncIterator()
    if let status { manager.send(authorization: status) } else { manager.send(failure: "unplugged") }
    #expect(try await updates.next() == boston)
    let error = await #expect(throws: LocationError.self) { try await updates.next() }
    #expect(error?.code == (status == nil ? .unavailable : .unauthorized))
    #expect(try await updates.next() == nil)
    #expect(manager.calls == [.startUpdating(), .stop])
  }

  @Test func `a caller takes the next of the running updates`() async throws {
    let manager = FakeLocationManager()
    let retriever = LocationRetriever(manager: manager)
    var updates = retriever.updates.makeAsyncIterator()
    let caller = try await retriever.waitingCaller()
    manager.send(locations: [boston])
    #expect(try await caller.value == boston)
    #expect(manager.calls == [.startUpdating()])
    #expect(try await updates.next() == boston)
  }

  @Test func `a caller outlives a listener who comes and goes`() async throws {
    let manager = FakeLocationManager()
    let retriever = LocationRetriever(manager: manager)
    let caller = try await retriever.waitingCaller()
    _ = retriever.updates.makeAsyncIterator()
    await manager.waitForCalls(5)
    manager.send(locations: [boston])
    #expect(try await caller.value == boston)
    #expect(manager.calls == [.requestLocation(), .stop, .startUpdating(), .stop, .requestLocation()])
  }

  @Test func `a listener that falls behind keeps the newest 64`() async throws {
    let manager = FakeLocationManager()
    var updates = LocationRetriever(manager: manager).updates.makeAsyncIterator()
    manager.send(locations: (1...100).map { Location(point(0, Double($0))) })
    let first = try await updates.next()
    #expect(first == Location(point(0, 37)))
    #expect(first?.droppedBefore == 36)
    #expect(try await updates.next()?.droppedBefore == 0)
  }

  @Test(arguments: [(Int.max, 301), (300, 300), (1, 1), (0, 1)])
  func `a burst is kept as far as asked, and the rest is counted`(keeping: Int, kept: Int) async throws {
    let manager = FakeLocationManager()
    var updates = LocationRetriever(manager: manager).updates(keeping: keeping).makeAsyncIterator()
    manager.send(locations: (0...300).map { Location(point(0, Double($0) / 2)) })
    manager.send(failure: "unplugged")
    var dropped: [Int] = []
    await #expect(throws: LocationError.self) {
      while let fix = try await updates.next() { dropped.append(fix.droppedBefore) }
    }
    #expect(dropped == [301 - kept] + repeatElement(0, count: kept - 1))
  }
}
