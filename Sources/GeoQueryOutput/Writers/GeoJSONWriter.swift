import GeoQuery

/// A FeatureCollection. The location becomes the geometry, the id the feature's id, and the rest its properties.
struct GeoJSONWriter: ResultWriter {
  private var list: JSONList

  init(output: Output) {
    list = JSONList(output: output, opening: #"{"type":"FeatureCollection","features":["#, closing: "]}\n")
  }

  mutating func write(_ document: Document, location: LocatedResult?) throws {
    var properties = document
    var feature: Document = ["type": "Feature"]
    let idKey = document["_id"] != nil ? "_id" : "id"
    if let id = document[idKey].flatMap(Self.featureID) {
      feature["id"] = id
      properties[idKey] = nil
    }
    let geometry = location.flatMap(Self.geometry)
    if geometry != nil, let field = location?.field, field.root == field.text { properties[field.text] = nil }
    feature.append("properties", .document(properties))
    feature.append("geometry", geometry?.withRingsWound ?? .null)
    list.startItem()
    list.output.buffer.appendJSON(feature)
    try list.output.flushIfFull()
  }

  func finish() { list.finish() }

  /// GeoJSON allows only a string or a number.
  private static func featureID(_ id: Value) -> Value? {
    if case .objectID(let id) = id { return .string(id.description) }
    if case .decimal = id { return nil }
    return id.stringValue != nil || id.doubleValue?.isFinite == true ? id : nil
  }

  private static func geometry(at location: LocatedResult) -> Value? {
    location.source.withPacked { document in
      // Stored GeoJSON is passed on, with its altitudes, even if MongoDB would refuse it.
      let values = location.path.values(in: document)
      if values.count == 1, values[0].isGeoJSON { return location.source.value(of: values[0]) }
      var (parts, points) = ([Value](), [Value]())
      location.path.forEachLocation(in: document) { stored in
        switch stored {
        case .point(let point) where point.isOnEarth:
          points.append(point.value)
          parts.append(["type": "Point", "coordinates": point.value])
        case .point: break
        case .shape(let shape), .flawedShape(let shape): parts.append(.document(shape.geoJSON))
        }
      }
      guard parts.count > 1 else { return parts.first }
      if points.count == parts.count { return ["type": "MultiPoint", "coordinates": .array(points)] }
      return ["type": "GeometryCollection", "geometries": .array(parts)]
    }
  }
}

extension PackedValue {
  /// Whether this has the look of a GeoJSON geometry, valid or not.
  var isGeoJSON: Bool {
    self["type"]?.kind == .string && (self["coordinates"] ?? self["geometries"])?.kind == .array
  }
}

extension Value {
  /// The geometry with outer rings anticlockwise and holes clockwise, as RFC 7946 says.
  ///
  /// One with MongoDB's strict-winding `crs` stays as it is, since its winding says which side it means.
  fileprivate var withRingsWound: Value {
    guard var geometry = documentValue, geometry["crs"]?.json.contains("strictwinding") != true else {
      return self
    }
    func each(_ key: String, _ change: (Int, Value) -> Value) {
      if let parts = geometry[key]?.arrayValue { geometry[key] = .array(parts.enumerated().map(change)) }
    }
    switch geometry["type"]?.stringValue {
    case "Polygon": each("coordinates") { $1.wound(asRing: $0) }
    case "MultiPolygon":
      each("coordinates") { _, rings in
        rings.arrayValue.map { .array($0.enumerated().map { $1.wound(asRing: $0) }) } ?? rings
      }
    case "GeometryCollection": each("geometries") { $1.withRingsWound }
    default: return self
    }
    return .document(geometry)
  }

  /// Ring 0 is the outer one. Across the antimeridian, where a flat map cannot tell, the sphere decides.
  private func wound(asRing number: Int) -> Value {
    guard let positions = arrayValue else { return self }
    let ring = withPacked { $0.elements.compactMap { PlanarPoint(pair: $0, allowingMore: true) } }
    let crossesAntimeridian = zip(ring, ring.dropFirst()).contains {
      abs($0.x - $1.x) > 180 && abs($0.x - $1.x) < 360
    }
    let area =
      crossesAntimeridian
      ? ring.sphericalArea : ring.map { SIMD2($0.x - ring[0].x, $0.y - ring[0].y) }.signedArea
    return (number == 0 ? area < 0 : area > 0) ? .array(positions.reversed()) : self
  }
}
