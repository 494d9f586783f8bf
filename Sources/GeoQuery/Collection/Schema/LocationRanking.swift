/// Ranks the fields of documents by how surely they hold a location. It skips the fields that a policy hides.
struct LocationRanking: Sendable {
  /// The usual names, the surest first.
  static let usualNames = [
    "_geoloc", "location", "geometry", "loc", "geo", "geolocation", "geopoint", "geom", "position", "point",
    "coordinates", "coordinate", "coords", "coord", "lnglat", "lonlat", "pos", "gps",
  ]

  private var ranks: [String: Int] = [:]
  private var usefulCount = 0
  private let policy: Policy?

  init(under policy: Policy?) { self.policy = policy }

  var isEmpty: Bool { ranks.isEmpty }

  /// How much speaks for the best field.
  enum Evidence: Comparable {
    case absent, pairOfIntegers, pairOfFractions
    /// GeoJSON, or a usual name.
    case strong
  }

  var evidence: Evidence {
    ranks.values.max().map { $0 >= 40 ? .strong : $0 >= 20 ? .pairOfFractions : .pairOfIntegers } ?? .absent
  }

  /// Whether a further document could still count.
  var wantsMore: Bool { usefulCount < 50 }

  mutating func observe(_ document: Document) {
    document.withPacked { visit($0, under: "", levels: 4) }
    if !ranks.isEmpty { usefulCount += 1 }
  }

  /// The fields of the highest rank, sorted.
  var best: [FieldPath] {
    let highest = ranks.values.max()
    return ranks.filter { $0.value == highest }.keys.sorted().compactMap { try? FieldPath($0) }
  }

  /// - Throws: `invalid-data` if several are as likely.
  func likeliest() throws(QueryError) -> FieldPath? {
    let best = best
    guard best.count > 1 else { return best.first }
    let list = best.prefix(5).map(\.text.quoted).joined(separator: ", ")
    throw QueryError(.invalidData, "several fields hold locations: \(list)", hint: "name one")
      .remedied(by: .locationField)
  }

  private mutating func visit(_ value: PackedValue, under prefix: String, levels: Int) {
    guard levels > 0, ranks.count < 100 else { return }
    if let first = value.firstElement {
      visit(first, under: prefix, levels: levels - 1)
    }
    guard value.kind == .document else { return }
    for (key, child) in value.fields where child.kind == .document || child.kind == .array {
      let path = prefix + key.string
      if let rank = Self.rank(of: child, named: key.string) {
        guard let field = try? FieldPath(path), policy?.allows(field) != false else { continue }
        ranks[path] = max(ranks[path] ?? 0, rank + levels * 2)
      } else {
        visit(child, under: path + ".", levels: levels - 1)
      }
    }
  }

  /// A usual name counts most, then GeoJSON, then a bare pair of fractions.
  private static func rank(of value: PackedValue, named name: String) -> Int? {
    let nameRank = usualNames.firstIndex(of: name.lowercased()).map { (usualNames.count - $0) * 100 }
    if value["type"]?.kind == .string, (value["coordinates"] ?? value["geometries"]) != nil {
      return (nameRank ?? 0) + (value["type"]?.equals(literal: "Point") == true ? 60 : 40)
    }
    if let nameRank {
      let first = value.firstElement
      let isPair = [value, first ?? value].contains { PlanarPoint(pair: $0, allowingMore: true) != nil }
      // Text only beats a pair of integers. It finds nothing, but its warning then gives the cause.
      return isPair ? nameRank : value.isPairAsText ? 9 : nil
    }
    guard let point = PlanarPoint(pair: value, allowingMore: false), point.isOnEarth else { return nil }
    let hasAxes = value.kind == .array || value.fields.allSatisfy { AxisName($0.key.string) != nil }
    return hasAxes ? (value.elements.contains { $0.kind == .double } ? 20 : 0) : nil
  }
}
