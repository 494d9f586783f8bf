/// The `crs` of older GeoJSON, and the SRID of WKT.
package enum ReferenceSystem {
  /// WGS 84, and the systems that lie within a metre or two of it.
  private static let geographic = ["CRS84", "CRS84h", "WGS84", "4326", "4258", "4269", "4979"]

  static func isForeign(_ name: String) -> Bool {
    !name.split { !$0.isLetter && !$0.isNumber }.contains { word in geographic.contains(where: word.hasSuffix)
    }
  }

  /// The name of the `crs` of a collection, a feature or its geometry, unless that is WGS 84.
  package static func foreignName(in object: PackedValue) -> String? {
    guard let crs = object["crs"] ?? object["geometry"]?["crs"] else { return nil }
    let properties = crs["properties"] ?? crs
    let given = properties["name"] ?? properties["code"] ?? properties["urn"] ?? properties["href"] ?? crs
    let name = given.kind == .string ? given.contents.string : given.number.map { "EPSG:\($0.shortText)" }
    return name.flatMap { isForeign($0) ? $0 : nil }
  }
}
