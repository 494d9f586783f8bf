import Synchronization

/// An index over a collection's rows, which answers without reading their documents.
protocol RowIndex: Sendable {
  /// Whether it takes next to no memory.
  var isEmpty: Bool { get }
  func isCurrent(for rows: Rows) -> Bool
  mutating func catchUp(with rows: Rows)
}

/// Something about the document of each point of a ``SpatialSegment``, in the same order.
///
/// Like its segment, it never changes, and copies of a collection share it. A row that has changed is left out by
/// the search.
protocol Column: RowIndex {}

extension Column {
  func isCurrent(for rows: Rows) -> Bool { true }
  func catchUp(with rows: Rows) {}
}

/// The indexes of one kind, by path, each made when it is worth making. Any number of tasks may ask at once.
///
/// Each index has a lock of its own, so making one keeps only its own readers waiting.
final class LazyIndexes<Index: RowIndex>: Sendable {
  private struct State {
    var index: Index?
    /// How many documents were scanned because the index was missing.
    var scanCost = 0
    var isCounted = false
  }

  private final class Slot: Sendable {
    let path: FieldPath
    let state: Mutex<State>

    init(_ path: FieldPath, _ state: State) {
      self.path = path
      self.state = Mutex(state)
    }
  }

  private struct Slots {
    /// Slots with a non-empty index, most recently used last.
    var counted: [Slot] = []
    /// Slots with an empty index or none. They never evict a counted slot.
    var light: [Slot] = []
  }

  /// The most slots kept, so that clients cannot exhaust memory by naming new fields.
  private static var capacity: (counted: Int, light: Int) { (16, 128) }

  private let slots: Mutex<Slots>

  init(copying other: LazyIndexes? = nil) {
    let counted = other?.slots.withLock { $0.counted } ?? []
    slots = Mutex(Slots(counted: counted.map { slot in Slot(slot.path, slot.state.withLock { $0 }) }))
  }

  /// The index on `path`, up to date, if there is one or it is now worth making.
  ///
  /// - Parameters:
  ///   - scanCost: How many documents the caller will read without the index.
  ///   - buildCost: The total scan cost at which `make` is called. At capacity, it is at least one full scan.
  ///   - make: Builds the index or returns `nil`. It ignores budgets, or short ones would never get an index.
  @inline(__always)
  func index(at path: FieldPath, of rows: Rows, scanCost: Int, buildCost: Int, make: () -> Index?) -> Index? {
    let (slot, isFull) = slot(for: path)
    let (index, hasGrown) = slot.state.withLock { state in
      if state.index?.isCurrent(for: rows) != true {
        Budget.$current.withValue(nil) {
          state.index?.catchUp(with: rows)
          guard state.index == nil else { return }
          state.scanCost += scanCost
          if state.scanCost >= max(buildCost, isFull ? rows.documents.count : 0) {
            state = State(index: make())
          }
        }
      }
      let hasGrown = !state.isCounted && state.index?.isEmpty == false
      if hasGrown { state.isCounted = true }
      return (state.index, hasGrown)
    }
    if hasGrown { count(slot) }
    return index
  }

  private func slot(for path: FieldPath) -> (slot: Slot, isFull: Bool) {
    slots.withLock { slots in
      let isFull = slots.counted.count == Self.capacity.counted
      if let place = slots.counted.lastIndex(where: { $0.path == path }) {
        for index in place..<slots.counted.count - 1 { slots.counted.swapAt(index, index + 1) }
        return (slots.counted[slots.counted.count - 1], isFull)
      }
      if let slot = slots.light.first(where: { $0.path == path }) { return (slot, isFull) }
      if slots.light.count == Self.capacity.light { slots.light.removeFirst() }
      let slot = Slot(path, State())
      slots.light.append(slot)
      return (slot, isFull)
    }
  }

  private func count(_ slot: Slot) {
    slots.withLock { slots in
      slots.light.removeAll { $0.path == slot.path }
      slots.counted.removeAll { $0.path == slot.path }
      if slots.counted.count == Self.capacity.counted { slots.counted.removeFirst() }
      slots.counted.append(slot)
    }
  }

  /// The paths of the indexes that take memory.
  var paths: [FieldPath] { slots.withLock { $0.counted.map(\.path) } }
}
