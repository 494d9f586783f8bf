import GeoQuery

/// Selects the documents that match a query, and shows all of them to an advisor.
struct MatchTask: RecordTask {
  struct Report {
    var matchCount: Int
    /// How many documents failed only because MongoDB would refuse their shapes.
    var passedOverCount: Int
    var advisor: StreamAdvisor
  }

  private var prepared: PreparedQuery
  private var advisor: StreamAdvisor
  private let keepsMatches: Bool
  private var matchCount = 0
  private var passedOverCount = 0
  private let presumedAbsent: [PresumedAbsence]
  /// Set for near with a limit, where most matches are too far to be worth decoding.
  private var nearest: NearestBound?
  private var hasMatched = false
  private(set) var band: LatitudeBand?

  init(_ prepared: PreparedQuery, keepsMatches: Bool, presumedAbsent: [PresumedAbsence]) {
    let query = prepared.query
    (self.prepared, advisor) = (prepared, StreamAdvisor(for: query))
    self.keepsMatches = keepsMatches
    self.presumedAbsent = presumedAbsent
    if query.near != nil, query.sort.isEmpty, let limit = query.limit, limit < 1 << 24, query.skip < 1 << 24 {
      nearest = NearestBound(count: max(1, query.skip + limit))
    }
  }

  var unshared: MatchTask {
    var copy = self
    (copy.prepared, copy.advisor) = (prepared.unshared, StreamAdvisor(for: prepared.query))
    return copy
  }

  var keys: [String] { prepared.filterKeys + advisor.keys + presumedAbsent.flatMap(\.keys) }
  var readsLocations: Bool { !prepared.query.geoFields.isEmpty }
  var wantsWholeDocument: Bool { advisor.wantsWholeDocuments || prepared.readsWholeDocument }

  @inline(__always)
  mutating func select(_ document: PackedValue) throws(QueryError) -> Double? {
    if !presumedAbsent.isEmpty { for absence in presumedAbsent { try absence.check(document) } }
    var hasPassedOver = false
    let distance = try prepared.distance(ifMatching: document, hasPassedOverShape: &hasPassedOver)
    if hasPassedOver, distance == nil { passedOverCount &+= 1 }
    advisor.observe(document, matched: distance != nil)
    guard let distance else { return nil }
    matchCount &+= 1
    return keepsMatches && nearest?.admits(distance) != false ? distance : nil
  }

  mutating func finishBlock() -> Report {
    defer { (matchCount, passedOverCount) = (0, 0) }
    hasMatched = hasMatched || matchCount > 0
    if hasMatched, band == nil || nearest != nil { band = bandIfAdvised() }
    return Report(matchCount: matchCount, passedOverCount: passedOverCount, advisor: advisor)
  }

  /// Once something matches and all fields are known, a plain pair in the only geo field tells the advisor nothing.
  private func bandIfAdvised() -> LatitudeBand? {
    guard presumedAbsent.isEmpty, prepared.query.geoFields.count == 1, advisor.warnings.isEmpty else {
      return nil
    }
    return LatitudeBand(of: prepared, reach: keepsMatches ? nearest?.bound ?? .infinity : .infinity)
  }
}

/// The distance beyond which nothing can be among the nearest `count`.
private struct NearestBound: Sendable {
  let count: Int
  private var distances: [Double] = []
  private(set) var bound = Double.infinity

  init(count: Int) { self.count = count }

  mutating func admits(_ distance: Double) -> Bool {
    guard distance <= bound else { return false }
    distances.append(distance)
    if distances.count >= count * 2 {
      distances.sort()
      distances.removeLast(distances.count - count)
      bound = distances[count - 1]
    }
    return true
  }
}
