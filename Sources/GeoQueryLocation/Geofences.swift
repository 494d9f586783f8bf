import GeoQuery

/// Any number of circles and polygons, and which of them the device is in.
///
///     var fences = Geofences<String>()
///     try fences.add(Circle(center: home, radius: .meters(200)), as: "home")
///     for try await crossing in fences.crossings(of: retriever.updates) { print(crossing.key, crossing.direction) }
///
/// A fence holds exactly the positions that a query with its shape finds. Only a fix's coordinate counts.
public struct Geofences<Key: Hashable & Sendable>: Sendable {
  /// The device has gone into a fence, or out of it.
  public struct Crossing: Hashable, Sendable {
    /// Which way it went.
    public enum Direction: Sendable {
      case entry, exit
    }

    /// The fence.
    public let key: Key
    /// Which way it went.
    public let direction: Direction
    /// The first fix on the other side.
    public let location: Location
  }

  /// The fences that the last position was in.
  public private(set) var inside: Set<Key> = []
  private var fences = StandingQueries<Key>()

  private static var field: Field { Field("at") }

  /// Creates a set with no fences.
  public init() {}

  /// The number of fences.
  public var count: Int { fences.count }

  /// Adds any circle or polygon, in place of a fence with this key. The next position inside it is an entry, unless the
  /// last one was inside the fence that it replaces.
  ///
  /// - Throws: `invalid-geometry` if it is out of range or has no area.
  public mutating func add(_ area: some GeoAreaRepresentable, as key: Key) throws(QueryError) {
    try fences.watch(Query(Self.field.within(area)), as: key)
  }

  /// Removes a fence, with no exit, and returns whether it was there.
  @discardableResult
  public mutating func remove(_ key: Key) -> Bool {
    inside.remove(key)
    return fences.unwatch(key)
  }

  /// Takes the next position, and returns its exits and then its entries. The first has only entries.
  public mutating func move(to location: Location) throws(QueryError) -> [Crossing] {
    let position: Document = ["_id": 0, "at": Value(location.coordinate)]
    let holding = try fences.change(from: nil, to: position).enter
    let before = exchange(&inside, with: Set(holding))
    return before.subtracting(inside).map { Crossing(key: $0, direction: .exit, location: location) }
      + holding.filter { !before.contains($0) }.map {
        Crossing(key: $0, direction: .entry, location: location)
      }
  }

  /// Returns the crossings of a stream of positions, such as ``LocationRetriever/updates``.
  ///
  /// Each loop over it starts from the fences as they are now.
  public func crossings<Positions: AsyncSequence>(of positions: Positions)
    -> some AsyncSequence<Crossing, any Error> where Positions.Element == Location
  {
    Crossings(fences: self, positions: positions)
  }
}

private struct Crossings<Key: Hashable & Sendable, Positions: AsyncSequence>: AsyncSequence
where Positions.Element == Location {
  struct AsyncIterator: AsyncIteratorProtocol {
    var fences: Geofences<Key>
    var positions: Positions.AsyncIterator
    var waiting: ArraySlice<Geofences<Key>.Crossing> = []

    mutating func next(isolation actor: isolated (any Actor)?) async throws -> Geofences<Key>.Crossing? {
      while waiting.isEmpty {
        guard let location = try await positions.next(isolation: actor) else { return nil }
        waiting = try fences.move(to: location)[...]
      }
      return waiting.popFirst()
    }
  }

  let fences: Geofences<Key>
  let positions: Positions

  func makeAsyncIterator() -> AsyncIterator {
    AsyncIterator(fences: fences, positions: positions.makeAsyncIterator())
  }
}
