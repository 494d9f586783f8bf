import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Names the place at a coordinate, and limits provider calls: one request at a time, and none for a known spot.
///
///     let place = try await ReverseGeocoder(provider: provider).place(at: here)
///
/// An answer is kept for any coordinate within 0.0001° of it on both axes, in the same locale. Failures are
/// not kept.
public actor ReverseGeocoder {
  private typealias Answer = Result<Place, GeocodingError>

  private struct Request {
    let id: Int
    let coordinate: Coordinate
    let locale: Locale?
  }

  private let provider: any GeocodingProvider
  private var cache: PlaceCache
  private var queue: ArraySlice<Request> = []
  private var callers: [Int: CheckedContinuation<Answer, Never>] = [:]
  private var inFlight: (id: Int, task: Task<Void, Never>)?
  private var lastID = 0

  /// Creates a geocoder that keeps the `cacheCapacity` most recently used answers.
  public init(provider: some GeocodingProvider, cacheCapacity: Int = 256) {
    self.provider = provider
    cache = PlaceCache(capacity: cacheCapacity)
  }

  /// Returns the place at `coordinate`, in `locale`'s language where the provider can.
  ///
  /// Requests wait their turn. Cancelling the task throws `canceled` at once.
  public func place(at coordinate: Coordinate, locale: Locale? = nil) async throws(GeocodingError) -> Place {
    guard !Task.isCancelled else { throw .canceled }
    if let known = cache.place(at: coordinate, locale: locale?.identifier) { return known }
    lastID += 1
    let id = lastID
    return try await withTaskCancellationHandler {
      await withCheckedContinuation { continuation in
        callers[id] = continuation
        queue.append(Request(id: id, coordinate: coordinate, locale: locale))
        sendNext()
      }
    } onCancel: {
      Task { await cancel(id) }
    }.get()
  }

  /// Returns the place at any point. One that is out of range has `no-result`.
  public nonisolated(nonsending) func place(at point: some GeoPointRepresentable, locale: Locale? = nil)
    async throws(GeocodingError) -> Place
  {
    let coordinate: Coordinate
    do { coordinate = try Coordinate(point) } catch { throw GeocodingError(.noResult, error.message) }
    return try await place(at: coordinate, locale: locale)
  }

  /// Cancels the request in progress and all that wait.
  public func cancelAll() {
    for id in callers.keys { cancel(id) }
  }

  /// How many callers have no answer yet.
  var callerCount: Int { callers.count }

  /// The provider's turn is not over until it returns, so the next request still waits for that.
  private func cancel(_ id: Int) {
    if inFlight?.id == id { inFlight?.task.cancel() }
    answer(id, .failure(.canceled))
  }

  private func answer(_ id: Int, _ answer: Answer) {
    callers.removeValue(forKey: id)?.resume(returning: answer)
  }

  private func sendNext() {
    while inFlight == nil, let request = queue.popFirst() {
      guard callers[request.id] != nil else { continue }
      if let known = cache.place(at: request.coordinate, locale: request.locale?.identifier) {
        answer(request.id, .success(known))
      } else {
        inFlight = (request.id, Task { await send(request) })
      }
    }
  }

  private func send(_ request: Request) async {
    do {
      guard let place = try await provider.place(at: request.coordinate, locale: request.locale) else {
        throw GeocodingError(.noResult, "no place is known there")
      }
      cache.insert(place, at: request.coordinate, locale: request.locale?.identifier)
      answer(request.id, .success(place))
    } catch {
      answer(request.id, .failure(GeocodingError(error)))
    }
    inFlight = nil
    sendNext()
  }
}
