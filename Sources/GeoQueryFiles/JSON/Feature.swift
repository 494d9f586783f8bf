import GeoQuery

/// Turns a GeoJSON Feature into a document: its `id`, its properties, then its `geometry`.
enum Feature {
  static var locationField: String { "geometry" }

  static func isFeatureOrGeometry(_ record: PackedValue) -> Bool {
    isFeature(record) && (record["geometry"] ?? record["properties"]) != nil || isGeometry(record)
  }

  private static func isFeature(_ record: PackedValue) -> Bool {
    record["type"]?.equals(literal: "Feature") == true
  }

  private static func isGeometry(_ record: PackedValue) -> Bool {
    record["type"]?.kind == .string && (record["coordinates"] ?? record["geometries"])?.kind == .array
      && record.fields.allSatisfy {
        ["type", "coordinates", "geometries", "bbox", "crs"].contains($0.key.string)
      }
  }

  /// Calls `body` with each member of a FeatureCollection, or else with the record itself.
  static func forEach(in record: PackedValue, _ body: (PackedValue) -> Void) {
    guard record["type"]?.equals(literal: "FeatureCollection") == true, let list = record["features"],
      list.kind == .array
    else { return body(record) }
    list.elements.forEach(body)
  }

  /// A property that would hide the feature's own `id` or `geometry` stays under `properties`.
  static func write(_ record: PackedValue, into writer: inout PackedWriter) throws(QueryError) {
    let isFeature = isFeature(record)
    guard isFeature || isGeometry(record) else {
      throw QueryError(
        .invalidData, "expected a GeoJSON Feature",
        hint: #"give it "type": "Feature", or read the records as they are"#
      ).remedied(by: .format("json"))
    }
    let properties = record["properties"].flatMap { $0.kind == .null ? nil : $0 }
    if let properties, properties.kind != .document, properties.kind != .array || !properties.contents.isEmpty
    {
      throw QueryError(
        .invalidData, "a feature's properties must be an object, not \(properties.typeDescription)")
    }
    let id = record["id"].flatMap { $0.kind == .null ? nil : $0 }
    let mark = writer.begin(.document)
    if let id {
      writer.key("id")
      writer.append(packed: id)
    }
    if let properties { write(properties, besideID: id, into: &writer) }
    if let geometry = isFeature ? record["geometry"] : record {
      writer.key("geometry")
      writer.append(packed: geometry)
    }
    writer.end(mark)
  }

  private static func write(
    _ properties: PackedValue, besideID id: PackedValue?, into writer: inout PackedWriter
  ) {
    var displaced: [(key: Bytes, value: PackedValue)] = []
    for field in properties.fields {
      if let id, field.key.equals(literal: "id") {
        if !field.value.bytes.equals(id.bytes) { displaced.append(field) }
      } else if field.key.equals(literal: "geometry") {
        displaced.append(field)
      } else {
        writer.key(bytes: field.key)
        writer.append(packed: field.value)
      }
    }
    guard !displaced.isEmpty else { return }
    writer.key("properties")
    let mark = writer.begin(.document)
    for field in displaced {
      writer.key(bytes: field.key)
      writer.append(packed: field.value)
    }
    writer.end(mark)
  }
}
