import GeoQuery

/// A GeoJSON geometry, with its parts at hand for measuring.
struct GeneratedShape {
  var geoJSON: Document
  var points: [GeneratedPoint] = []
  /// Lines, and rings with their first vertex repeated.
  var chains: [[GeneratedPoint]] = []

  init(point: GeneratedPoint) {
    geoJSON = ["type": "Point", "coordinates": point.pair]
    points = [point]
  }

  init(line: [GeneratedPoint]) {
    geoJSON = ["type": "LineString", "coordinates": .array(line.map(\.pair))]
    chains = [line]
  }

  /// The rings are open.
  init(polygon rings: [[GeneratedPoint]]) {
    chains = rings.map { $0 + $0.prefix(1) }
    geoJSON = ["type": "Polygon", "coordinates": .array(chains.map { .array($0.map(\.pair)) })]
  }

  /// `MultiPoint`, `MultiLineString` or `MultiPolygon`, from parts of one type.
  init(several parts: [GeneratedShape]) {
    self.init(collecting: parts)
    let type = parts[0].geoJSON["type"]?.stringValue ?? ""
    geoJSON = ["type": "Multi\(type)", "coordinates": .array(parts.compactMap { $0.geoJSON["coordinates"] })]
  }

  init(collecting parts: [GeneratedShape]) {
    geoJSON = ["type": "GeometryCollection", "geometries": .array(parts.map(\.value))]
    points = parts.flatMap(\.points)
    chains = parts.flatMap(\.chains)
  }

  var value: Value { .document(geoJSON) }

  var edges: [(GeneratedPoint, GeneratedPoint)] { chains.flatMap { zip($0, $0.dropFirst()) } }
}
