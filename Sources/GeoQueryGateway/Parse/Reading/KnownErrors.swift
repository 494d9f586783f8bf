import GeoQuery

extension Document {
  /// Whether Parse Server is known to refuse these constraints with code 107. It is more lenient than the reader, so
  /// any other that the reader refuses is declined.
  func hasMalformedConstraint(in schema: ParseSchema) -> Bool {
    containsConstraint { key, constraint in
      guard key.utf8.first != UInt8(ascii: "$"), constraint.documentValue?["__type"] == nil else {
        return false
      }
      let isComparedWhole = !key.utf8.contains(UInt8(ascii: ".")) && schema.type(of: key) != .array
      switch constraint {
      case .array(let items): return isComparedWhole && !items.isEmpty
      case .document(let object):
        let operators = object.filter { $0.key.utf8.first == UInt8(ascii: "$") }
        if operators.count == object.count { return operators.contains(where: Self.isMalformed) }
        return operators.isEmpty && isComparedWhole
      default: return false
      }
    }
  }

  private static func isMalformed(_ name: String, _ operand: Value) -> Bool {
    let object = operand.documentValue
    switch name {
    case "$in", "$nin", "$containedBy": return operand.arrayValue == nil
    case "$all":
      return operand.arrayValue.map { Set($0.map { $0.documentValue?["$regex"] == nil }).count > 1 } ?? true
    case "$regex": return operand.stringValue == nil
    case "$within": return object != nil && object?["$box"]?.arrayValue?.count != 2
    case "$geoWithin":
      if let points = object?["$polygon"]?.arrayValue { return points.count < 3 }
      return object?["$centerSphere"]?.arrayValue.map { $0.count < 2 || $0[1].doubleValue ?? 0 < 0 } ?? false
    case "$geoIntersects": return object?["$point"].map { $0.documentValue?["__type"] != "GeoPoint" } ?? false
    case "$eq", "$ne", "$lt", "$lte", "$gt", "$gte", "$exists", "$options", "$text", "$nearSphere",
      "$maxDistance",
      "$maxDistanceInRadians", "$maxDistanceInMiles", "$maxDistanceInKilometers":
      return false
    default: return true
    }
  }
}
