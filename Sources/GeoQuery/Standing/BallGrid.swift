/// Every place within a straight distance of a centre. On the sphere that distance is a chord.
struct Ball: Equatable {
  private let (x, y, z, radius): (Float, Float, Float, Float)

  /// The most that a coordinate may be. Only flat shapes come near it.
  fileprivate static var edge: Double { 1e6 }

  /// `nil` if it reaches so far that a ``BallGrid`` cannot number its cells.
  init?(center: Vector, radiusSquared: Double) {
    let (radius, offset) = (radiusSquared.squareRoot(), center.lengthSquared.squareRoot())
    guard offset + radius < Self.edge else { return nil }
    (x, y, z) = (Float(center.x), Float(center.y), Float(center.z))
    // The margin outweighs rounding.
    self.radius = Float(radius + (radius + offset) * 3e-7 + 1e-9)
  }

  var reach: Double { Double(radius) }
  fileprivate var center: Vector { Vector(x: Double(x), y: Double(y), z: Double(z)) }

  /// A ball that every location reaches which passes `test`.
  init?(around test: GeoTest) {
    let (low, high) = (test.bounds.low, test.bounds.high)
    self.init(
      center: test.cap?.center ?? (low + high) * 0.5,
      radiusSquared: test.cap?.chordSquared ?? (high - low).lengthSquared / 4)
  }

  @inline(__always)
  fileprivate func reaches(_ box: Box) -> Bool {
    let nearest = Vector(
      x: min(max(center.x, box.low.x), box.high.x), y: min(max(center.y, box.low.y), box.high.y),
      z: min(max(center.z, box.low.z), box.high.z))
    return (nearest - center).lengthSquared <= reach * reach
  }
}

/// Finds the balls that reach a box, among balls that come and go.
///
/// Each lies in a grid whose cells are at least as wide as itself, and so in at most eight cells. A point is looked up
/// once for each width in use, so a large ball does not crowd the small ones.
struct BallGrid {
  private struct Entry {
    let ball: Ball
    let mask: UInt32
    let slot: UInt32
  }

  /// A grid's cells are two to this power wide.
  private typealias Level = Int

  /// By a digest of the level and the cell. Two cells that share one only make a longer list.
  private var cells: [UInt64: [Entry]] = [:]
  private var levels: [(level: Level, count: Int)] = []

  var isEmpty: Bool { levels.isEmpty }

  /// A search finds the ball only if it has every bit of `mask`.
  mutating func insert(_ ball: Ball, mask: UInt32, for slot: Int) {
    let entry = Entry(ball: ball, mask: mask, slot: UInt32(slot))
    for cell in count(ball, as: 1) { cells[cell, default: []].append(entry) }
  }

  /// Undoes ``insert(_:mask:for:)``.
  mutating func remove(_ ball: Ball, for slot: Int) {
    for cell in count(ball, as: -1) {
      guard var entries = cells.removeValue(forKey: cell) else { continue }
      if let index = entries.lastIndex(where: { $0.slot == slot && $0.ball == ball }) {
        entries.swapAt(index, entries.count - 1)
        entries.removeLast()
      }
      if !entries.isEmpty { cells[cell] = entries }
    }
  }

  /// Appends the slot of each ball that reaches `box`, once or more.
  func appendSlots(reaching box: Box, bits: UInt32, to slots: inout [Int]) {
    func search(_ entries: [Entry]) {
      for entry in entries where entry.mask & ~bits == 0 && entry.ball.reaches(box) {
        slots.append(Int(entry.slot))
      }
    }
    for (level, _) in levels {
      let span = CellSpan(of: box, at: level)
      guard span.count <= Double(cells.count) else { return cells.values.forEach(search) }
      span.forEachCell { if let entries = cells[$0] { search(entries) } }
    }
  }

  /// Changes the count of the ball's level, and returns its cells.
  private mutating func count(_ ball: Ball, as change: Int) -> [UInt64] {
    let radius = ball.reach
    // Widths go in steps of four, from about 6 m.
    let level = max(-20, (Int(radius.exponent) + 3) & ~1)
    if !levels.contains(where: { $0.level == level }) { levels.append((level, 0)) }
    for index in levels.indices where levels[index].level == level { levels[index].count += change }
    levels.removeAll { $0.count == 0 }
    var cells: [UInt64] = []
    CellSpan(of: Box(ball.center, ball.center).padded(by: radius), at: level).forEachCell { cells.append($0) }
    return cells
  }
}

/// The cells of one grid that a box overlaps.
private struct CellSpan {
  private let level: Int
  private let x: ClosedRange<Int64>
  private let y: ClosedRange<Int64>
  private let z: ClosedRange<Int64>

  @inline(__always)
  init(of box: Box, at level: Int) {
    let scale = Double(bitPattern: UInt64(1023 - level) << 52)
    // Cells are centred on 0, so that the plane lies in one layer of them.
    func cell(_ coordinate: Double) -> Int64 {
      Int64((Double.minimum(Double.maximum(coordinate, -Ball.edge), Ball.edge) * scale + 0.5).rounded(.down))
    }
    self.level = level
    x = cell(box.low.x)...cell(box.high.x)
    y = cell(box.low.y)...cell(box.high.y)
    z = cell(box.low.z)...cell(box.high.z)
  }

  var count: Double {
    func length(_ cells: ClosedRange<Int64>) -> Double { Double(cells.upperBound - cells.lowerBound + 1) }
    return length(x) * length(y) * length(z)
  }

  @inline(__always)
  func forEachCell(_ visit: (UInt64) -> Void) {
    func mix(_ digest: UInt64, _ part: Int64) -> UInt64 { (digest &+ UInt64(bitPattern: part)).mixed }
    for x in x { for y in y { for z in z { visit(mix(mix(mix(mix(0, Int64(level)), x), y), z)) } } }
  }
}
