import GeoQuery
import LibC

/// Answers a query that MongoDB refuses on a view, by fetching the candidates and testing them here.
///
/// A view takes no near, and no collation but its own. For near, the server still applies the filter and an area
/// round the point. Under another collation no test of the server's can be trusted, so the whole view is read.
struct ViewSearch {
  private let view: MongoCollection
  private let query: Query
  private let budget: Budget?
  private let hasOwnCollation: Bool

  /// Throws `failure` again unless it is one of those two refusals.
  init(_ view: MongoCollection, after failure: ServerFailure, of query: Query, budget: Budget?) throws {
    if !failure.isCollationOfView {
      guard failure.isRefusal, query.near != nil,
        let found = try? view.server.listCollections(
          ["name": .string(view.name)], in: view.database, budget: budget),
        found.first?["type"] == "view"
      else { throw failure }
    }
    (self.view, self.query, self.budget, hasOwnCollation) = (view, query, budget, failure.isCollationOfView)
  }

  func count() throws -> Int {
    var count = 0
    try forEachMatch(of: PreparedQuery(query, budget: budget)) { _, _ in count += 1 }
    return count
  }

  func forEachResult(_ body: (Document) throws -> Void) throws {
    for narrower in narrowerQueries {
      let results = try results(of: narrower)
      if results.count == query.limit { return try results.forEach(body) }
    }
    try results(of: query).forEach(body)
  }

  /// The query within ever wider circles, so that the nearest few do not cost the whole view.
  private var narrowerQueries: [Query] {
    guard !hasOwnCollation, query.limit != nil, query.sort.isEmpty,
      case .spherical(let center, let min, let max)? = query.near?.measure
    else { return [] }
    return [2.0, 20, 200, 2000].map { Distance.kilometers($0 + (min?.value(in: .kilometers) ?? 0)) }
      .filter { $0 < max ?? .radians(.pi) }
      .map { reach in
        var narrower = query
        narrower.near?.measure = .spherical(center, min: min, max: reach)
        return narrower
      }
  }

  private func results(of query: Query) throws -> [Document] {
    let prepared = try PreparedQuery(query, budget: budget)
    var (collector, position) = (ResultCollector(prepared), 0)
    try forEachMatch(of: prepared) { document, distance in
      try collector.add(document, position: position, distance: distance)
      position += 1
    }
    return try collector.results().map(\.document)
  }

  private func forEachMatch(of prepared: PreparedQuery, _ body: (Document, Double) throws -> Void) throws {
    let command = CursorCommand.find(
      collection: view.name, filter: hasOwnCollation ? [:] : try candidates(for: prepared.query),
      options: Document().withReadOptions(budget, overridesCollation: false))
    try view.server.forEach(command, in: view.database, budget: budget) { document in
      if let distance = try document.withPacked(prepared.distance(ifMatching:)) {
        try body(document, distance)
      }
    }
  }

  /// The filter without near, and an area that contains all that near could find.
  private func candidates(for query: Query) throws(QueryError) -> Document {
    let filter = try MongoQuery(Query(root: query.root)).filter
    guard let near = query.near, let area = Self.area(round: near.measure) else { return filter }
    return ["$and": [.document(filter), [near.path.text: area]]]
  }

  private static func area(round measure: Near.Measure) -> Value? {
    switch measure {
    case .planar(let center, _, let max):
      return max.map { ["$geoWithin": ["$center": [center.value, .double($0 * 1.01 + 1e-6)]]] }
    case .spherical(let center, _, let max):
      guard let radius = max?.radians, radius < 1 else { return nil }
      // Only `$geoIntersects` finds a line or a polygon that is partly inside, and it takes no circle.
      let ring = octagon(round: center, radius: Swift.max(radius, 1e-5))
      return [
        "$geoIntersects": ["$geometry": ["type": "Polygon", "coordinates": [.array(ring + [ring[0]])]]]
      ]
    }
  }

  /// The corners of an octagon that contains the circle. It is drawn on the plane that touches the centre, where great
  /// circles are straight, so it is right at a pole too.
  private static func octagon(round center: Coordinate, radius: Double) -> [Value] {
    let (latitude, longitude) = (center.latitude * .pi / 180, center.longitude * .pi / 180)
    return (0..<8).map { corner in
      let angle = Double(corner) * .pi / 4
      let (east, north) = (1.1 * tan(radius) * cos(angle), 1.1 * tan(radius) * sin(angle))
      let (outward, up) = (cos(latitude) - north * sin(latitude), sin(latitude) + north * cos(latitude))
      let x = ((longitude + atan2(east, outward)) * 180 / .pi).remainder(dividingBy: 360)
      return [.double(x), .double(atan2(up, hypot(east, outward)) * 180 / .pi)]
    }
  }
}
