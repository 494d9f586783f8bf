extension DataSample {
  /// Fails if `location` would stand for a geo field that probably means something else.
  ///
  /// - Parameter isNamed: Whether the user gave the field as the data's location, and not in a query.
  func refuseMistaking(_ location: ChosenLocation, for field: FieldPath, isNamed: Bool) throws(QueryError) {
    let sources = location.derived?.source.paths.map(\.text) ?? data.stated.locationSources
    guard location.field != field, !Self.isConventional(field), policy?.allows(field) != false,
      !sources.contains(where: { $0.containsName(of: field) })
    else { return }
    let keys = try documents().flatMap(\.keys).withoutRepeats.filter { key in
      (try? FieldPath(key)).map { policy?.allows($0) != false } == true
    }
    let problem: String
    if keys.contains(field.text) {
      problem = "holds no location"
    } else if let other = keys.first(where: { AxisName($0) != nil && $0.containsName(of: field) }) {
      problem = "is no field, and may mean the coordinates in \(other.quoted)"
    } else if isNamed {
      problem = "is no field"
    } else {
      return
    }
    throw QueryError(
      .invalidData, "\(field.text.quoted) \(problem)",
      hint: "write \(location.field.text.quoted) for the data's own location, or name other coordinates"
    ).remedied(by: .coordinates)
  }

  /// Fails if the first documents hold a line or an area in `field`, or would once `derived` are added.
  func requirePoints(in field: FieldPath, besides derived: [DerivedLocation]) throws(QueryError) {
    guard policy?.allows(field) != false else { return }
    let path = CompiledPath(field)
    let holdsShape = try Locator.locating(documents()[...], by: derived).contains { document in
      document.withPacked { packed in
        path.values(in: packed).contains {
          ($0["coordinates"] ?? $0["geometries"]) != nil && $0["type"]?.equals(literal: "Point") == false
        }
      }
    }
    guard holdsShape else { return }
    throw QueryError(
      .invalidData, "\(field.text.quoted) holds lines or areas, and a box or a flat polygon sees only points",
      hint: "write the polygon in WKT, as 'POLYGON ((LNG LAT, …))'")
  }
}

extension String {
  fileprivate func containsName(of field: FieldPath) -> Bool {
    lowercased().contains(field.text.lowercased())
  }
}
