import GeoQuery

/// One relaxed Extended JSON document a line.
struct JSONLinesWriter: ResultWriter {
  let output: Output

  func write(_ document: Document, location: LocatedResult?) throws {
    document.withPacked { output.buffer.appendJSON($0) }
    output.buffer.append(UInt8(ascii: "\n"))
    try output.flushIfFull()
  }

  func finish() {}
}

/// A JSON array with one item a line. It is left unclosed after a failure, so that no reader takes it for whole.
private struct JSONList {
  let output: Output
  let opening: StaticString
  let closing: StaticString
  var isEmpty = true

  mutating func startItem() {
    if isEmpty { output.buffer.append(literal: opening) }
    output.buffer.append(literal: isEmpty ? "\n" : ",\n")
    isEmpty = false
  }

  func finish() {
    output.buffer.append(literal: isEmpty ? opening : "\n")
    output.buffer.append(literal: closing)
  }
}

struct JSONArrayWriter: ResultWriter {
  private var list: JSONList

  init(output: Output) { list = JSONList(output: output, opening: "[", closing: "]\n") }

  mutating func write(_ document: Document, location: LocatedResult?) throws {
    list.startItem()
    document.withPacked { list.output.buffer.appendJSON($0) }
    try list.output.flushIfFull()
  }

  func finish() { list.finish() }
}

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
    feature.append("geometry", geometry ?? .null)
    list.startItem()
    feature.withPacked { list.output.buffer.appendJSON($0) }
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
      // Stored GeoJSON is passed on as it is, with its altitudes, even if MongoDB would refuse it.
      let values = location.path.values(in: document)
      if values.count == 1, values[0].isGeoJSON { return location.source.value(of: values[0]) }
      var (parts, points) = ([Value](), [Value]())
      location.path.forEachLocation(in: document) { stored in
        switch stored {
        case .point(let point) where point.isOnEarth:
          points.append(point.value)
          parts.append(["type": "Point", "coordinates": point.value])
        case .point: break
        case .shape(let shape): parts.append(.document(shape.geoJSON))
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
