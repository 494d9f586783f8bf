/// Reads the operators of a MongoDB filter that hold no further filter.
struct OperandReader {
  /// The document that the operands lie in.
  let owner: Document

  func value(_ operand: PackedValue) -> Value { owner.value(of: operand) }

  /// `{name: "Elm"}` or `{name: /^E/}`.
  func bareCondition(_ operand: PackedValue) throws(QueryError) -> Condition {
    operand.kind == .pattern ? .matches(try pattern(value: operand)) : .equals(value(operand))
  }

  /// The condition for one key of the operator object `context`, or `nil` if another key accounts for it.
  func condition(_ key: Bytes, _ operand: PackedValue, in context: PackedValue) throws(QueryError)
    -> Condition?
  {
    if let comparison = Comparison.allCases.first(where: { key.equals(literal: $0.mongoOperator) }) {
      guard operand.kind != .pattern || comparison == .equal else {
        throw QueryError(
          .invalidQuery, "\(key.string) cannot take a pattern", hint: "write $regex, or $not with the pattern"
        )
      }
      return .compare(comparison, value(operand))
    }
    switch key {
    case "$in": return .oneOf(try members(operand, of: key))
    case "$nin": return .noneOf(try members(operand, of: key))
    case "$all": return .allOf(try members(operand, of: key))
    case "$exists": return .exists(isTrue(operand))
    case "$size": return .size(try smallCount(operand, for: key))
    case "$type": return .type(try typeNames(operand))
    case "$mod": return try modulo(operand)
    case "$regex": return .matches(try pattern(operators: context))
    case "$options":
      guard context["$regex"] != nil else {
        throw QueryError(.invalidQuery, "$options needs a $regex beside it")
      }
      return nil
    case "$geoWithin", "$within", "$geoIntersects":
      return try GeoOperandReader.condition(key, operand, in: context, of: owner)
    default: break
    }
    if let test = BitTest.allCases.first(where: { key.equals(literal: $0.mongoOperator) }) {
      return .bits(test, positions: try bitPositions(operand, for: key))
    }
    guard !FilterOperator.isNear(key) else {
      throw QueryError(
        .invalidQuery, "\(key.string) must be the first key of its object",
        hint: "only $minDistance and $maxDistance may follow it; join other conditions with $and")
    }
    throw FilterOperator.unknown(key, isTopLevel: false)
  }

  private func isTrue(_ operand: PackedValue) -> Bool {
    operand.kind == .bool ? operand.payload(Bool.self) : operand.kind != .null && operand.exactInteger != 0
  }

  private func members(_ list: PackedValue, of key: Bytes) throws(QueryError) -> [Member] {
    guard list.kind == .array else {
      throw QueryError(.invalidQuery, "\(key.string) needs an array, not \(list.typeDescription)")
    }
    return try list.elements.map { item throws(QueryError) in
      let isOperator =
        key.equals(literal: "$all")
        ? item.firstKey.map(FilterOperator.isFieldOperator) == true : item.isOperatorObject
      guard !isOperator else {
        throw QueryError(
          .invalidQuery, "\(key.string) takes values and patterns, not operators",
          hint: "write them under $or or $and")
      }
      return item.kind == .pattern ? .pattern(try pattern(value: item)) : .value(value(item))
    }
  }

  private func smallCount(_ operand: PackedValue, for key: Bytes) throws(QueryError) -> Int {
    guard let count = operand.exactInteger.flatMap(Int32.init(exactly:)), count >= 0 else {
      throw QueryError(
        .invalidQuery,
        "\(key.string) needs a whole number, zero or more, not \(value(operand).json.abbreviated)")
    }
    return Int(count)
  }

  private func typeNames(_ operand: PackedValue) throws(QueryError) -> [TypeName] {
    let items = operand.kind == .array ? Array(operand.elements) : [operand]
    guard !items.isEmpty else { throw QueryError(.invalidQuery, "$type needs at least one type") }
    return try items.map { item throws(QueryError) in
      let text = value(item).stringValue
      if let name = text.flatMap(TypeName.init(rawValue:)) ?? item.exactInteger.flatMap(TypeName.init(code:))
      {
        return name
      }
      let hint = text?.closestMatch(in: TypeName.allCases.map(\.rawValue)).map { "did you mean \"\($0)\"?" }
      throw QueryError(.invalidQuery, "unknown $type \(value(item).json.abbreviated)", hint: hint)
    }
  }

  private func modulo(_ operand: PackedValue) throws(QueryError) -> Condition {
    let numbers = operand.kind == .array ? operand.elements.map(\.truncatedInteger) : []
    guard numbers.count == 2, let divisor = numbers[0], let remainder = numbers[1] else {
      throw QueryError(.invalidQuery, "$mod needs [divisor, remainder], as finite numbers")
    }
    guard divisor != 0 else { throw QueryError(.invalidQuery, "the divisor of $mod is 0 once truncated") }
    return .modulo(divisor: divisor, remainder: remainder)
  }

  private func bitPositions(_ operand: PackedValue, for key: Bytes) throws(QueryError) -> [Int] {
    if operand.kind == .array {
      return try operand.elements.map { item throws(QueryError) in try smallCount(item, for: key) }
    }
    if operand.kind == .binary {
      let mask = operand.storedBinary
      return (0..<mask.count * 8).filter { mask[$0 / 8] >> ($0 % 8) & 1 == 1 }
    }
    guard let mask = operand.exactInteger, mask >= 0 else {
      throw QueryError(
        .invalidQuery, "\(key.string) needs bit positions, binary data, or a whole number, zero or more")
    }
    return (0..<63).filter { mask >> $0 & 1 == 1 }
  }

  private func pattern(value: PackedValue) throws(QueryError) -> TextPattern {
    try TextPattern(
      value.patternParts.source.string, options: value.patternParts.options.string, spelling: .value)
  }

  private func pattern(operators: PackedValue) throws(QueryError) -> TextPattern {
    var (source, options) = ("", "")
    func setOptions(_ more: Bytes) throws(QueryError) {
      guard options.isEmpty else {
        throw QueryError(.invalidQuery, "options are set in both $regex and $options")
      }
      options = more.string
    }
    for (key, operand) in operators.fields
    where key.equals(literal: "$regex") || key.equals(literal: "$options") {
      if key.equals(literal: "$regex"), operand.kind == .pattern {
        source = operand.patternParts.source.string
        if !operand.patternParts.options.isEmpty { try setOptions(operand.patternParts.options) }
      } else if operand.kind != .string {
        throw QueryError(.invalidQuery, "\(key.string) needs a string, not \(operand.typeDescription)")
      } else if key.equals(literal: "$regex") {
        source = operand.contents.string
      } else {
        try setOptions(operand.contents)
      }
    }
    return try TextPattern(source, options: options)
  }
}
