/// The `crs` of older GeoJSON, the SRID of WKT, and a column that names a datum.
package enum ReferenceSystem {
  /// WGS 84, and the systems that lie within a metre or two of it.
  private static let geographic = [
    "CRS84", "CRS84H", "WGS84", "WGS1984", "NAD83", "ETRS89", "GDA94", "GDA2020", "4326", "4979", "4258",
    "4269",
    "4283", "7844", "4167", "4617", "4674", "6668", "4490",
  ]
  /// Datums that put a place from tens to hundreds of metres off.
  private static let shifted = [
    "NAD27", "ED50", "OSGB", "TOKYO", "GCJ", "BD09", "AGD66", "AGD84", "NZGD49", "DHDN",
  ]

  static func isForeign(_ name: String) -> Bool {
    let words = name.uppercased().split { !$0.isLetter && !$0.isNumber }
    return !(words + [words.joined()[...]]).contains { word in geographic.contains(where: word.hasSuffix) }
  }

  /// The name of the `crs` of a collection, a feature or its geometry, unless that is WGS 84.
  package static func foreignName(in object: PackedValue) -> String? {
    (object["crs"] ?? object["geometry"]?["crs"] ?? object["spatialReference"]).flatMap(name(of:)).flatMap {
      isForeign($0) ? $0 : nil
    }
  }

  private static func name(of crs: PackedValue) -> String? {
    let properties = crs["properties"] ?? crs
    let given =
      properties["name"] ?? properties["code"] ?? properties["urn"] ?? properties["href"] ?? properties[
        "wkid"] ?? crs
    return given.kind == .string ? given.contents.string : given.number.map { "EPSG:\($0.shortText)" }
  }

  /// Whether a record's value under this key could name the system of its coordinates.
  static func isNamed(byKey key: String) -> Bool {
    let letters = key.lowercased().filter(\.isLetter)
    return ["crs", "srs", "srid", "epsg", "epsgcode", "coordinatesystem", "spatialreference"].contains(
      letters)
      || letters.hasSuffix("datum")
  }

  /// Whether such a value plainly names another system. In German a `Datum` is a date.
  static func isForeign(_ value: PackedValue, underKey key: String) -> Bool {
    guard let name = name(of: value)?.uppercased().filter({ $0.isLetter || $0.isNumber }), isForeign(name)
    else {
      return false
    }
    let isDatum = key.lowercased().hasSuffix("datum")
    let isCode = name.utf8.reversed().prefix(while: \.isDigit).count >= 4
    return shifted.contains(where: name.hasPrefix)
      || isCode && (!isDatum || value.kind == .string && name.hasPrefix("EPSG"))
  }
}
