/// The two columns or keys that make a point, by their places in a list of names.
package struct CoordinateColumns: Equatable, Sendable {
  package var latitude: Int
  package var longitude: Int

  package init(latitude: Int, longitude: Int) { (self.latitude, self.longitude) = (latitude, longitude) }

  package func axis(of column: Int) -> Axis? {
    column == latitude ? .latitude : column == longitude ? .longitude : nil
  }

  /// The likeliest pairs: `lat` and `lng`, else such as `stop_lat` and `stop_lon`, else `X` and `Y`.
  ///
  /// The pair whose names the others extend wins, as `latitude_deg` does over `depot_latitude_deg`.
  package static func candidates(among names: [String]) -> [CoordinateColumns] {
    let named = candidates(among: names, isPlanar: false)
    return named.isEmpty ? candidates(among: names, isPlanar: true) : named
  }

  static func candidates(among names: [String], isPlanar: Bool) -> [CoordinateColumns] {
    let all = names.enumerated().compactMap { index, name in AxisName(name).map { (index: index, name: $0) } }
      .filter { $0.name.isPlanar == isPlanar }.prefix(100)
    let axes = all.filter { axis in !all.contains { axis.name.qualifier(of: $0.name) != nil } }
    // `Lat` goes with `Lng`, and `latitude` with `longitude`.
    func style(of index: Int) -> [Bool] { [names[index].first?.isUppercase == true, names[index].count > 7] }
    let latitudes = axes.filter(\.name.isLatitude).prefix(20)
    let longitudes = axes.filter { !$0.name.isLatitude }.prefix(20)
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
    return [bare, unprefixed, pairs].first { !$0.isEmpty }?.map(\.columns) ?? []
  }
}

extension AxisName {
  enum Qualifier {
    case minutes, seconds, hemisphere
  }

  private static let units: Set = [
    "d", "deg", "degree", "degrees", "decimal", "dd", "wgs", "84", "n", "e", "north", "east",
  ]

  /// The words that say what it is the axis of.
  var subject: [String] { rest.filter { !Self.units.contains($0) } }

  /// What this name adds to the coordinate `degrees`, as `lat_min` does to `lat_deg`.
  func qualifier(of degrees: AxisName) -> Qualifier? {
    // A hemisphere's word may also stand first, as in `dir_lng`.
    guard let word = suffix ?? subject.last, isLatitude == degrees.isLatitude,
      subject == degrees.subject + [word]
    else { return nil }
    switch word {
    case "m", "min", "mins", "minute", "minutes", "s", "sec", "secs", "second", "seconds":
      return suffix == nil ? nil : word.hasPrefix("m") ? .minutes : .seconds
    case "h", "hem", "hemi", "hemisphere", "dir", "direction", "ref", "sign", "ns", "ew", "we":
      return .hemisphere
    default: return nil
    }
  }
}
