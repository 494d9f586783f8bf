/// Four bytes for each point of a ``SpatialSegment`` that sum up its row's keys at one path, so that most rows that
/// fail a test are dropped without a look at their documents.
///
/// A row with one number or date has its rounded value, in bits that order as the values do. Any other row has the
/// top bit, and two bits for the digest of each key, as in a Bloom filter.
struct SketchColumn: Column {
  /// The sketches of the rows that could have some key.
  struct Probe {
    fileprivate var low: UInt32 = 1
    fileprivate var high: UInt32 = 0
    fileprivate var bits: UInt32

    /// Returns `nil` if sketches say too little about `condition`.
    static func probes(for condition: KeyCondition) -> [Probe]? {
      switch condition {
      case .equal(let key): return [Probe(equalTo: key)]
      case .oneOf(let keys):
        return keys.members.count > 4 ? nil : keys.members.map { Probe(equalTo: $0.value) }
      case .bound(let comparison, let key):
        guard let level = level(of: key) else { return nil }
        let isUpper = comparison == .less || comparison == .lessOrEqual
        return [Probe(low: isUpper ? 0 : level, high: isUpper ? level : ~isBloom, bits: isBloom | hasLevel)]
      }
    }

    @inline(__always)
    fileprivate func admits(_ sketch: UInt32) -> Bool {
      (low <= sketch).bit & (sketch <= high).bit | (sketch & bits == bits).bit == 1
    }
  }

  private static var isBloom: UInt32 { 1 << 31 }
  /// Set beside ``isBloom`` if some key is a number or a date.
  private static var hasLevel: UInt32 { 1 << 30 }

  private let sketches: [UInt32]

  init(of segment: SpatialSegment, in rows: Rows, at path: CompiledPath) {
    // A row that has changed here may be unchanged in a copy of the collection, so every probe admits it.
    var sketches = [UInt32](onLargePages: segment.points.count) { _ in .max }
    segment.forEachUnchangedDocument(in: rows) { sketches[$0] = Self.sketch(of: $1, at: path) }
    self.sketches = sketches
  }

  var isEmpty: Bool { sketches.isEmpty }

  @inline(__always)
  func prefetchLeaf(at place: Int) { sketches.prefetch(from: place, count: SpatialSegment.leafSize) }

  @inline(__always)
  func admits(_ place: UInt32, to probes: [Probe]) -> Bool {
    probes.contains { $0.admits(sketches[Int(place)]) }
  }

  func keep(_ places: inout [UInt32], admittedTo probes: [Probe]) {
    guard probes.count == 1, let probe = probes.first else { return places.keep { admits($0, to: probes) } }
    sketches.withUnsafeBufferPointer { sketches in places.keep { probe.admits(sketches[Int($0)]) } }
  }

  @inline(__always)
  private static func sketch(of document: PackedValue, at path: CompiledPath) -> UInt32 {
    var (bloom, count, onlyLevel) = (isBloom, 0, UInt32?.none)
    path.forEachKey(in: document) { key in
      onlyLevel = level(of: key)
      bloom |= Self.bloom(of: key) | (onlyLevel == nil ? 0 : hasLevel)
      count &+= 1
    }
    return count == 1 ? onlyLevel ?? bloom : bloom
  }

  /// A 31-bit key that is monotonic in the number or date.
  @inline(__always)
  fileprivate static func level(of key: PackedValue) -> UInt32? {
    guard let number = key.kind == .date ? Double(key.payload(Int64.self)) : key.number else { return nil }
    guard !number.isNaN else { return 0 }
    let rounded = Float(number)
    return (rounded < 0 ? ~rounded.bitPattern : rounded.magnitude.bitPattern | 1 << 31) >> 1
  }

  @inline(__always)
  fileprivate static func bloom(of key: PackedValue) -> UInt32 {
    let digest = key.digest
    let (first, second) = (((digest & 0xFFFF) &* 30) >> 16, ((digest >> 48) &* 30) >> 16)
    return isBloom | (1 as UInt32) &<< first | (1 as UInt32) &<< second
  }
}

extension SketchColumn.Probe {
  fileprivate init(equalTo key: PackedValue) {
    bits = SketchColumn.bloom(of: key)
    if let level = SketchColumn.level(of: key) { (low, high) = (level, level) }
  }
}
