import GeoQuery
import Synchronization

/// Bytes that come only in order, and whose first part can be looked at before they are read.
package final class PipeInput: Sendable {
  private enum Feed {
    case descriptor(Descriptor)
    case inflater(Inflater)
  }

  private struct State {
    var head: [UInt8] = []
    /// How many bytes have been taken from the feed.
    var position = 0
    var hasEnded = false
  }

  private let feed: Feed
  private let state = Mutex(State())
  private let isAbandoned = Atomic(false)

  init(_ descriptor: Descriptor) { feed = .descriptor(descriptor) }

  init(_ inflater: Inflater) { feed = .inflater(inflater) }

  /// Ends a read that waits for more.
  func abandon() {
    isAbandoned.store(true, ordering: .relaxed)
    if case .inflater(let inflater) = feed, case .pipe(let pipe) = inflater.source { pipe.abandon() }
  }

  func head(_ count: Int) throws(QueryError) -> (bytes: [UInt8], isWhole: Bool) {
    try state.withLock { state throws(QueryError) in
      let run = UnsafeMutableRawBufferPointer.allocate(byteCount: 1 << 16, alignment: 1)
      defer { run.deallocate() }
      while state.head.count < count, !state.hasEnded, state.position == state.head.count {
        // A live feed of JSON Lines is answered as it comes.
        let isBetweenRecords =
          state.head.last == UInt8(ascii: "\n") && state.head.suffix(3).contains(UInt8(ascii: "}"))
        if isBetweenRecords, !waitForInput(milliseconds: 100) { break }
        let length = try take(into: run, &state)
        state.head += run[..<length]
      }
      return (state.head, state.hasEnded && state.position == state.head.count)
    }
  }

  func read(into target: UnsafeMutableRawBufferPointer, at offset: Int) throws(QueryError) -> Int {
    try state.withLock { state throws(QueryError) in
      guard state.position == max(offset, state.head.count), !isAbandoned.load(ordering: .relaxed) else {
        throw QueryError(.invalidData, "a pipe can be read only once", hint: "save it to a file first")
      }
      if offset < state.head.count { return target.fill(from: state.head, at: offset) }
      while !state.hasEnded, !waitForInput(milliseconds: 20) {
        if isAbandoned.load(ordering: .relaxed) { return 0 }
      }
      return state.hasEnded ? 0 : try take(into: target, &state)
    }
  }

  private func take(into target: UnsafeMutableRawBufferPointer, _ state: inout State) throws(QueryError)
    -> Int
  {
    let length =
      switch feed {
      case .descriptor(let descriptor): try descriptor.read(into: target, at: nil)
      case .inflater(let inflater): try inflater.read(into: target)
      }
    state.position += length
    state.hasEnded = length == 0
    return length
  }

  private func waitForInput(milliseconds: Int32) -> Bool {
    guard case .descriptor(let descriptor) = feed else { return true }
    return descriptor.waitForInput(milliseconds: milliseconds)
  }
}
