import GeoQuery
import GeoQueryPostgres

/// How a spec's documents are laid out in a table.
package enum PostgresLayout: String, CaseIterable, Sendable {
  /// A typed column for each field whose values all fit one, and a jsonb document for the others.
  case columns
  /// One jsonb document.
  case jsonb

  private static let types: [PostgresTable.ColumnType] = [
    .integer, .double, .text, .boolean, .timestamp, .textArray,
  ]

  /// The type for each field of which at least `share` of the values fit one. `places` are known to be locations.
  func types(in documents: [Document], places: Set<String>, share: Double = 1) -> [(
    String, PostgresTable.ColumnType
  )] {
    guard self == .columns else { return [] }
    var seen = Set<String>()
    return documents.flatMap(\.keys).filter { key in
      (1...63).contains(key.utf8.count) && key != ScratchSchema.documentColumn
        && key.utf8.allSatisfy { (32..<127).contains($0) && !".$".utf8.contains($0) }
        && seen.insert(key).inserted
    }
    .prefix(200).compactMap { key in
      let values = documents.compactMap { $0[key] }
      let types = (places.contains(key) ? [.geographyPoint, .geography] : []) + Self.types
      let type = types.first { type in Double(values.count(where: type.holds)) >= share * Double(values.count)
      }
      return (type ?? (values.allSatisfy { $0.withPacked(\.isContainer) } ? .jsonb : nil)).map { (key, $0) }
    }
  }
}

extension PostgresTable.ColumnType {
  /// Whether a column gives the value back as it was, but for the type of a number and the order of keys.
  func holds(_ value: Value) -> Bool {
    guard value.obstacleInPostgres == nil else { return false }
    return switch (self, value) {
    case (.text, .string), (.boolean, .bool), (.integer, .int32), (.integer, .int64), (.double, .double),
      (.double, .int32), (.jsonb, _):
      true
    case (.timestamp, .date(let time)): (-62_135_596_800_000..<253_402_300_800_000).contains(time)
    case (.textArray, .array(let items)): items.allSatisfy { $0.stringValue != nil }
    case (.geographyPoint, .array):
      value.withPacked { PlanarPoint(pair: $0, allowingMore: false)?.isOnEarth == true }
    case (.geography, .document(let shape)): shape.isPlainGeoJSON && (try? Geometry(geoJSON: shape)) != nil
    default: false
    }
  }
}

extension Document {
  /// Whether it has no key and no altitude that a geography would lose.
  fileprivate var isPlainGeoJSON: Bool {
    func isFlat(_ value: Value) -> Bool {
      value.arrayValue.map { $0.first?.doubleValue == nil ? $0.allSatisfy(isFlat) : $0.count == 2 } == true
    }
    return count == 2
      && self["coordinates"].map(isFlat)
        ?? self["geometries"]?.arrayValue?.allSatisfy { $0.documentValue?.isPlainGeoJSON == true } == true
  }
}

extension Value {
  /// Why no table can hold it, if none can.
  var obstacleInPostgres: QueryError? {
    do { _ = try jsonbText } catch { return error }
    return withPacked(\.holdsInvalidShape)
      ? QueryError(.unsupported, "PostGIS would take a shape that MongoDB finds invalid") : nil
  }
}

extension PackedValue {
  fileprivate var holdsInvalidShape: Bool {
    guard isContainer else { return false }
    let shapes = [
      "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon", "GeometryCollection",
    ]
    guard let type = self["type"], type.kind == .string, shapes.contains(type.contents.string) else {
      return elements.contains(where: \.holdsInvalidShape)
    }
    return self["crs"] == nil && (try? StoredLocation(reading: self)) == nil
  }
}
