import GeoQuery

/// Ranks the fields of documents by how surely they hold a location.
struct LocationFieldTask: RecordTask {
  /// The usual names, the surest first.
  static let usualNames = [
    "_geoloc", "location", "geometry", "loc", "geo", "geolocation", "geopoint", "geom", "position", "point",
    "coordinates", "coordinate", "coords", "coord", "lnglat", "lonlat", "pos", "gps",
  ]

  private var ranks: [String: Int] = [:]
  private var usefulCount = 0

  var keys: [String] { [] }
  var wantsWholeDocument: Bool { usefulCount < 50 }

  mutating func select(_ document: PackedValue) -> Double? {
    guard wantsWholeDocument else { return nil }
    visit(document, under: "", levels: 4)
    if !ranks.isEmpty { usefulCount += 1 }
    return nil
  }

  mutating func finishBlock() -> [String: Int] {
    defer { (ranks, usefulCount) = ([:], 0) }
    return ranks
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
        ranks[path] = max(ranks[path] ?? 0, rank + levels * 2)
      } else {
        visit(child, under: path + ".", levels: levels - 1)
      }
    }
  }

  /// A usual name counts most, then GeoJSON, then a bare pair of fractions.
  static func rank(of value: PackedValue, named name: String) -> Int? {
    let nameRank = usualNames.firstIndex(of: name.lowercased()).map { (usualNames.count - $0) * 100 }
    if value["type"]?.kind == .string, (value["coordinates"] ?? value["geometries"]) != nil {
      return (nameRank ?? 0) + (value["type"]?.equals(literal: "Point") == true ? 60 : 40)
    }
    if let nameRank {
      let first = value.firstElement
      let isPair = [value, first ?? value].contains { PlanarPoint(pair: $0, allowingMore: true) != nil }
      return isPair ? nameRank : nil
    }
    guard let point = PlanarPoint(pair: value, allowingMore: false), point.isOnEarth else { return nil }
    let hasAxes = value.kind == .array || value.fields.allSatisfy { AxisName($0.key.string) != nil }
    return hasAxes ? (value.elements.contains { $0.kind == .double } ? 20 : 0) : nil
  }
}
