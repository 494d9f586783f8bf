import GeoQuery

extension CoordinateColumns {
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
    let latitude = try column(options.latitudeColumn, isLatitude: true)
    let longitude = try column(options.longitudeColumn, isLatitude: false)
    guard latitude != longitude else {
      throw QueryError(.argument, "one \(noun) is named for both latitude and longitude", hint: "name two")
        .remedied(by: .coordinates)
    }
    self.init(latitude: latitude, longitude: longitude)
  }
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
