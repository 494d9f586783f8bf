/// Reads the logic of a filter document, and lifts its near condition out.
struct FilterReader {
  private let operands: OperandReader
  private let expressions: ExpressionReader
  private var near: Near?
  /// The error for a near under `$or` or `$nor`, thrown unless the other branches fold away.
  private var misplacement: QueryError?
  private var elementDepth = 0
  private var warnings: [QueryWarning] = []

  static func query(from filter: Document, expressions: ExpressionReader = .init()) throws(QueryError)
    -> Query
  {
    try filter.withPacked { packed throws(QueryError) in
      guard packed.size <= 2 * Limits.maxBytes else { throw Limits.tooLarge("the query") }
      guard !packed.isDeeper(than: Limits.maxDepth) else { throw Limits.tooDeep("the query") }
      return try query(from: packed, in: filter, expressions: expressions)
    }
  }

  /// `filter` lies inside `owner`, which is within the limits.
  static func query(from filter: PackedValue, in owner: Document, expressions: ExpressionReader = .init())
    throws(QueryError) -> Query
  {
    var reader = FilterReader(operands: OperandReader(owner: owner), expressions: expressions)
    var query = Query(root: try reader.filter(filter, barringNearUnder: nil), near: reader.near)
    if !reader.warnings.isEmpty { query.readerWarnings = reader.warnings }
    guard let misplacement = reader.misplacement else { return query }
    query.root = query.root.folded
    guard !query.root.holdsMisplacedNear else { throw misplacement }
    if !query.root.holdsNearPlace {
      query.near = nil
      query.readerWarnings.append(
        QueryWarning(
          .ignoredKey, "near has no effect beside a branch that is always true; remove that branch"))
    }
    return query
  }

  /// `barrier` names the innermost `$or` or `$nor` that forbids near.
  private mutating func filter(_ object: PackedValue, barringNearUnder barrier: StaticString?)
    throws(QueryError) -> FilterNode
  {
    var nodes: [FilterNode] = []
    let count = object.childCount
    if count > 1 { nodes.reserveCapacity(count) }
    for (key, value) in object.fields {
      if key.first != UInt8(ascii: "$") {
        let node = try field(key, value, barrier: barrier)
        if count == 1 { return node }
        nodes.append(node)
      } else if key.equals(literal: "$and") || key.equals(literal: "$or") || key.equals(literal: "$nor") {
        nodes.append(try logic(key, value, barrier: barrier))
      } else if let node = try otherTopLevel(key, value) {
        nodes.append(node)
      }
    }
    return nodes.count == 1 ? nodes[0] : .and(nodes)
  }

  private mutating func logic(_ key: Bytes, _ list: PackedValue, barrier: StaticString?) throws(QueryError)
    -> FilterNode
  {
    guard list.kind == .array, !list.contents.isEmpty, list.elements.allSatisfy({ $0.kind == .document })
    else {
      throw QueryError(.invalidQuery, "\(key.string) needs a non-empty array of objects")
    }
    var barrier = barrier
    if key.equals(literal: "$nor") { barrier = "$nor" }
    if key.equals(literal: "$or"), list.childCount > 1 { barrier = "$or" }
    var nodes: [FilterNode] = []
    for branch in list.elements { nodes.append(try filter(branch, barringNearUnder: barrier)) }
    return key.equals(literal: "$and")
      ? .and(nodes, .list) : key.equals(literal: "$or") ? .or(nodes) : .nor(nodes)
  }

  private func otherTopLevel(_ key: Bytes, _ value: PackedValue) throws(QueryError) -> FilterNode? {
    if key.equals(literal: "$comment") { return nil }
    if key.equals(literal: "$expr") {
      guard elementDepth == 0 else { throw .expressionInElement }
      do { return .expression(try expressions.expression(operands.value(value))) } catch {
        throw error.at("in $expr")
      }
    }
    if FilterOperator.isReferenceKey(key) {
      return .field(try FieldPath(key.string), [.equals(operands.value(value))])
    }
    if FilterOperator.isUnsupported(key) {
      throw QueryError(
        .unsupported, "\(key.string.abbreviated) is not supported",
        hint: "write it with query operators, or with $expr")
    }
    guard FilterOperator.isTopLevel(key) else { throw FilterOperator.unknown(key, isTopLevel: true) }
    guard value.exactInteger == 1 else { throw QueryError(.invalidQuery, "\(key.string) must be 1") }
    return key.equals(literal: "$alwaysTrue") ? .always : .never
  }

  private mutating func field(_ key: Bytes, _ value: PackedValue, barrier: StaticString?) throws(QueryError)
    -> FilterNode
  {
    let path = try FieldPath(key.string)
    do {
      guard value.isOperatorObject else { return .field(path, [try operands.bareCondition(value)]) }
      guard value.startsWithNear else { return .field(path, try conditions(value)) }
      reviewPoints(in: value)
      try addNear(value, on: path, barrier: barrier)
      return .nearPlace
    } catch {
      throw error.at("in \(path.text.quoted)")
    }
  }

  private mutating func addNear(_ object: PackedValue, on path: FieldPath, barrier: StaticString?)
    throws(QueryError)
  {
    let condition = try GeoOperandReader.near(object, on: path, warnings: &warnings)
    guard elementDepth == 0 else { throw Near.misplaced(under: "$elemMatch") }
    guard near == nil else { throw Near.repeated }
    misplacement = barrier.map { Near.misplaced(under: $0.description).at("in \(path.text.quoted)") }
    near = condition
  }

  /// The tree keeps no names of coordinates, so only the reader can see that they are in the wrong order.
  private mutating func reviewPoints(in operand: PackedValue) {
    guard operand.holdsLatitudeKeyFirst, !warnings.contains(where: { $0.code == .swappedCoordinates }) else {
      return
    }
    warnings.append(
      QueryWarning(
        .swappedCoordinates,
        "a point in the query names its latitude first, but key names are ignored and the first number is the "
          + "longitude; write [longitude, latitude]"))
  }

  private mutating func conditions(_ object: PackedValue) throws(QueryError) -> [Condition] {
    var conditions: [Condition] = []
    for (key, operand) in object.fields {
      if key.equals(literal: "$not") {
        conditions.append(.not(try negated(operand)))
      } else if key.equals(literal: "$elemMatch") {
        conditions.append(.element(try elementTest(operand)))
      } else if key.equals(literal: "$all"), operand.kind == .array,
        operand.elements.contains(where: \.startsWithElemMatch)
      {
        conditions.append(.allElements(try elementTests(operand)))
      } else if let condition = try operands.condition(key, operand, in: object) {
        conditions.append(condition)
        if case .within = condition { reviewPoints(in: operand) }
      }
    }
    return conditions
  }

  private mutating func negated(_ operand: PackedValue) throws(QueryError) -> [Condition] {
    if operand.kind == .pattern { return [try operands.bareCondition(operand)] }
    guard operand.kind == .document, !operand.contents.isEmpty else {
      throw QueryError(
        .invalidQuery, "$not needs a pattern or an object of operators", hint: "for a value, write $ne")
    }
    guard !operand.startsWithNear else { throw Near.misplaced(under: "$not") }
    return try conditions(operand)
  }

  private mutating func elementTest(_ operand: PackedValue) throws(QueryError) -> FilterNode {
    guard operand.kind == .document else { throw QueryError(.invalidQuery, "$elemMatch needs an object") }
    guard !operand.startsWithNear else { throw Near.misplaced(under: "$elemMatch") }
    elementDepth += 1
    defer { elementDepth -= 1 }
    guard let key = operand.firstKey, key.first == UInt8(ascii: "$"), !FilterOperator.isTopLevel(key),
      !operand.fields.contains(where: { FilterOperator.isReferenceKey($0.key) })
    else { return try filter(operand, barringNearUnder: nil) }
    return .itself(try conditions(operand))
  }

  private mutating func elementTests(_ list: PackedValue) throws(QueryError) -> [FilterNode] {
    var tests: [FilterNode] = []
    for member in list.elements {
      guard member.startsWithElemMatch, let operand = member["$elemMatch"] else {
        throw QueryError(.invalidQuery, "$all cannot mix $elemMatch with values")
      }
      tests.append(try elementTest(operand))
    }
    return tests
  }
}

extension PackedValue {
  /// GeoJSON is skipped, since its positions have no names.
  fileprivate var holdsLatitudeKeyFirst: Bool {
    guard isContainer, self["coordinates"] == nil else { return false }
    return hasLatitudeKeyFirst || elements.contains { $0.holdsLatitudeKeyFirst }
  }

  fileprivate var startsWithNear: Bool { firstKey.map(FilterOperator.isNear) == true }
  fileprivate var startsWithElemMatch: Bool { firstKey?.equals(literal: "$elemMatch") == true }
}
