/// The locations that could be derived from a file's documents, as the first of them show.
package struct DerivableLocations: Sendable {
  /// How surely a source is a location, and the one that is meant.
  enum Likelihood: Comparable {
    /// Two short numbers in a text, which count only if a query names their field.
    case plainPair
    case precisePair, planarKeys, namedPair, wellKnownText, nestedKeys, keys
  }

  package private(set) var all: [DerivedLocation] = []
  /// The likeliest. More than one is a tie.
  package private(set) var likeliest: [DerivedLocation] = []
  private(set) var likelihood = Likelihood.plainPair
  /// What the likeliest location is called, or any other in its place.
  let freeName: String

  private static let placeWords = ["coord", "loc", "geo", "pos", "point", "lat", "gps", "koord", "place"]

  /// A table has already looked for two columns of coordinates, so there `findsKeys` is false.
  init(in documents: [Document], findsKeys: Bool, besides ownField: String?, under policy: Policy?) {
    let values = ScalarPaths(in: documents)
    func isShown(_ path: String) -> Bool { policy?.allows(name: path) != false }
    let paths = values.paths.filter { isShown($0.text) }
    var found = paths.compactMap { Self.text(at: $0, in: documents) }
    let spelt =
      findsKeys ? paths.joiningSpellings(in: documents, expecting: Self.synonyms, where: isShown) : []
    let keys = Self.keys(among: spelt, in: documents)
    // Of nested pairs the shallowest wins, as `geometry.location` does over `geometry.viewport.northeast`.
    let depth = keys.filter { $0.likelihood != .planarKeys }.map { $0.source.paths[0].keys.count }.min() ?? 1
    found += keys.filter { $0.source.paths[0].keys.count <= depth }
    let center = keys.first { $0.source.paths[0].keys.dropLast() == ["center"] }
    let likelihood = found.map(\.likelihood).max() ?? .plainPair
    self.likelihood = likelihood
    let best = found.indices.filter { found[$0].likelihood == likelihood && likelihood > .plainPair }
    var taken = values.topLevelKeys.filter(isShown).union([ownField].compactMap { $0 })
    freeName = taken.freeLocationName
    for (index, candidate) in found.enumerated() {
      var location = DerivedLocation(source: candidate.source, field: taken.freeLocationName)
      if best != [index] {
        guard let path = location.textPath ?? (best.contains(index) ? location.sourceKeys[0] : nil) else {
          continue
        }
        location.field = String(path.map { $0.isLetter || $0.isNumber ? $0 : "_" }) + "_location"
        while taken.contains(location.field) { location.field = "_" + location.field }
      }
      if candidate.likelihood == .keys { location.fallback = center?.source }
      location.isWellKnownText = candidate.likelihood == .wellKnownText
      taken.insert(location.field)
      all.append(location)
      if best.contains(index) { likeliest.append(location) }
    }
  }

  private static func synonyms(of key: String) -> [String] {
    [["lat", "latitude"], ["lng", "lon", "long", "longitude"]].first { $0.contains(key) } ?? [key]
  }

  private typealias Candidate = (source: DerivedLocation.Source, likelihood: Likelihood)

  /// What `read` makes of the first values at `path`, if it reads at least half of them.
  private static func readings<Reading>(
    at path: ValuePath, in documents: [Document], _ read: (PackedValue) -> Reading?
  ) -> [Reading]? {
    var (readings, count) = ([Reading](), 0)
    for document in documents {
      guard count < 30 else { break }
      document.withPacked { packed in
        guard let value = path.value(in: packed),
          value.kind != .string || !value.contents.isPlaceholder
        else { return }
        count += 1
        if let reading = read(value) { readings.append(reading) }
      }
    }
    return readings.count * 2 >= count ? readings : nil
  }

  private static func text(at path: ValuePath, in documents: [Document]) -> Candidate? {
    let name = path.lastKey.lowercased().filter(\.isLetter)
    func isNamed(_ words: [String]) -> Bool { words.contains { name.utf8.firstRange(of: $0.utf8) != nil } }
    // Where the name does not give the order, a first number that is no latitude does.
    let isBeyondPole =
      readings(at: path, in: documents) { value in
        value.kind == .string
          ? TextPair(value.contents, isLongitudeFirst: false).map { abs($0.latitude) > 90 } : nil
      } ?? []
    let isLongitudeFirst =
      isNamed(["lnglat", "lonlat", "longlat", "longitudelat", "xy"])
      || !isNamed(["lat"]) && isBeyondPole.count { $0 } * 2 > isBeyondPole.count
    var scratch = PackedWriter()
    let readings = readings(at: path, in: documents) { value -> Likelihood? in
      guard value.kind == .string else { return nil }
      if WellKnownText(value.contents, writingInto: &scratch) != nil { return .wellKnownText }
      guard let pair = TextPair(value.contents, isLongitudeFirst: isLongitudeFirst) else { return nil }
      let hundredths = [pair.latitude * 100, pair.longitude * 100]
      let isPrecise = pair.isOnEarth && hundredths.contains { abs($0 - $0.rounded()) > 1e-6 }
      let hasFraction = [pair.latitude, pair.longitude].contains { $0 != $0.rounded() }
      return isNamed(placeWords) && hasFraction ? .namedPair : isPrecise ? .precisePair : .plainPair
    }
    return readings?.max().map { (.text(path, isLongitudeFirst: isLongitudeFirst), $0) }
  }

  private static func keys(among paths: [ValuePath], in documents: [Document]) -> [Candidate] {
    var parents = Set<[String]>()
    return paths.map { Array($0.keys.dropLast()) }.filter { parents.insert($0).inserted }.flatMap { parent in
      let siblings = paths.filter { $0.keys.dropLast() == parent[...] }
      return CoordinateKeys.candidates(among: siblings, in: documents).compactMap { pair -> Candidate? in
        let (latitude, longitude) = (siblings[pair.latitude], siblings[pair.longitude])
        let isPlanar = latitude.axisName?.isPlanar == true
        func holdsDegrees(_ path: ValuePath, _ axis: Axis) -> Bool {
          readings(at: path, in: documents) { value in
            value.degrees(on: axis).flatMap { isPlanar && abs($0) > axis.bound ? nil : $0 }
          } != nil
        }
        guard !isPlanar || parent.isEmpty, holdsDegrees(latitude, .latitude),
          holdsDegrees(longitude, .longitude)
        else { return nil }
        let isOnlyPlanar = isPlanar && !siblings.contains { $0.axisName?.isPlanar == false }
        let likelihood: Likelihood = isOnlyPlanar ? .planarKeys : parent.isEmpty ? .keys : .nestedKeys
        return (.keys(CoordinateKeys(pair, among: siblings, in: documents)), likelihood)
      }
    }
  }
}

extension DerivableLocations {
  /// - Throws: `invalid-data` if several are as likely.
  func onlyLikeliest() throws(QueryError) -> DerivedLocation? {
    guard likeliest.count > 1 else { return likeliest.first }
    throw .several(
      likeliest.map(\.sourceName), remedy: likeliest[0].textPath == nil ? .coordinates : .locationField)
  }

  /// Whether the likeliest is to be taken before a stored field for which there is `evidence`.
  func outweighs(_ evidence: LocationRanking.Evidence) -> Bool {
    !likeliest.isEmpty && evidence <= (likelihood == .keys ? .pairOfFractions : .pairOfIntegers)
  }
}

extension Set<String> {
  /// A name for the reader's location that none of these top-level keys has.
  package var freeLocationName: String {
    var name = contains("location") ? "geometry" : "location"
    while contains(name) { name = "_" + name }
    return name
  }
}

extension QueryError {
  /// `names` are quoted already.
  static func several(_ names: [String], remedy: Remedy...) -> QueryError {
    let list = names.prefix(5).joined(separator: "; ")
    var error = QueryError(.invalidData, "several fields hold locations: \(list)", hint: "name one")
    error.remedies = remedy
    return error
  }
}
