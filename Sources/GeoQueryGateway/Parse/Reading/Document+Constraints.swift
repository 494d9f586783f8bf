import GeoQuery

// A `where` object, whose constraints may stand at any depth under `$or`, `$and` and `$nor`.

extension Document {
  /// Whether this is exactly `{objectId: "text"}`, which Parse checks as a get.
  var isIDAlone: Bool { count == 1 && self["objectId"]?.stringValue != nil }

  /// Calls `visit` with each key and its constraint. A group that is malformed is passed as a constraint.
  func forEachConstraint(_ visit: (_ key: String, _ constraint: Value) throws -> Void) rethrows {
    for (key, value) in self {
      guard let parts = Self.group(key, value) else {
        try visit(key, value)
        continue
      }
      for part in parts { try part.forEachConstraint(visit) }
    }
  }

  /// The objects under `$or`, `$and` or `$nor`, if the constraint is such a list.
  private static func group(_ key: String, _ value: Value) -> [Document]? {
    guard key == "$or" || key == "$and" || key == "$nor", let items = value.arrayValue else { return nil }
    let parts = items.compactMap(\.documentValue)
    return parts.isEmpty || parts.count < items.count ? nil : parts
  }

  func containsConstraint(where test: (_ key: String, _ constraint: Value) -> Bool) -> Bool {
    var isFound = false
    forEachConstraint { isFound = isFound || test($0, $1) }
    return isFound
  }

  /// A copy with each key and constraint replaced by what `replace` returns, if anything.
  func replacingConstraints(_ replace: (_ key: String, _ constraint: Value) throws -> (String, Value)?)
    rethrows
    -> Document
  {
    var fields: [(String, Value)] = []
    for (key, value) in self {
      guard let parts = Self.group(key, value) else {
        fields.append(try replace(key, value) ?? (key, value))
        continue
      }
      fields.append((key, .array(try parts.map { .document(try $0.replacingConstraints(replace)) })))
    }
    return Document(fields)
  }

  /// Fails with the codes that Parse Server gives before it reads the operators.
  func checkParseKeys(checksNames: Bool) throws {
    try forEachConstraint { key, constraint in
      if key == "ACL" { throw ParseFailure(.invalidQuery, "Cannot query on ACL.") }
      if let operators = constraint.documentValue, operators["$regex"] != nil,
        let options = operators["$options"]?.stringValue, !options.utf8.allSatisfy("imxsu".utf8.contains)
      {
        throw ParseFailure(.invalidQuery, "Bad $options value for query: \(options.abbreviated)")
      }
      switch key {
      case "$or", "$and", "$nor", "$relatedTo", "_rperm", "_wperm": break
      default: if checksNames, !ParseSchema.isValidKey(key) { throw ParseFailure.invalidKey(key) }
      }
    }
  }
}

extension ParseFailure {
  static func invalidKey(_ key: String) -> ParseFailure {
    ParseFailure(.invalidKeyName, "Invalid key name: \(key.quoted); \(ParseSchema.keyRule)")
  }
}

extension String {
  /// The parts of a dotted key.
  var dottedParts: [String] {
    utf8.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false).map { String(Substring($0)) }
  }

  /// What a dotted key has before its first dot.
  var firstPart: String { String(Substring(utf8.prefix { $0 != UInt8(ascii: ".") })) }
}
