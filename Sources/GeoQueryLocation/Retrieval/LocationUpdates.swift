/// The device's fixes as they come, oldest first.
///
///     for try await location in retriever.updates { show(location.coordinate) }
///
/// Each loop is one listener, until it is left or its task is cancelled. A failure of the source or the loss
/// of permission throws. A listener that falls behind loses the oldest fixes, and ``Location/droppedBefore``
/// of the next one says how many.
public struct LocationUpdates: AsyncSequence, Sendable {
  /// One listener.
  public struct AsyncIterator: AsyncIteratorProtocol {
    fileprivate var fixes: NumberedFixes.Iterator
    fileprivate var expectedNumber = 0

    /// Waits for the next fix. Returns `nil` once the task is cancelled.
    public mutating func next(
      isolation actor: isolated (any Actor)? = #isolation
    ) async throws(LocationError) -> Location? {
      do {
        guard var fix = try await fixes.next(isolation: actor) else { return nil }
        fix.location.droppedBefore = fix.number - expectedNumber
        expectedNumber = fix.number + 1
        return fix.location
      } catch {
        throw error as? LocationError ?? .canceled
      }
    }
  }

  let retriever: LocationRetriever
  let capacity: Int

  /// Starts listening.
  public func makeAsyncIterator() -> AsyncIterator {
    AsyncIterator(fixes: retriever.listen(keeping: capacity).makeAsyncIterator())
  }
}

/// One listener's fixes, numbered from 0, so that a gap shows what was dropped. It throws only ``LocationError``.
typealias NumberedFixes = AsyncThrowingStream<(number: Int, location: Location), any Error>
