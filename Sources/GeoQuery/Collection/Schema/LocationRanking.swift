/// Ranks the fields of documents by how surely they hold a location. It skips the fields that a policy hides.
struct LocationRanking: Sendable {
  /// The usual names, the surest first.
  static let usualNames = [
    "_geoloc", "location", "geometry", "loc", "geo", "geolocation", "geopoint", "geom", "position", "point",
    "coordinates", "coordinate", "coords", "coord", "lnglat", "lonlat", "pos", "gps",
  ]

  /// How much speaks for a field.
  enum Evidence: Comparable {
    case absent, pairOfIntegers, pairOfFractions
    /// GeoJSON, a stated type, or a usual name.
    case strong
  }

  private struct Rank: Comparable {
    var evidence: Evidence
    var name = 0
    var isPoint = true
    var isInList = false
    var depth = 0

    private var order: (Evidence, Int, Int, Int, Int) {
      (evidence, isInList ? 0 : 1, name, isPoint ? 1 : 0, -depth)
    }

    static func < (a: Rank, b: Rank) -> Bool { a.order < b.order }
  }

  private var ranks: [String: Rank] = [:]
  private var usefulCount = 0
  private let policy: Policy?
  private let statedTypes: [String: FieldType]

  init(under policy: Policy?, statedTypes: [String: FieldType] = [:]) {
    (self.policy, self.statedTypes) = (policy, statedTypes)
  }

  var isEmpty: Bool { ranks.isEmpty }
  var evidence: Evidence { ranks.values.max()?.evidence ?? .absent }

  /// Whether a further document could still count.
  var wantsMore: Bool { usefulCount < 50 }

  mutating func observe(_ document: PackedValue) {
    visit(document, under: "", depth: 0, isInList: false)
    if !ranks.isEmpty { usefulCount += 1 }
  }

  /// The fields of the highest rank, sorted. A name deep inside does not settle it against a location further out.
  var best: [FieldPath] {
    guard let top = ranks.values.max() else { return [] }
    return ranks.filter { _, rank in
      rank == top || rank.evidence == .strong && rank.isPoint && !rank.isInList && rank.depth < top.depth
    }.keys.sorted().compactMap { try? FieldPath($0) }
  }

  private mutating func visit(_ value: PackedValue, under prefix: String, depth: Int, isInList: Bool) {
    guard depth < 4, ranks.count < 100 else { return }
    if let first = value.firstElement { visit(first, under: prefix, depth: depth + 1, isInList: true) }
    guard value.kind == .document else { return }
    for (key, child) in value.fields where child.isContainer {
      let path = prefix + key.string
      guard var rank = Self.rank(of: child, named: key.string, stated: statedTypes[path]) else {
        visit(child, under: path + ".", depth: depth + 1, isInList: isInList)
        continue
      }
      guard let field = try? FieldPath(path), policy?.allows(field) != false else { continue }
      (rank.depth, rank.isInList) = (depth, rank.isInList || isInList)
      ranks[path] = max(ranks[path] ?? rank, rank)
    }
  }

  private static func rank(of value: PackedValue, named name: String, stated: FieldType?) -> Rank? {
    let nameRank =
      usualNames.firstIndex(of: name.lowercased()).map { usualNames.count - $0 + 1 }
      ?? ((try? FieldPath(name))?.namesLatitudeFirst == true ? 1 : 0)
    if let first = value.firstElement, first.isContainer {
      guard first.firstElement?.isContainer != true, var rank = rank(of: first, named: name, stated: nil),
        nameRank > 0 || first.kind == .document
      else { return nil }
      rank.isInList = true
      return rank
    }
    if value["type"]?.kind == .string, (value["coordinates"] ?? value["geometries"]) != nil {
      return Rank(evidence: .strong, name: nameRank, isPoint: value["type"]?.equals(literal: "Point") == true)
    }
    // In a Parse class, a list of two numbers is no GeoPoint.
    if stated == .array, nameRank == 0 { return nil }
    if nameRank > 0 || stated == .geoPoint {
      let isPair = PlanarPoint(pair: value, allowingMore: true) != nil
      guard isPair || value.isPairAsText else { return nil }
      return Rank(evidence: isPair && stated != .array ? .strong : .pairOfFractions, name: nameRank)
    }
    guard let point = PlanarPoint(pair: value, allowingMore: false), (value.namedPoint ?? point).isOnEarth,
      value.kind == .array || value.namedPoint != nil
    else { return nil }
    return Rank(evidence: value.elements.contains { $0.kind == .double } ? .pairOfFractions : .pairOfIntegers)
  }
}
