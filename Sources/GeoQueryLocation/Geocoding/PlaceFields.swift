import GeoQuery
import LibC

/// Where documents keep the parts of a ``Place``.
struct PlaceFields: Sendable {
  private static let usualNames = [
    "name", "title", "city", "place", "label", "placename", "place_name", "name_en",
  ]

  private let namePath: CompiledPath?
  private let locationPaths: [CompiledPath]
  private var derived: [DerivedLocation] = []
  /// For messages.
  private let labels: (name: String, location: String)

  /// With no `locations`, they are found in `documents`, which may keep them in several ways.
  init(name: String?, locations: [String], in documents: [Document]) throws(QueryError) {
    var fields = try locations.map(FieldPath.init(strict:))
    var rest = locations.isEmpty ? documents.map { $0.withQueryableLocations ?? $0 } : []
    while !rest.isEmpty, fields.count < 4 {
      let data = LocalCollection(rest, schema: CollectionSchema(origin: .file, derivesLocations: true))
      let schema = try data.schema(for: SchemaRequest(location: .ifAny))
      guard let field = schema.location else { break }
      (fields, derived) = (fields + [field], derived + schema.derived)
      rest = Locator.locating(rest[...], by: schema.derived).filter { $0[field.root] == nil }
    }
    namePath = try name.map(FieldPath.init(strict:)).map { CompiledPath($0) }
    locationPaths = fields.map { CompiledPath($0) }
    labels = (name?.quoted ?? "'name', 'title' or the like", fields.first?.text.quoted ?? "any field")
  }

  func place(in document: Document) -> Place? {
    guard let name = name(in: document), let location = location(in: document)?.location,
      let coordinate = location.middle
    else { return nil }
    var place = Place(name: name, coordinate: coordinate)
    place.country = value(in: document, under: ["country", "country_code", "countrycode"])?.stringValue
    place.population = value(in: document, under: ["population", "pop_est", "pop_max", "pop"])
      .flatMap { $0.doubleValue ?? $0.stringValue.flatMap(Double.init) }.flatMap {
        Int(exactly: $0.rounded())
      }
    place.document = document
    return place
  }

  func name(in document: Document) -> String? {
    let found =
      if let namePath {
        document.withPacked { namePath.values(in: $0).first.map(document.value(of:)) }
      } else {
        value(in: document, under: Self.usualNames)
      }
    return found.flatMap { $0.stringValue ?? $0.intValue.map(String.init) }.flatMap { $0.isEmpty ? nil : $0 }
  }

  /// The first location, and a value that spells it for a query. Keys that name an axis are honoured.
  func location(in document: Document) -> (location: StoredLocation, value: Value)? {
    var document = document.withQueryableLocations ?? document
    if !derived.isEmpty { document = Locator.locating([document], by: derived)[0] }
    return document.withPacked { packed in
      for value in locationPaths.flatMap({ $0.values(in: packed) }) {
        guard let location = StoredLocation(value) else { continue }
        if case .point(let point) = location, !point.isOnEarth { continue }
        return (location, document.value(of: value))
      }
      return nil
    }
  }

  /// Why none of `documents` is a place.
  func failure(in documents: [Document]) -> QueryError {
    guard documents.contains(where: { location(in: $0) != nil }) else {
      return QueryError(
        .invalidData, "no place has a location in \(labels.location)",
        hint: "name the field of locations"
      ).remedied(by: .locationField)
    }
    return QueryError(
      .invalidData, "no place has a name in \(labels.name)",
      hint: "name the field of names"
    ).remedied(by: .nameField)
  }

  /// The value of the first of these lower-case keys that the document has, in any case.
  private func value(in document: Document, under keys: [String]) -> Value? {
    document.withPacked { packed in
      for key in keys {
        for field in packed.fields where field.value.kind != .null {
          if field.key.elementsEqual(key.utf8, by: { $0 | 0x20 == $1 | 0x20 }) {
            return document.value(of: field.value)
          }
        }
      }
      return nil
    }
  }
}

extension StoredLocation {
  /// The point itself; or for a shape, the middle of its longest outline or line.
  fileprivate var middle: Coordinate? {
    switch self {
    case .point(let point): return try? Coordinate(point)
    case .shape(let shape), .flawedShape(let shape):
      if let point = shape.singlePoint { return point }
      let paths = (shape.polygons.compactMap(\.first) + shape.lines).map(Self.weightedSum(along:))
      guard let sum = paths.max(by: { $0.w < $1.w }) else {
        return shape.points.first.flatMap { try? Coordinate($0) }
      }
      func degrees(_ radians: Double) -> Double { (radians * 180 / .pi * 1e5).rounded() / 1e5 }
      return try? Coordinate(
        latitude: degrees(atan2(sum.z, hypot(sum.x, sum.y))), longitude: degrees(atan2(sum.y, sum.x)))
    }
  }

  /// The sum of the edges' midpoints in space, each by its length, which works across the 180th meridian. The
  /// fourth lane is the whole length.
  private static func weightedSum(along path: [PlanarPoint]) -> SIMD4<Double> {
    let corners = path.map { point in
      let (longitude, latitude) = (point.x * .pi / 180, point.y * .pi / 180)
      return SIMD4(cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude), 1)
    }
    return zip(corners, corners.dropFirst()).reduce(into: .zero) { sum, edge in
      let chord = edge.1 - edge.0
      sum += (edge.0 + edge.1) * (chord * chord).sum().squareRoot()
    }
  }
}
