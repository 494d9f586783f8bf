import GeoQuery

/// An operator that runs another query, in the order in which Parse Server runs them.
private enum Subquery: String, CaseIterable {
  case select = "$select"
  case dontSelect = "$dontSelect"
  case inQuery = "$inQuery"
  case notInQuery = "$notInQuery"

  var listOperator: String { self == .select || self == .inQuery ? "$in" : "$nin" }

  static func isAny(in constraint: Value) -> Bool {
    constraint.documentValue?.keys.contains { Subquery(rawValue: $0) != nil } == true
  }
}

extension ParseReading {
  /// The constraints with each sub-query replaced by an `$in` or `$nin` of what it finds.
  func resolvingSubqueries(in constraints: Document) throws -> Document {
    guard constraints.containsConstraint(where: { Subquery.isAny(in: $1) }) else { return constraints }
    return try Subquery.allCases.reduce(constraints) { constraints, kind in
      try constraints.replacingConstraints { key, constraint in
        guard var operators = constraint.documentValue, let operand = operators[kind.rawValue] else {
          return nil
        }
        // A list that is malformed stays so, for the reader to refuse.
        let listed = operators[kind.listOperator] ?? []
        let found = try values(of: kind, operand)
        operators[kind.listOperator] = listed.arrayValue.map { .array($0 + found) } ?? listed
        operators[kind.rawValue] = nil
        return (key, .document(operators))
      }
    }
  }

  private func values(of kind: Subquery, _ operand: Value) throws -> [Value] {
    try countSubquery()
    let operand = operand.documentValue ?? Document()
    guard kind == .select || kind == .dontSelect else {
      guard let className = operand["className"]?.stringValue, operand["where"] ?? .null != .null else {
        throw ParseFailure(.invalidQuery, "\(kind.rawValue) needs a 'className' and a 'where'")
      }
      var parameters = try Self.parameters(of: operand)
      parameters.keys = []
      let results = try find(in: className, parameters, for: .all)
      let target = results.view.parseClass.name
      return try results.objects.compactMap(\.parseID).map {
        try counted(ParsePointer(className: target, objectId: $0).parseValue)
      }
    }
    guard let query = operand["query"]?.documentValue, let className = query["className"]?.stringValue,
      let key = operand["key"]?.stringValue, !key.isEmpty, operand.count == 2
    else {
      throw ParseFailure(
        .invalidQuery, "\(kind.rawValue) needs just a 'key', and a 'query' with a 'className'")
    }
    let path = key.dottedParts
    var values: [Value] = []
    try forEachObject(in: className, Self.parameters(of: query), selecting: path[0]) { object in
      values.append(try counted(Self.value(at: path, in: object)))
    }
    return values
  }

  /// Counts a value against the request's memory. It is copied into the constraints, the tree and the compiled query.
  private func counted(_ value: Value) throws(QueryError) -> Value {
    try store.budget.memory?.grow(by: 8 * value.byteCount + 64)
    return value
  }

  /// Calls `body` with each match in REST form, as the caller sees it, with `key` as its only own field.
  func forEachObject(
    in className: String, _ parameters: ParseParameters, selecting key: String,
    _ body: (Document) throws -> Void
  ) throws {
    var parameters = parameters
    parameters.keys = [key]
    var results = try find(in: className, parameters, for: .all)
    results.view.writer.selected = NameSet([key])
    try requireKnownForm(of: results.objects, in: results.view)
    for object in results.objects {
      try store.budget.check()
      try body(results.view.withWriter(for: object) { try $0.object(object) })
    }
  }

  /// A sub-query's own limit, skip and order are ignored.
  private static func parameters(of query: Document) throws(QueryError) -> ParseParameters {
    var parameters = ParseParameters()
    parameters.where = try ParseParameters.constraints(query["where"] ?? .null)
    parameters.redirectClassNameForKey = query["redirectClassNameForKey"]?.stringValue
    return parameters
  }

  /// The value at a path of keys and positions, or null.
  private static func value(at path: [String], in object: Document) -> Value {
    var value = Value.document(object)
    for part in path {
      let element = Int(part).flatMap { $0 >= 0 ? value.arrayValue?.dropFirst($0).first : nil }
      guard let next = value.documentValue?[part] ?? element else { return .null }
      value = next
    }
    return value
  }
}
