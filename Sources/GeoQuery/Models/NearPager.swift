/// Pages through a near query by distance, with nothing but near's minimum and a limit, which any backend has.
///
/// A backend may order ties as it likes, and round a distance otherwise than GeoQuery does. So a page is fetched
/// from a little before the cursor, and the results that the cursor has seen are left out.
struct NearPager {
  typealias Fetch = (Query) throws -> [Match]

  /// About 6 mm in radians: far more than two backends' measures of one distance differ by.
  private static var slack: Double { 1e-9 }

  /// In radians, 6 km short of the antipode. MongoDB loses places just past a minimum that is much nearer to it.
  private static var greatestMinimum: Double { .pi - 1e-3 }

  let query: Query
  private let origin: UInt64
  private let id: (Match) -> Value?

  /// - Parameters:
  ///   - query: The whole query.
  ///   - id: Gives a result's id, where its document may not show which field that is.
  /// - Throws: `invalid-query` unless the results come nearest first.
  init(_ query: Query, id: @escaping (Match) -> Value? = { _ in nil }) throws(QueryError) {
    try query.validate()
    guard let near = query.near, query.sort.isEmpty else {
      throw QueryError(
        .invalidQuery, "only a near query with no sort can be read by distance",
        hint: query.near == nil ? "add near, or use skip and limit" : "remove the sort")
    }
    let center: PlanarPoint =
      switch near.measure {
      case .planar(let center, _, _): center
      case .spherical(let center, _, _): center.planar
      }
    (self.query, self.id) = (query, id)
    origin = Value.array([.string(near.path.text), center.value]).fingerprint
  }

  /// The page whose size is the query's limit.
  func page(after cursor: NearCursor?, fetch: Fetch) throws(QueryError) -> NearPage<Match> {
    try page(of: query.limit ?? .max, after: cursor, fetch: fetch)
  }

  /// The query's skip counts on the first page only.
  func page(of size: Int, after cursor: NearCursor?, fetch: Fetch) throws(QueryError) -> NearPage<Match> {
    guard size > 0 else { throw QueryError(.invalidQuery, "a page needs a limit of 1 or more") }
    guard cursor == nil || cursor?.origin == origin else {
      throw QueryError(
        .argument, "the cursor belongs to a query near another point", hint: "start again without it")
    }
    let skip = cursor == nil ? query.skip : 0
    let wanted = size.saturating(plus: skip)
    var limit = wanted.saturating(plus: (cursor?.seen.count ?? 0) + 1)
    while true {
      let rows = try QueryError.wrapping { try fetch(query(from: cursor?.floor, limit: limit)) }
      let (fresh, next) = cut(rows, to: wanted, after: cursor)
      if next != nil || rows.count < limit {
        return NearPage(matches: Array(fresh.dropFirst(skip)), next: next)
      }
      limit = limit.saturating(plus: limit)
    }
  }

  /// The first `count` rows that the cursor has not seen, and the cursor after them if there is one more.
  private func cut(_ rows: [Match], to count: Int, after cursor: NearCursor?) -> ([Match], NearCursor?) {
    let floor = cursor?.floor ?? -1
    // A result that the cursor has seen is no further than this.
    let ceiling = floor + 2 * Self.slack
    var unmet = Dictionary((cursor?.seen ?? []).map { ($0, 1) }, uniquingKeysWith: +)
    var (fresh, given) = ([Match](), [Match]())
    for row in rows where row.radians >= floor {
      if row.radians <= ceiling, case let key = fingerprint(of: row), unmet[key, default: 0] > 0 {
        unmet[key]? -= 1
      } else if fresh.count < count {
        fresh.append(row)
      } else {
        let newFloor = max(floor, fresh[count - 1].radians - Self.slack)
        var seen = given.filter { $0.radians >= newFloor }.map(fingerprint(of:))
        if newFloor <= ceiling { seen += unmet.flatMap { repeatElement($0.key, count: $0.value) } }
        return (fresh, NearCursor(origin: origin, floor: newFloor, seen: seen.sorted()))
      }
      given.append(row)
    }
    return (fresh, nil)
  }

  /// Results with no id are told apart by their contents, and equal ones by their number.
  private func fingerprint(of match: Match) -> UInt64 {
    let document = match.document
    return (id(match) ?? document["_id"] ?? document["objectId"] ?? document["id"] ?? .document(document))
      .fingerprint
  }

  private func query(from floor: Double?, limit: Int) throws(QueryError) -> Query {
    var probe = query.written
    (probe.skip, probe.limit, probe.wantsCount) = (0, limit == .max ? nil : limit, false)
    if let start = floor.map({ $0 - Self.slack }), start > 0 {
      switch probe.near?.measure {
      case .planar(let center, let least, let most):
        probe.near?.measure = .planar(center, min: max(least ?? 0, start * 180 / .pi), max: most)
      case .spherical(let center, let least, let most):
        let start = Distance.radians(min(start, Self.greatestMinimum))
        probe.near?.measure = .spherical(center, min: max(least ?? .radians(0), start), max: most)
      case nil: break
      }
    }
    // A fetch looks past the end of its page. The page itself keeps to the limit, and every other rule applies.
    return try (query.policy?.withoutPaging).map(probe.restricted(by:)) ?? probe
  }
}

extension Match {
  fileprivate var radians: Double { distance?.radians ?? 0 }
}

extension Value {
  /// FNV-1a of the JSON, which unlike `hashValue` is the same in every process.
  fileprivate var fingerprint: UInt64 {
    json.utf8.reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
  }
}

extension Int {
  fileprivate func saturating(plus other: Int) -> Int { self > .max - other ? .max : self + other }
}
