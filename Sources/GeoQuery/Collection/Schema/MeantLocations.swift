/// Reads a stored field as its author meant it, where MongoDB would go by the order of the numbers alone.
struct MeantLocations {
  private let path: CompiledPath
  private let isLatitudeFirst: Bool

  init(_ field: FieldPath) { (path, isLatitudeFirst) = (CompiledPath(field), field.namesStoredLatitudeFirst) }

  /// The values at the path that are meant as locations, each with the point that its author meant, if it is one.
  func places(in document: PackedValue) -> [(value: PackedValue, point: PlanarPoint?)] {
    path.values(in: document).flatMap { $0.firstElement?.isContainer == true ? Array($0.elements) : [$0] }
      .compactMap { value in
        if value.kind == .document, let type = value["type"],
          (value["coordinates"] ?? value["geometries"]) != nil
        {
          let isPoint = type.equals(literal: "Point") && value["crs"] == nil
          return (value, isPoint ? value["coordinates"]?.writtenPair : nil)
        }
        if let point = value.namedPoint { return (value, point) }
        return value.writtenPair.map { (value, isLatitudeFirst ? PlanarPoint(x: $0.y, y: $0.x) : $0) }
      }
  }

  /// Whether MongoDB would see another point at the path than its author meant, or none.
  func isMisread(in document: PackedValue) -> Bool {
    places(in: document).contains { value, point in
      guard let point else { return false }
      guard case .point(let seen) = StoredLocation(value) else { return point.isOnEarth }
      return seen != point
    }
  }
}

extension PackedValue {
  /// The first two numbers, which may stand in quotes.
  fileprivate var writtenPair: PlanarPoint? {
    guard isPairAsText else { return PlanarPoint(pair: self, allowingMore: true) }
    let numbers = elements.compactMap { Double($0.contents.string) }
    return PlanarPoint(x: numbers[0], y: numbers[1])
  }
}
