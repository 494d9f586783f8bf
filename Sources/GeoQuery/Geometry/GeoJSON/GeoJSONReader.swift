/// Reads a GeoJSON geometry into positions, refusing the structures and coordinates that MongoDB refuses.
///
/// ``SphericalShapeBuilder`` checks that the positions form valid lines and rings.
package struct GeoJSONReader {
  package private(set) var points: [PlanarPoint] = []
  package private(set) var lines: [[PlanarPoint]] = []
  package private(set) var polygons: [[[PlanarPoint]]] = []
  private(set) var hasStrictWinding = false
  private var isForDrawing = false

  private static var strictWinding: StaticString { "urn:x-mongodb:crs:strictwinding:EPSG:4326" }

  init(_ geometry: PackedValue) throws(QueryError) { try read(geometry) }

  /// Reads what can be drawn of a geometry that may be broken. Positions out of range are kept.
  package init(drawing geometry: PackedValue) {
    isForDrawing = true
    try? read(geometry)
  }

  private mutating func read(_ geometry: PackedValue) throws(QueryError) {
    guard geometry["type"]?.equals(literal: "GeometryCollection") == true else {
      try add(geometry, allowingStrictWinding: true)
      return
    }
    for member in try Self.list(geometry["geometries"], of: "geometries") {
      guard member["type"]?.equals(literal: "GeometryCollection") != true else {
        throw QueryError(
          .invalidGeometry, "a GeometryCollection cannot hold another", hint: "list all the members in one")
      }
      try add(member, allowingStrictWinding: false)
    }
  }

  private mutating func add(_ geometry: PackedValue, allowingStrictWinding: Bool) throws(QueryError) {
    guard let type = geometry["type"], type.kind == .string else {
      throw QueryError(.invalidGeometry, "a GeoJSON geometry needs a \"type\", such as \"Polygon\"")
    }
    let coordinates = geometry["coordinates"]
    switch type.contents {
    case "Point": points.append(try Self.point(of: geometry))
    case "MultiPoint": points += try positions(coordinates)
    case "LineString": lines.append(try positions(coordinates))
    case "MultiLineString":
      for line in try Self.list(coordinates, of: "lines") { lines.append(try positions(line)) }
    case "Polygon": polygons.append(try rings(coordinates))
    case "MultiPolygon":
      for polygon in try Self.list(coordinates, of: "polygons") { polygons.append(try rings(polygon)) }
    default: throw Self.unknownType(type.contents.string)
    }
    guard !isForDrawing else { return }
    hasStrictWinding = try Self.hasStrictWinding(
      geometry, isAllowed: allowingStrictWinding && type.equals(literal: "Polygon"))
    guard !hasStrictWinding || polygons[0].count == 1 else {
      throw QueryError(.invalidGeometry, "a polygon with the strict winding CRS cannot have holes")
    }
  }

  /// The position of a GeoJSON Point, whose `type` the caller has checked. It may be an object, unlike others.
  static func point(of geometry: PackedValue) throws(QueryError) -> PlanarPoint {
    _ = try hasStrictWinding(geometry, isAllowed: false)
    guard let point = geometry["coordinates"].flatMap({ PlanarPoint(pair: $0, allowingMore: true) }) else {
      throw QueryError(
        .invalidGeometry, "the coordinates of a Point must be [longitude, latitude], as finite numbers")
    }
    return try Coordinate(point).planar
  }

  private static func list(_ value: PackedValue?, of items: StaticString) throws(QueryError)
    -> PackedValue.Elements
  {
    guard let value, value.kind == .array, !value.contents.isEmpty else {
      let found = value.map { $0.kind == .array ? "an empty one" : $0.typeDescription } ?? "nothing"
      throw QueryError(.invalidGeometry, "expected an array of \(items) in the GeoJSON, found \(found)")
    }
    return value.elements
  }

  private func rings(_ value: PackedValue?) throws(QueryError) -> [[PlanarPoint]] {
    try Self.list(value, of: "rings").map(positions)
  }

  private func positions(_ value: PackedValue?) throws(QueryError) -> [PlanarPoint] {
    let elements = try Self.list(value, of: "positions")
    var positions: [PlanarPoint] = []
    positions.reserveCapacity((elements.end - elements.cursor) / 23)  // The size of a pair of doubles.
    guard !isForDrawing else { return elements.compactMap { PlanarPoint(pair: $0, allowingMore: true) } }
    for element in elements {
      guard element.kind == .array, let position = PlanarPoint(pair: element, allowingMore: true) else {
        let found = Value(copying: element).json.abbreviated
        throw QueryError(
          .invalidGeometry, "position \(positions.count) must be [longitude, latitude], not \(found)",
          hint: "a LineString is [position, …], a Polygon [[position, …]], a MultiPolygon [[[position, …]]]")
      }
      do {
        positions.append(try Coordinate(position).planar)
      } catch {
        throw error.at("position \(positions.count)")
      }
    }
    return positions
  }

  private static func hasStrictWinding(_ geometry: PackedValue, isAllowed: Bool) throws(QueryError) -> Bool {
    guard let crs = geometry["crs"] else { return false }
    guard crs["type"]?.equals(literal: "name") == true, let name = crs["properties"]?["name"],
      name.kind == .string
    else {
      throw QueryError(.invalidGeometry, "a crs must be {\"type\": \"name\", \"properties\": {\"name\": …}}")
    }
    if name.equals(literal: "EPSG:4326") || name.equals(literal: "urn:ogc:def:crs:OGC:1.3:CRS84") {
      return false
    }
    guard name.equals(literal: strictWinding) else {
      throw QueryError(
        .invalidGeometry, "unknown CRS \(name.contents.string.quoted)",
        hint: "convert the coordinates to EPSG:4326")
    }
    guard isAllowed else {
      throw QueryError(.invalidGeometry, "only a single Polygon may have the strict winding CRS")
    }
    return true
  }

  private static func unknownType(_ name: String) -> QueryError {
    let types = [
      "Point", "LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon", "GeometryCollection",
    ]
    let hint =
      name.hasPrefix("Feature")
      ? "use the feature's geometry" : name.closestMatch(in: types).map { "write \($0)" }
    return QueryError(.invalidGeometry, "\(name.quoted) is no GeoJSON geometry type", hint: hint)
  }
}
