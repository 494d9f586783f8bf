import GeoQuery

/// The two columns of a table that make its point.
struct CoordinateColumns: Equatable, Sendable {
  var latitude: Int
  var longitude: Int

  /// The columns that the options name; one that they leave out is found by its name.
  init?(given options: ReadOptions, names: [String], noun: NameKind = .column) throws(QueryError) {
    guard options.latitudeColumn != nil || options.longitudeColumn != nil else { return nil }
    func column(_ given: String?, isLatitude: Bool) throws(QueryError) -> Int {
      if let given { return try names.index(of: given, asA: noun, for: .coordinates) }
      let found = names.indices.filter { AxisName(names[$0])?.isLatitude == isLatitude }
      guard found.count == 1 else {
        throw QueryError(
          .argument, "the \(noun) of \(isLatitude ? "latitudes" : "longitudes") is not known",
          hint: "name both"
        ).remedied(by: .coordinates)
      }
      return found[0]
    }
    latitude = try column(options.latitudeColumn, isLatitude: true)
    longitude = try column(options.longitudeColumn, isLatitude: false)
    guard latitude != longitude else {
      throw QueryError(.argument, "one \(noun) is named for both latitude and longitude", hint: "name two")
        .remedied(by: .coordinates)
    }
  }

  private init(latitude: Int, longitude: Int) { (self.latitude, self.longitude) = (latitude, longitude) }

  func axis(of column: Int) -> Axis? {
    column == latitude ? .latitude : column == longitude ? .longitude : nil
  }

  /// The likeliest pairs: `lat` and `lng`, else such as `stop_lat` and `stop_lon`, else `X` and `Y`.
  ///
  /// A pair whose names the others only add to wins, as `latitude_deg` does over `depot_latitude_deg`.
  static func candidates(among names: [String]) -> [CoordinateColumns] {
    let axes = names.enumerated().compactMap { index, name in AxisName(name).map { (index: index, name: $0) }
    }
    // `Lat` goes with `Lng`, and `latitude` with `longitude`.
    func style(of index: Int) -> [Bool] { [names[index].first?.isUppercase == true, names[index].count > 7] }
    for isPlanar in [false, true] {
      let latitudes = axes.filter { $0.name.isPlanar == isPlanar && $0.name.isLatitude }.prefix(20)
      let longitudes = axes.filter { $0.name.isPlanar == isPlanar && !$0.name.isLatitude }.prefix(20)
      let isOnlyPair = latitudes.count == 1 && longitudes.count == 1
      let pairs = latitudes.compactMap { latitude in
        let longitude =
          longitudes.first {
            $0.name.rest == latitude.name.rest && style(of: $0.index) == style(of: latitude.index)
          }
          ?? longitudes.first { isOnlyPair || $0.name.rest == latitude.name.rest }
          ?? longitudes.first { $0.name.subject == latitude.name.subject }
        return longitude.map {
          (name: latitude.name, columns: Self(latitude: latitude.index, longitude: $0.index))
        }
      }
      let bare = pairs.filter { $0.name.rest.isEmpty }
      let unprefixed = pairs.filter { pair in
        pairs.allSatisfy { Set(pair.name.subject).isSubset(of: $0.name.subject) }
      }
      if let best = [bare, unprefixed, pairs].first(where: { !$0.isEmpty }) { return best.map(\.columns) }
    }
    return []
  }
}

extension AxisName {
  private static let units: Set = ["deg", "degrees", "decimal", "dd", "wgs", "84", "n", "e", "north", "east"]

  /// The words that say what it is the axis of.
  fileprivate var subject: [String] { rest.filter { !Self.units.contains($0) } }
}

/// What a name stands for, as messages call it.
enum NameKind {
  case column, key
}

extension [String] {
  /// The column or key that the setting `remedy` names: exactly, in any case, or a column by its number from 1.
  func index(of name: String, asA noun: NameKind = .column, for remedy: Remedy) throws(QueryError) -> Int {
    let number = Int(name).flatMap { noun == .column && $0 > 0 && $0 <= count ? $0 - 1 : nil }
    if let index = firstIndex(of: name) ?? firstIndex(where: { $0.lowercased() == name.lowercased() })
      ?? number
    {
      return index
    }
    throw QueryError(
      .argument, "there is no \(noun) \(name.quoted)",
      hint: name.didYouMean(among: self) ?? "the \(noun)s are \(joined(separator: ", ").abbreviated)"
    ).remedied(by: remedy)
  }
}
