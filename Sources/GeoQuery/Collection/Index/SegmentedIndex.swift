/// What an index holds of some rows, as they were at one version. It never changes.
protocol IndexSegment: AnyObject, Sendable {
  var isEmpty: Bool { get }
}

/// An index as a list of segments.
///
/// Changes are taken in on the next search, as a small new segment; segments of like size merge. So a row is
/// indexed again a logarithmic number of times, and a change never costs a whole rebuild by itself.
struct SegmentedIndex<Segment: IndexSegment>: RowIndex {
  /// Makes the segment of some rows, or with `nil` of all.
  typealias Maker = @Sendable (_ selected: [UInt32]?, Rows) -> Segment

  struct Part {
    let segment: Segment
    /// The version after which its rows changed, or `nil` if it was made of every row.
    fileprivate let base: Int?
    /// The version that it was made at. It still lists the rows that have changed since.
    fileprivate let version: Int
  }

  /// The oldest and largest first.
  private(set) var parts: [Part] = []
  private var version: Int
  private let make: Maker

  /// With `isKnownEmpty`, no row is read.
  init(of rows: Rows, isKnownEmpty: Bool, make: @escaping Maker) {
    (version, self.make) = (rows.version, make)
    if !isKnownEmpty { parts = [Part(segment: make(nil, rows), base: nil, version: version)] }
  }

  var isEmpty: Bool { parts.allSatisfy(\.segment.isEmpty) }

  func isCurrent(for rows: Rows) -> Bool { version == rows.version }

  mutating func catchUp(with rows: Rows) {
    var base: Int? = version
    while let last = parts.last, let newest = base {
      let weight = last.base.map { last.version - $0 } ?? rows.documents.count
      guard weight <= 2 * (rows.version - newest) else { break }
      base = parts.removeLast().base
    }
    version = rows.version
    parts.append(Part(segment: make(base.map(rows.rows(changedSince:)), rows), base: base, version: version))
  }
}
