import GeoQuery

/// The two columns of a table that make its point.
struct CoordinateColumns: Sendable {
  var latitude: Int
  var longitude: Int

  /// The columns that the options name; one that they leave out is found by its name.
  init?(given options: ReadOptions, names: [String]) throws(QueryError) {
    guard options.latitudeColumn != nil || options.longitudeColumn != nil else { return nil }
    func column(_ given: String?, isLatitude: Bool) throws(QueryError) -> Int {
      let flag = isLatitude ? "--lat" : "--lng"
      if let given { return try names.index(ofColumn: given, for: flag) }
      let found = names.indices.filter { AxisName(names[$0])?.isLatitude == isLatitude }
      guard found.count == 1 else {
        throw QueryError(.argument, "\(flag) is needed too, to name the other column")
      }
      return found[0]
    }
    latitude = try column(options.latitudeColumn, isLatitude: true)
    longitude = try column(options.longitudeColumn, isLatitude: false)
    guard latitude != longitude else { throw QueryError(.argument, "--lat and --lng name the same column") }
  }

  private init(latitude: Int, longitude: Int) { (self.latitude, self.longitude) = (latitude, longitude) }

  func axis(of column: Int) -> Axis? {
    column == latitude ? .latitude : column == longitude ? .longitude : nil
  }

  /// The likeliest pairs: `lat` and `lng`, else such as `stop_lat` and `stop_lon`, else `X` and `Y`.
  static func candidates(among names: [String]) -> [CoordinateColumns] {
    let axes = names.enumerated().compactMap { index, name in AxisName(name).map { (index: index, name: $0) }
    }
    for isPlanar in [false, true] {
      let latitudes = axes.filter { $0.name.isPlanar == isPlanar && $0.name.isLatitude }.prefix(20)
      let longitudes = axes.filter { $0.name.isPlanar == isPlanar && !$0.name.isLatitude }.prefix(20)
      let isOnlyPair = latitudes.count == 1 && longitudes.count == 1
      let pairs = latitudes.compactMap { latitude in
        longitudes.first { isOnlyPair || $0.name.rest == latitude.name.rest }.map { (latitude, $0) }
      }
      let plain = pairs.filter { $0.0.name.rest.isEmpty }
      if !pairs.isEmpty {
        return (plain.isEmpty ? pairs : plain).map {
          CoordinateColumns(latitude: $0.index, longitude: $1.index)
        }
      }
    }
    return []
  }
}

extension [String] {
  /// The column that a flag names: exactly, in any case, or by its number from 1.
  func index(ofColumn name: String, for flag: String) throws(QueryError) -> Int {
    let number = Int(name).flatMap { $0 > 0 && $0 <= count ? $0 - 1 : nil }
    if let index = firstIndex(of: name) ?? firstIndex(where: { $0.lowercased() == name.lowercased() })
      ?? number
    {
      return index
    }
    throw QueryError(
      .argument, "\(flag) names \(name.quoted), which is no column",
      hint: name.didYouMean(among: self)
        ?? "the columns are \(joined(separator: ", ").abbreviated)")
  }
}
