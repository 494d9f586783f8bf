extension ParseReader {
  /// Reads `{$gte: 1, $lt: 9}`. What MongoDB cannot hold in the same object becomes a node of its own.
  mutating func addOperators(
    _ operators: PackedValue, on field: Field, to nodes: inout [FilterNode]
  ) throws(QueryError) {
    if let center = operators["$nearSphere"] { return nodes.append(try near(center, operators, on: field)) }
    var conditions: [Condition] = []
    var apart: [FilterNode] = []
    for (name, operand) in operators.fields {
      switch name {
      case "$eq": conditions.append(.compare(.equal, try value(of: operand, on: field)))
      case "$ne": conditions.append(.compare(.notEqual, try value(of: operand, on: field)))
      case "$lt": conditions.append(try bound(.less, operand, on: field))
      case "$lte": conditions.append(try bound(.lessOrEqual, operand, on: field))
      case "$gt": conditions.append(try bound(.greater, operand, on: field))
      case "$gte": conditions.append(try bound(.greaterOrEqual, operand, on: field))
      case "$in":
        conditions.append(.oneOf(try members(of: operand, under: name, on: field, flattening: true)))
      case "$nin":
        conditions.append(.noneOf(try members(of: operand, under: name, on: field, flattening: true)))
      case "$all": conditions.append(.allOf(try requiredMembers(of: operand, on: field)))
      case "$exists": conditions.append(.exists(try Self.truth(of: operand)))
      case "$regex": conditions.append(.matches(try Self.pattern(operand, options: operators["$options"])))
      case "$options" where operators["$regex"] != nil: break
      case "$containedBy":
        let allowed = try members(of: operand, under: name, on: field, flattening: false)
        apart.append(.nor([.field(field.path, [.element(.itself([.noneOf(allowed)]))])]))
      case "$within": apart.append(.field(field.path, [.within(try box(operand, on: field))]))
      case "$geoWithin": apart.append(.field(field.path, [.within(try area(operand, on: field))]))
      case "$geoIntersects": apart.append(.field(field.path, [.intersects(try containedPoint(operand))]))
      default: throw Self.refusal(of: name.string)
      }
    }
    if !conditions.isEmpty { nodes.append(.field(field.path, conditions)) }
    if !apart.isEmpty { nodes += apart }
  }

  private mutating func bound(_ comparison: Comparison, _ operand: PackedValue, on field: Field)
    throws(QueryError) -> Condition
  {
    guard let phrase = operand["$relativeTime"] else {
      return .compare(comparison, try value(of: operand, on: field))
    }
    guard field.type == nil || field.type == .date else {
      throw QueryError(.invalidQuery, "$relativeTime needs a Date field")
    }
    let seconds = try ParseRelativeTime.secondsFromNow(phrase)
    return .compare(comparison, ExpressionScope.now.later(bySeconds: seconds), secondsFromNow: seconds)
  }

  private mutating func members(
    of list: PackedValue, under name: Bytes, on field: Field, flattening: Bool
  ) throws(QueryError) -> [Member] {
    guard list.kind == .array else { throw Self.needsList(name.string, list) }
    var members: [Member] = []
    members.reserveCapacity(list.childCount)
    for item in list.elements {
      if flattening, item.kind == .array {
        for inner in item.elements { members.append(try member(inner, on: field)) }
      } else {
        members.append(try member(item, on: field))
      }
    }
    return members
  }

  private mutating func member(_ item: PackedValue, on field: Field) throws(QueryError) -> Member {
    field.type == .array ? try interiorMember(item, on: field) : .value(try value(of: item, on: field))
  }

  private mutating func interiorMember(_ item: PackedValue, on field: Field) throws(QueryError) -> Member {
    guard let source = item["$regex"] else { return .value(try interiorValue(of: item, on: field)) }
    if item.childCount > 1 {
      warn(.ignoredKey, "a pattern in a list takes only $regex; write its options inside it, as in (?i)")
    }
    return .pattern(try Self.pattern(source, options: nil))
  }

  private mutating func requiredMembers(of list: PackedValue, on field: Field) throws(QueryError) -> [Member]
  {
    guard list.kind == .array else { throw Self.needsList("$all", list) }
    var members: [Member] = []
    for item in list.elements { members.append(try interiorMember(item, on: field)) }
    let patterns = members.count { if case .pattern = $0 { true } else { false } }
    guard patterns == 0 || patterns == members.count else {
      throw QueryError(
        .invalidQuery, "$all cannot mix patterns and values", hint: "write two $all under $and")
    }
    return members
  }

  private static func truth(of operand: PackedValue) throws(QueryError) -> Bool {
    if operand.kind == .bool { return operand.payload(Bool.self) }
    guard !operand.isContainer else { throw QueryError(.invalidQuery, "$exists needs true or false") }
    return operand.kind != .null && operand.number != 0
  }

  private static func pattern(_ source: PackedValue, options: PackedValue?) throws(QueryError) -> TextPattern
  {
    guard source.kind == .string else {
      throw QueryError(.invalidQuery, "$regex needs a string, not \(source.typeDescription)")
    }
    guard let options else { return try TextPattern(source.contents.string) }
    guard options.kind == .string, options.contents.allSatisfy("imxsu".utf8.contains) else {
      throw QueryError(
        .invalidQuery, "Parse refuses the $options \(Value(copying: options).json.abbreviated)",
        hint: "its options are i, m, x, s and u")
    }
    return try TextPattern(source.contents.string, options: options.contents.string)
  }

  private static func needsList(_ name: String, _ operand: PackedValue) -> QueryError {
    QueryError(.invalidQuery, "\(name) needs a list, not \(operand.typeDescription)")
  }

  private static func refusal(of name: String) -> QueryError {
    let hint: String?
    switch name {
    case "$inQuery", "$notInQuery", "$select", "$dontSelect": return .needsAnotherClass(name)
    case "$text": return needsTextIndex(name)
    case "$options": return QueryError(.invalidQuery, "$options needs a $regex beside it")
    case _ where name.withBytes(distanceKey) != nil:
      return QueryError(.invalidQuery, "\(name) needs a $nearSphere beside it")
    case "$relativeTime": return misplacedRelativeTime
    case "$not": hint = "negate with $nor, $ne or $nin"
    case "$near": hint = "write $nearSphere, with a GeoPoint"
    case "$centerSphere": hint = #"write {"$geoWithin": {"$centerSphere": [GeoPoint, radians]}}"#
    default:
      let known = [
        "$eq", "$ne", "$lt", "$lte", "$gt", "$gte", "$in", "$nin", "$all", "$exists", "$regex", "$options",
        "$containedBy", "$nearSphere", "$within", "$geoWithin", "$geoIntersects",
      ]
      hint = name.closestMatch(in: known).map { "did you mean \($0)?" }
    }
    return QueryError(.invalidQuery, "Parse has no operator \(name.quoted)", hint: hint)
  }

  static var misplacedRelativeTime: QueryError {
    QueryError(.invalidQuery, "$relativeTime stands only under $lt, $lte, $gt or $gte")
  }
}
