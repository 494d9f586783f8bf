import Foundation
import GeoQuery
import GeoQueryFiles
import GeoQueryLocation
import Testing

/// The examples of docs/location.md.
@Suite(.timeLimit(.minutes(30)))
struct ManualTests {
  private let cities = URL(fileURLWithPath: #filePath + "/../../../Specs/data/cities.jsonl").standardized.path

  @Test func `the current location is ready for a query`() async throws {
    let retriever = LocationRetriever(manager: FakeLocationManager(location: boston))

    let here = try await Coordinate.current(from: retriever)
    let query = try Query(ParseQuery().whereKey("location", nearGeoPoint: here, withinMiles: 10))

    let places = LocalCollection([
      ["_id": 1, "location": [2.35, 48.85]], ["_id": 2, "location": [-71.1, 42.3]],
    ])
    #expect(try places.find(query).map { $0["_id"] } == [2])
  }

  @Test func `only a denial leads to Settings`() async {
    let manager = FakeLocationManager(authorization: .notDetermined, promptAnswer: .denied)
    var (shown, offersSettings) = ([Coordinate](), false)
    func show(_ coordinate: Coordinate) { shown.append(coordinate) }

    let retriever = LocationRetriever(manager: manager, permission: .whenInUse, accuracy: .meters(100))
    do {
      show(try await retriever.currentLocation(timeout: .seconds(600)).coordinate)
    } catch {
      offersSettings = error.authorization == .denied
    }

    #expect(offersSettings)
    #expect(shown.isEmpty)
  }

  @Test func `a loop over the updates ends on arrival`() async throws {
    let manager = FakeLocationManager(location: boston)
    let retriever = LocationRetriever(manager: manager)
    let destination = try Circle(center: boston.coordinate, radius: .meters(50))

    for try await location in retriever.updates {
      if destination.contains(location.coordinate) { break }
    }

    await manager.waitForCalls(2)
    #expect(manager.calls == [.startUpdating(), .stop])
  }

  @Test func `a loop that fell behind is told of the gap`() async throws {
    let manager = FakeLocationManager(location: boston)
    let retriever = LocationRetriever(manager: manager)
    var (track, gaps) = ([Coordinate](), 0)
    func record(_ coordinate: Coordinate) {
      track.append(coordinate)
      guard track.count == 1 else { return }
      manager.send(locations: Array(repeating: paris, count: 1001))
      manager.send(failure: "unplugged")
    }

    await #expect(throws: LocationError.self) {
      for try await location in retriever.updates(keeping: 1000) {
        if location.droppedBefore > 0 { gaps += 1 }
        record(location.coordinate)
      }
    }

    #expect((track.count, gaps) == (1001, 1))
  }

  @Test func `a test drives the fake manager step by step`() async throws {
    let manager = FakeLocationManager(authorization: .notDetermined)
    let retriever = LocationRetriever(manager: manager)
    let fix = Location(try Coordinate(latitude: 42.36, longitude: -71.06))

    let caller = Task { try await retriever.currentLocation() }
    await manager.waitForCalls(1)
    manager.send(authorization: .whenInUse)
    await manager.waitForCalls(2)
    manager.send(locations: [fix])

    #expect(try await caller.value == fix)
    #expect(manager.calls == [.requestAuthorization(.whenInUse), .requestLocation()])
  }

  @Test func `the offline geocoder works both ways`() async throws {
    let here = boston.coordinate

    let offline = try OfflineGeocoder(DataFile(path: cities).documents(), within: .kilometers(100))
    let place = try await ReverseGeocoder(provider: offline).place(at: here)  // Boston
    let saoPaulo = offline.places(named: "sao paulo").first?.coordinate  // -23.5475, -46.63611

    #expect(place.name == "Boston")
    #expect(saoPaulo == point(-23.5475, -46.63611))
  }
}
