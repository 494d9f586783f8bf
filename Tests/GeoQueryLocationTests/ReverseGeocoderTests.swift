import Foundation
import GeoQuery
import Synchronization
import Testing

@testable import GeoQueryLocation

/// Names each place after its request's number and locale, once `gate` lets it.
private final class CountingProvider: GeocodingProvider {
  let requests = Atomic(0)
  let running = Atomic(0)
  let overlapped = Atomic(false)
  private let gate: @Sendable (_ request: Int) async throws -> Bool

  init(gate: @escaping @Sendable (Int) async throws -> Bool = { _ in true }) { self.gate = gate }

  var requestCount: Int { requests.load(ordering: .sequentiallyConsistent) }

  func place(at coordinate: Coordinate, locale: Locale?) async throws -> Place? {
    if running.add(1, ordering: .sequentiallyConsistent).newValue > 1 {
      overlapped.store(true, ordering: .sequentiallyConsistent)
    }
    defer { running.subtract(1, ordering: .sequentiallyConsistent) }
    let number = requests.add(1, ordering: .sequentiallyConsistent).newValue
    guard try await gate(number) else { return nil }
    return Place(name: "\(number)\(locale?.identifier ?? "")", coordinate: coordinate)
  }
}

@Suite(.timeLimit(.minutes(30)))
struct ReverseGeocoderTests {
  @Test(arguments: [
    (point(42.36, -71.06), point(42.36, -71.06), true),
    (point(42.36, -71.06), point(42.3601, -71.0599), true),
    (point(42.36, -71.06), point(42.3599, -71.0601), true),
    (point(42.36, -71.06), point(42.36011, -71.06), false),
    (point(42.36, -71.06), point(42.36, -71.06011), false),
    (point(-0.00004, -0.00004), point(0.00004, 0.00004), true),
    (point(-17, 179.99995), point(-17, -179.99995), true),
    (point(-17, -180), point(-17, 180), true),
    (point(-17, 179.9999), point(-17, -179.9999), false),
  ])
  func `the cache reaches a ten-thousandth of a degree on both axes`(
    a: Coordinate, b: Coordinate, isHit: Bool
  )
    async throws
  {
    let geocoder = ReverseGeocoder(provider: CountingProvider())
    #expect(try await geocoder.place(at: a).name == "1")
    #expect(try await geocoder.place(at: b).name == (isHit ? "1" : "2"))
  }

  @Test func `the closest of two cached answers wins`() async throws {
    let geocoder = ReverseGeocoder(provider: CountingProvider())
    var names: [String] = []
    for east in [0, 0.00015, 0.00009, 0.00006] {
      names.append(try await geocoder.place(at: point(0, east)).name)
    }
    #expect(names == ["1", "2", "2", "1"])
  }

  @Test func `the locale is passed on, and each has its own answers`() async throws {
    let geocoder = ReverseGeocoder(provider: CountingProvider())
    var names: [String] = []
    for locale in ["fr", "de", nil, "fr", nil] {
      names.append(
        try await geocoder.place(at: point(1, 1), locale: locale.map(Locale.init(identifier:))).name)
    }
    #expect(names == ["1fr", "2de", "3", "1fr", "3"])
  }

  @Test(arguments: [(2, ["1", "2", "1", "3", "1", "4"]), (0, ["1", "2", "3", "4", "5", "6"])])
  func `a full cache drops the least recently used answer`(capacity: Int, expected: [String]) async throws {
    let geocoder = ReverseGeocoder(provider: CountingProvider(), cacheCapacity: capacity)
    var names: [String] = []
    for north in [1.0, 2, 1, 3, 1, 2] { names.append(try await geocoder.place(at: point(north, 0)).name) }
    #expect(names == expected)
  }

  @Test(arguments: [GeocodingError.Code.canceled, .noResult, .partialResult, .network, .unknown])
  func `each kind of failure reaches the caller, and is not cached`(code: GeocodingError.Code) async throws {
    struct Oddity: Error {}
    let provider = CountingProvider { request in
      guard request == 1 else { return true }
      switch code {
      case .noResult: return false
      case .canceled: throw CancellationError()
      case .unknown: throw Oddity()
      default: throw GeocodingError(code, "from the provider")
      }
    }
    let geocoder = ReverseGeocoder(provider: provider)
    let error = await #expect(throws: GeocodingError.self) { try await geocoder.place(at: point(1, 1)) }
    #expect(error?.code == code)
    #expect(try await geocoder.place(at: point(1, 1)).name == "2")
  }

  @Test func `requests go one at a time, and those that wait use the answers before them`() async throws {
    let provider = CountingProvider { _ in
      try await Task.sleep(for: .milliseconds(1))
      return true
    }
    let geocoder = ReverseGeocoder(provider: provider)
    let callers = (0..<30).map { index in Task { try await geocoder.place(at: point(Double(index % 10), 0)) }
    }
    for (index, caller) in callers.enumerated() {
      #expect(try await caller.value.coordinate.latitude == Double(index % 10))
    }
    let overlapped = provider.overlapped.load(ordering: .sequentiallyConsistent)
    #expect(provider.requestCount == 10)
    #expect(!overlapped)
  }

  /// A geocoder whose first request hangs until it is cancelled, with `count` callers in line.
  private func busy(count: Int) async throws -> (ReverseGeocoder, CountingProvider, [Task<Place, any Error>])
  {
    let provider = CountingProvider { request in
      if request == 1 { try await Task.sleep(for: .seconds(3600)) }
      return true
    }
    let geocoder = ReverseGeocoder(provider: provider)
    var callers: [Task<Place, any Error>] = []
    for index in 1...count {
      callers.append(Task { try await geocoder.place(at: point(Double(index), 0)) })
      try await eventually { await geocoder.callerCount == index && provider.requestCount == 1 }
    }
    return (geocoder, provider, callers)
  }

  @Test func `a cancelled request is never sent, or gives way to the next`() async throws {
    let (_, provider, callers) = try await busy(count: 3)
    for caller in [callers[1], callers[0]] {
      caller.cancel()
      #expect(try await caller.failure(GeocodingError.self).code == .canceled)
    }
    #expect(try await callers[2].value == Place(name: "2", coordinate: point(3, 0)))
    #expect(provider.requestCount == 2)
  }

  @Test func `cancelAll ends every request, and the geocoder goes on working`() async throws {
    let (geocoder, _, callers) = try await busy(count: 3)
    await geocoder.cancelAll()
    for caller in callers { #expect(try await caller.failure(GeocodingError.self).code == .canceled) }
    #expect(try await geocoder.place(at: point(1, 0)).name == "2")
  }
}
