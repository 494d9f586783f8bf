/// Finds the queries that a document could match, among queries that come and go. Each is known by a slot number.
struct QueryIndex {
  /// Something that a document may have.
  fileprivate enum Anchor {
    /// A location that reaches the ball.
    case shape(CompiledPath, Space, Ball)
    /// A key with this digest.
    case key(CompiledPath, UInt64)
    /// Every document has it.
    case none
  }

  /// Where one query lies in the index.
  struct Placement {
    /// A document that matches has one of these.
    fileprivate let anchors: [Anchor]
    /// The paths of the equalities in its mask.
    fileprivate var maskedPaths: [FieldPath] = []
  }

  private struct Shapes {
    let path: CompiledPath
    let space: Space
    var grid = BallGrid()
  }

  private struct Keys {
    let path: CompiledPath
    var slots: [UInt64: Set<Int>] = [:]
  }

  private var shapes: [Shapes] = []
  private var keys: [FieldPath: Keys] = [:]
  private var unanchored: Set<Int> = []
  /// Beside a shape lie two bits for each equality that its query requires, so that most of the queries that a location
  /// reaches are ruled out without a look at them. These are the paths, and how many equalities each has.
  private var masked: [(path: CompiledPath, count: Int)] = []

  /// The fields that have shapes, and `_geoloc` if it has equalities.
  var geoFields: [FieldPath] {
    let hasPoints = keys[.kinveyLocation] != nil || masked.contains { $0.path.field == .kinveyLocation }
    return (shapes.map(\.path.field) + (hasPoints ? [.kinveyLocation] : [])).withoutRepeats
  }

  mutating func insert(_ query: PreparedQuery, as slot: Int) -> Placement {
    let bound = query.near.flatMap { near in
      Ball(center: near.center, radiusSquared: near.reachSquared(for: near.maximum)).map {
        [Anchor.shape(near.path, near.space, $0)]
      }
    }
    let choices = [bound, anchors(of: query.matcher, levels: 12)].compactMap { $0 }
    var placement = Placement(anchors: best(of: choices) ?? [.none])
    let hasShape = placement.anchors.contains { if case .shape = $0 { true } else { false } }
    let mask = hasShape ? mask(of: query.matcher, noting: &placement.maskedPaths) : 0
    for anchor in placement.anchors {
      switch anchor {
      case .shape(let path, let space, let ball):
        if place(of: path, space) == nil { shapes.append(Shapes(path: path, space: space)) }
        if let place = place(of: path, space) { shapes[place].grid.insert(ball, mask: mask, for: slot) }
      case .key(let path, let digest):
        keys[path.field, default: Keys(path: path)].slots[digest, default: []].insert(slot)
      case .none: unanchored.insert(slot)
      }
    }
    return placement
  }

  mutating func remove(_ slot: Int, from placement: Placement) {
    for path in placement.maskedPaths {
      for index in masked.indices where masked[index].path.field == path { masked[index].count -= 1 }
    }
    masked.removeAll { $0.count == 0 }
    for anchor in placement.anchors {
      switch anchor {
      case .shape(let path, let space, let ball):
        guard let place = place(of: path, space) else { continue }
        shapes[place].grid.remove(ball, for: slot)
        if shapes[place].grid.isEmpty { shapes.remove(at: place) }
      case .key(let path, let digest):
        keys[path.field]?.slots[digest]?.remove(slot)
        if keys[path.field]?.slots[digest]?.isEmpty == true { keys[path.field]?.slots[digest] = nil }
        if keys[path.field]?.slots.isEmpty == true { keys[path.field] = nil }
      case .none: unanchored.remove(slot)
      }
    }
  }

  /// Appends the slot of each query that `document` could match, once or more.
  func appendSlots(for document: PackedValue, to slots: inout [Int]) {
    var bits: UInt32 = 0
    for index in masked.indices { masked[index].path.forEachKey(in: document) { bits |= Self.bits(of: $0) } }
    for index in shapes.indices {
      shapes[index].path.forEachLocation(in: document) { location in
        guard let bounds = PreparedLocation(location, in: shapes[index].space)?.bounds else { return }
        shapes[index].grid.appendSlots(reaching: bounds, bits: bits, to: &slots)
      }
    }
    for keys in keys.values {
      var seen = Set<UInt64>()
      keys.path.forEachKey(in: document) { key in
        if let found = keys.slots[key.digest], seen.insert(key.digest).inserted { slots += found }
      }
    }
    if !unanchored.isEmpty { slots += unanchored }
  }

  private mutating func mask(of matcher: Matcher, noting paths: inout [FieldPath]) -> UInt32 {
    let parts = matcher.conjuncts ?? [matcher]
    var mask: UInt32 = 0
    for part in parts[parts.indexableIndices] {
      guard let (path, test) = part.valueTest, case .equal(let key) = test.keyCondition else { continue }
      if masked.count < 8, !masked.contains(where: { $0.path.field == path.field }) {
        masked.append((path, 0))
      }
      guard let index = masked.firstIndex(where: { $0.path.field == path.field }) else { continue }
      masked[index].count += 1
      paths.append(path.field)
      mask |= Self.bits(of: key)
    }
    return mask
  }

  private static func bits(of key: PackedValue) -> UInt32 {
    let digest = key.digest
    return (1 as UInt32) &<< digest | (1 as UInt32) &<< (digest >> 32)
  }

  private func place(of path: CompiledPath, _ space: Space) -> Int? {
    shapes.firstIndex { $0.space == space && $0.path.field == path.field }
  }

  /// `nil` if a document needs none to match. As in a ``Planner``, no part after one that can throw is used.
  private func anchors(of matcher: Matcher, levels: Int) -> [Anchor]? {
    func each(of branches: [Matcher]) -> [Anchor]? {
      var all: [Anchor] = []
      for branch in branches {
        guard let anchors = anchors(of: branch, levels: levels - 1) else { return nil }
        all += anchors
      }
      return all
    }
    guard levels > 0 else { return nil }
    switch matcher.form {
    case .location(let path, let test):
      guard let path, let ball = Ball(around: test) else { return nil }
      return [.shape(path, test.space, ball)]
    case .value(let path, let test):
      guard let path else { return nil }
      return switch test.keyCondition {
      case .equal(let key): [.key(path, key.digest)]
      case .oneOf(let keys): keys.members.map { .key(path, $0.digest) }
      case .bound, nil: nil
      }
    case .all(let parts):
      return best(of: parts[parts.indexableIndices].compactMap { anchors(of: $0, levels: levels - 1) })
    case .any(let branches): return each(of: branches)
    case .anyShape(let shapes): return each(of: shapes.branches)
    case .not: return nil
    case .failingClosed: return nil
    case .expression: return nil
    }
  }

  /// Shapes come first, the smaller the better. Of keys, those come first that the fewest other queries have.
  ///
  /// A shape that covers much of the Earth rules out less than any key.
  private func best(of choices: [[Anchor]]) -> [Anchor]? {
    func cost(_ anchors: [Anchor]) -> Double {
      anchors.reduce(0) { cost, anchor in
        switch anchor {
        case .shape(_, let space, let ball):
          let reach = ball.reach * space.radiansPerUnit
          return cost + (reach < 0.5 ? reach * reach : 1e12)
        case .key(let path, let digest): return cost + 1 + Double(keys[path.field]?.slots[digest]?.count ?? 0)
        case .none: return .infinity
        }
      }
    }
    return choices.count == 1 ? choices[0] : choices.min { cost($0) < cost($1) }
  }
}
