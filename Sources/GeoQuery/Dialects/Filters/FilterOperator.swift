extension Comparison {
  var mongoOperator: StaticString {
    switch self {
    case .equal: "$eq"
    case .notEqual: "$ne"
    case .less: "$lt"
    case .lessOrEqual: "$lte"
    case .greater: "$gt"
    case .greaterOrEqual: "$gte"
    }
  }
}

extension BitTest {
  var mongoOperator: StaticString {
    switch self {
    case .allSet: "$bitsAllSet"
    case .anySet: "$bitsAnySet"
    case .allClear: "$bitsAllClear"
    case .anyClear: "$bitsAnyClear"
    }
  }
}

/// The operator names of a MongoDB filter.
enum FilterOperator {
  private static let ofFields = """
    $eq $ne $lt $lte $gt $gte $in $nin $all $elemMatch $exists $size $type $mod $not $regex $options $geoWithin \
    $within $geoIntersects $near $nearSphere $geoNear $bitsAllSet $bitsAnySet $bitsAllClear $bitsAnyClear
    """.split(separator: " ").map(String.init)

  static func isFieldOperator(_ key: Bytes) -> Bool { ofFields.contains(key.string) }

  static func isNear(_ key: Bytes) -> Bool {
    key.equals(literal: "$nearSphere") || key.equals(literal: "$near") || key.equals(literal: "$geoNear")
  }

  /// The keys of a database reference, which are field names despite their `$`.
  static func isReferenceKey(_ key: Bytes) -> Bool {
    key.equals(literal: "$ref") || key.equals(literal: "$id") || key.equals(literal: "$db")
  }

  /// Operators that MongoDB has and that need its JavaScript, schema or text engine.
  static func isUnsupported(_ key: Bytes) -> Bool {
    switch key {
    case "$where", "$text", "$jsonSchema", "$sampleRate": true
    default: key.starts(with: "$_internal".utf8)
    }
  }

  /// Whether the operator is used in place of a field name.
  static func isTopLevel(_ key: Bytes) -> Bool {
    switch key {
    case "$and", "$or", "$nor", "$expr", "$comment", "$alwaysTrue", "$alwaysFalse": true
    default: isUnsupported(key)
    }
  }

  static func unknown(_ key: Bytes, isTopLevel: Bool) -> QueryError {
    let name = key.string
    let hint: String?
    if isTopLevel, isFieldOperator(key) {
      hint = name == "$not" ? "write {$nor: […]}" : "it belongs under a field: {field: {\(name): …}}"
    } else if isTopLevel, Pipeline.Stage.names.contains(name) {
      hint = "it is a stage, so put it in a pipeline's list: [{\(name): …}]"
    } else if name == "$expr" {
      hint = "it stands in place of a field: {$expr: {$gt: [\"$a\", \"$b\"]}}"
    } else if key.first != UInt8(ascii: "$") {
      hint = "operators and field names cannot share an object; write a dotted path for a field"
    } else if name == "$maxDistance" || name == "$minDistance" {
      hint = "write it after $near or $nearSphere"
    } else {
      hint = name.closestMatch(in: isTopLevel ? ["$and", "$or", "$nor"] : ofFields).map {
        "did you mean \($0)?"
      }
    }
    return QueryError(
      .invalidQuery, "unknown \(isTopLevel ? "top-level " : "")operator \(name.quoted)", hint: hint)
  }
}
