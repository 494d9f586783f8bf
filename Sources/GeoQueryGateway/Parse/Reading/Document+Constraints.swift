import GeoQuery

// A `where` object, whose constraints may stand at any depth under `$or`, `$and` and `$nor`.

extension Document {
  /// Whether this is exactly `{objectId: "text"}`, which Parse checks as a get.
  var isIDAlone: Bool { withPacked { $0["objectId"]?.kind == .string && $0.childCount == 1 } }

  /// Calls `visit` with each key and its constraint. A group that is malformed is passed as a constraint.
  func forEachConstraint(_ visit: (_ key: Bytes, _ constraint: PackedValue) throws -> Void) rethrows {
    try withPacked { try Self.forEachConstraint(in: $0, visit) }
  }

  private static func forEachConstraint(in object: PackedValue, _ visit: (Bytes, PackedValue) throws -> Void)
    rethrows
  {
    for (key, value) in object.fields {
      guard isGroup(key, value) else {
        try visit(key, value)
        continue
      }
      for part in value.elements { try forEachConstraint(in: part, visit) }
    }
  }

  private static func isGroup(_ key: Bytes, _ value: PackedValue) -> Bool {
    key.isGroupOperator && value.kind == .array && !value.contents.isEmpty
      && value.elements.allSatisfy { $0.kind == .document }
  }

  func containsConstraint(where test: (_ key: Bytes, _ constraint: PackedValue) -> Bool) -> Bool {
    var isFound = false
    forEachConstraint { isFound = isFound || test($0, $1) }
    return isFound
  }

  /// A copy in which each constraint that `replace` answers for gives way to that key and constraint.
  func replacingConstraints(_ replace: (_ key: String, _ constraint: Value) throws -> (String, Value)?)
    rethrows
    -> Document
  {
    var fields: [(String, Value)] = []
    for (key, value) in self {
      guard key.withBytes({ key in value.withPacked { Self.isGroup(key, $0) } }) else {
        fields.append(try replace(key, value) ?? (key, value))
        continue
      }
      let parts = value.arrayValue?.compactMap(\.documentValue) ?? []
      fields.append((key, .array(try parts.map { .document(try $0.replacingConstraints(replace)) })))
    }
    return Document(fields)
  }

  /// Fails with the codes that Parse Server gives before it reads the operators.
  func checkParseKeys(checksNames: Bool) throws {
    try forEachConstraint { key, constraint in
      if key.equals(literal: "ACL") { throw ParseFailure(.invalidQuery, "Cannot query on ACL.") }
      if constraint["$regex"] != nil, let options = constraint["$options"], options.kind == .string,
        !options.contents.allSatisfy("imxsu".utf8.contains)
      {
        throw ParseFailure(
          .invalidQuery, "Bad $options value for query: \(options.contents.string.abbreviated)")
      }
      switch key {
      case "$or", "$and", "$nor", "$relatedTo", "_rperm", "_wperm": break
      default: if checksNames, !ParseSchema.isValidKey(key) { throw ParseFailure.invalidKey(key.string) }
      }
    }
  }
}

extension UnsafeBufferPointer<UInt8> {
  fileprivate var isGroupOperator: Bool {
    first == UInt8(ascii: "$")
      && (equals(literal: "$or") || equals(literal: "$and") || equals(literal: "$nor"))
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
