import GeoQuery

/// Ranks the fields of each block's first documents.
struct LocationFieldTask: RecordTask {
  private let fresh: LocationRanking
  private var ranking: LocationRanking

  init(_ fresh: LocationRanking) { (self.fresh, ranking) = (fresh, fresh) }

  var keys: [String] { [] }
  var wantsWholeDocument: Bool { ranking.wantsMore }

  mutating func select(_ document: PackedValue) -> Double? {
    ranking.observe(document)
    return nil
  }

  mutating func finishBlock() -> LocationRanking { exchange(&ranking, with: fresh) }
}
