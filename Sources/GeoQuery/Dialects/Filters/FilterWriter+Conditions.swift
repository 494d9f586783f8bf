extension FilterWriter {
  mutating func writeField(_ path: FieldPath, _ conditions: [Condition]) throws(QueryError) {
    guard conditions.canShareAnObject else {
      return try writeList("$and", conditions.map { .field(path, [$0]) })
    }
    output.key(text: path.text)
    if conditions.count == 1, try writeBare(conditions[0], on: path) { return }
    try writeOperators(conditions)
  }

  /// Writes a condition that needs no operator, and returns whether it was one.
  private mutating func writeBare(_ condition: Condition, on path: FieldPath) throws(QueryError) -> Bool {
    if path.text.utf8.first == UInt8(ascii: "$") {
      guard path.text.withBytes(FilterOperator.isReferenceKey), case .equals(let value) = condition else {
        throw QueryError(.unsupported, "MongoDB would read the field name \(path.text.quoted) as an operator")
      }
      output.append(value)
    } else if case .equals(let value) = condition, !value.needsExplicitEquality {
      output.append(value)
    } else if case .matches(let pattern) = condition, pattern.spelling == .value {
      output.append(pattern.value)
    } else {
      return false
    }
    return true
  }

  private mutating func writeOperators(_ conditions: [Condition]) throws(QueryError) {
    let mark = output.begin(.document)
    try writeOperatorFields(conditions)
    output.end(mark)
  }

  /// Writes an operator for each condition into the open object.
  mutating func writeOperatorFields(_ conditions: [Condition]) throws(QueryError) {
    guard conditions.canShareAnObject else {
      throw QueryError(
        .unsupported,
        "under $not or $elemMatch, MongoDB JSON cannot repeat an operator or join one to a shape")
    }
    for condition in conditions {
      output.key(condition.mongoOperator)
      if case .not(let negated) = condition {
        try writeNegated(negated)
      } else if case .element(let test) = condition {
        try writeObject(test)
      } else {
        try writeOperand(of: condition)
      }
    }
  }

  private mutating func writeNegated(_ conditions: [Condition]) throws(QueryError) {
    guard conditions.count == 1, case .matches(let pattern) = conditions[0], pattern.spelling == .value else {
      return try writeOperators(conditions)
    }
    output.append(pattern.value)
  }

  private mutating func writeOperand(of condition: Condition) throws(QueryError) {
    switch condition {
    case .compare(.notEqual, let value, _) where value.isPattern: output.append(["$eq": value])
    case .compare(let comparison, let value, _) where value.isPattern && comparison != .equal:
      throw QueryError(.invalidQuery, "\(comparison.mongoOperator) cannot take a pattern")
    case .equals(let value), .compare(_, let value, _): output.append(value)
    case .oneOf(let members), .noneOf(let members), .allOf(let members): try write(members)
    case .allElements(let tests):
      let list = output.begin(.array)
      for test in tests { try writeOperators([.element(test)]) }
      output.end(list)
    case .element(let test): try writeObject(test)
    case .not(let negated): try writeNegated(negated)
    case .matches(let pattern):
      output.append(.string(pattern.source))
      if !pattern.options.isEmpty { output.field("$options", .string(pattern.options)) }
    case .exists(let exists): output.append(.bool(exists))
    case .size(let size): output.append(Value(size))
    case .type(let names):
      output.append(
        names.count == 1 ? .string(names[0].rawValue) : .array(names.map { .string($0.rawValue) }))
    case .modulo(let divisor, let remainder): output.append([.int64(divisor), .int64(remainder)])
    case .bits(_, let positions): output.append(.array(positions.map { Value($0) }))
    case .within(let shape): output.write(shape)
    case .intersects(let geometry): output.write(.geometry(geometry))
    }
  }

  private mutating func write(_ members: [Member]) throws(QueryError) {
    let list = output.begin(.array)
    for member in members {
      switch member {
      case .pattern(let pattern): output.append(pattern.value)
      case .value(let value):
        guard !value.needsExplicitEquality else {
          throw QueryError(
            .unsupported, "in a list, MongoDB would not read \(value.json.abbreviated) as plain data")
        }
        output.append(value)
      }
    }
    output.end(list)
  }
}

extension Condition {
  fileprivate var mongoOperator: StaticString {
    switch self {
    case .equals: "$eq"
    case .compare(let comparison, let value, _):
      comparison == .notEqual && value.isPattern ? "$not" : comparison.mongoOperator
    case .oneOf: "$in"
    case .noneOf: "$nin"
    case .allOf, .allElements: "$all"
    case .element: "$elemMatch"
    case .matches: "$regex"
    case .exists: "$exists"
    case .size: "$size"
    case .type: "$type"
    case .modulo: "$mod"
    case .bits(let test, _): test.mongoOperator
    case .not: "$not"
    case .within: "$geoWithin"
    case .intersects: "$geoIntersects"
    }
  }
}

extension [Condition] {
  /// A shape must be alone, and JSON readers keep only one of two equal keys.
  fileprivate var canShareAnObject: Bool {
    count == 1
      || indices.allSatisfy { index in
        let name = self[index].mongoOperator
        return !name.bytes.starts(with: "$geo".utf8)
          && !self[..<index].contains { $0.mongoOperator.bytes.equals(literal: name) }
      }
  }
}

extension Value {
  fileprivate var isPattern: Bool { if case .regularExpression = self { true } else { false } }
}

extension TextPattern {
  fileprivate var value: Value { .regularExpression(pattern: source, options: options) }
}
