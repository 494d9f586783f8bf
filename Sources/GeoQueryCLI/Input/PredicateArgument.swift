import GeoQuery

/// A flag's value that fills a `%@`. A shape may instead stand alone, as a test of the location.
enum PredicateArgument {
  case value(Value)
  case area(Value)
  case box(southwest: Coordinate, northeast: Coordinate)

  /// Reads `SOUTH,WEST,NORTH,EAST`.
  init(boxNotation text: String) throws(QueryError) {
    let items = text.commaSeparatedItems
    guard let southwest = try Coordinate.reading(items.prefix(2)),
      let northeast = try Coordinate.reading(items.dropFirst(2))
    else {
      throw .usage(
        "expected SOUTH,WEST,NORTH,EAST, not \(text.quoted)", hint: "for example 42.2,-71.2,42.4,-71.0")
    }
    guard southwest.latitude <= northeast.latitude else {
      throw QueryError(
        .invalidGeometry, "the box's south edge, \(items[0]), is north of its north edge, \(items[2])",
        hint: "write SOUTH,WEST,NORTH,EAST")
    }
    self = .box(southwest: southwest, northeast: northeast)
  }

  var isShape: Bool { if case .value = self { false } else { true } }

  /// The shapes that together make the area.
  func shapes() throws(QueryError) -> [GeoShape] {
    switch self {
    case .value: []
    case .area(let area): [try KinveyQuery.area(in: area)]
    case .box(let southwest, let northeast): GeoShape.boxes(southwest: southwest, northeast: northeast)
    }
  }

  /// What stands for the `%@`.
  func value() throws(QueryError) -> Value {
    switch self {
    case .value(let value), .area(let value): return value
    case .box(let a, let b):
      guard a.longitude <= b.longitude else {
        throw .usage(
          "a box that crosses the antimeridian cannot fill a %@",
          hint: "take its test out of the predicate; --field names the location")
      }
      return try FlatPolygon([
        a, Coordinate(latitude: a.latitude, longitude: b.longitude), b,
        Coordinate(latitude: b.latitude, longitude: a.longitude),
      ]).kinveyArgument
    }
  }
}
