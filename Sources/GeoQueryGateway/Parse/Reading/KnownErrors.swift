import GeoQuery

extension Document {
  /// Whether Parse Server is known to refuse these constraints with code 107. It is more lenient than the reader, so
  /// any other that the reader refuses is declined.
  func hasMalformedConstraint(in schema: ParseSchema) -> Bool {
    containsConstraint { key, constraint in
      guard key.first != UInt8(ascii: "$"), constraint["__type"] == nil else { return false }
      let isComparedWhole = !key.contains(UInt8(ascii: ".")) && schema.type(of: key.string) != .array
      switch constraint.kind {
      case .array: return isComparedWhole && constraint.childCount > 0
      case .document:
        let operators = constraint.fields.filter { $0.key.first == UInt8(ascii: "$") }
        if operators.count == constraint.childCount { return operators.contains(where: Self.isMalformed) }
        return operators.isEmpty && isComparedWhole
      default: return false
      }
    }
  }

  private static func isMalformed(_ name: Bytes, _ operand: PackedValue) -> Bool {
    func isGeoPoint(_ value: PackedValue?) -> Bool { value?["__type"]?.equals(literal: "GeoPoint") == true }
    func items(_ list: PackedValue?) -> [PackedValue]? {
      list?.kind == .array ? list.map { Array($0.elements) } : nil
    }
    switch name {
    case "$in", "$nin", "$containedBy": return operand.kind != .array
    case "$all": return items(operand).map { Set($0.map { $0["$regex"] == nil }).count > 1 } ?? true
    case "$regex": return operand.kind != .string
    case "$within": return operand.kind == .document && items(operand["$box"])?.count != 2
    case "$geoWithin":
      if let points = items(operand["$polygon"]) { return points.count < 3 }
      return items(operand["$centerSphere"]).map { $0.count < 2 || $0[1].number ?? 0 < 0 } ?? false
    case "$geoIntersects": return operand["$point"] != nil && !isGeoPoint(operand["$point"])
    case "$eq", "$ne", "$lt", "$lte", "$gt", "$gte", "$exists", "$options", "$text", "$nearSphere",
      "$maxDistance",
      "$maxDistanceInRadians", "$maxDistanceInMiles", "$maxDistanceInKilometers":
      return false
    default: return true
    }
  }
}
