extension QueryExpression.Operator {
  static let member = Self("$in", 2...2) { call in
    let (wanted, items) = try (call.value(0), call.array(call.value(1)))
    try call.scope.spend(items.count)
    return .bool(items.contains { wanted.order(to: $0) == 0 })
  }

  static let lists: [Self] =
    [
      member, Self("$size", 1...1) { Value(try $0.array($0.value(0)).count) },
      Self("$first", 1...1) { call in try call.unary { try call.array($0).first } },
      Self("$last", 1...1) { call in try call.unary { try call.array($0).last } },
      Self("$arrayElemAt", 2...2) { call in
        try call.binary { list, position in
          let (items, index) = try (call.array(list), call.smallInteger(position, as: "its position"))
          let place = index < 0 ? items.count + index : index
          return items.indices.contains(place) ? items[place] : nil
        }
      },
      Self("$slice", 2...3) { call in try call.binary(call.slice) },
      Self("$concatArrays", .atLeast(0)) { call in
        var (items, size) = ([Value](), 0)
        for index in call.indices {
          guard let list = try call.given(index) else { return .null }
          items += try call.array(call.scope.adding(list, to: &size))
        }
        return .array(items)
      },
      Self("$mergeObjects", .atLeast(0)) { try $0.merged() },
    ] + [.sum, .average, .minimum, .maximum].map(accumulating)

  private static func accumulating(_ kind: Accumulator) -> Self {
    Self(kind.rawValue, .atLeast(0)) { call in
      let accumulation = Accumulation(kind)
      try Value.array(call.spread()).withPacked { for item in $0.elements { _ = try accumulation.add(item) } }
      return accumulation.result
    }
  }
}

extension Call {
  /// The operands, or the elements of the only one.
  fileprivate func spread() throws -> [Value] {
    let values = try indices.compactMap(value)
    let items = operands.count == 1 ? values.first?.arrayValue ?? values : values
    try scope.spend(items.count)
    return items
  }

  fileprivate func slice(_ list: Value, _ second: Value) throws -> Value {
    let (items, number) = try (array(list), smallInteger(second, as: has(2) ? "its position" : "its count"))
    let rest = number < 0 ? items.suffix(-number) : has(2) ? items.dropFirst(number) : items.prefix(number)
    guard has(2) else { return .array(Array(rest)) }
    guard let count = try given(2) else { return .null }
    return .array(Array(rest.prefix(try smallInteger(count, as: "its count", atLeast: 1))))
  }

  /// A key keeps its first place, and its last value.
  fileprivate func merged() throws -> Value {
    var (fields, places, size) = ([(String, Value)](), [[UInt8]: Int](), 0)
    for part in try spread() where !part.isNull {
      guard let object = try scope.adding(part, to: &size).documentValue else {
        throw needs("objects", not: part)
      }
      for (key, value) in object {
        if let place = places[Array(key.utf8)] {
          fields[place].1 = value
        } else {
          places[Array(key.utf8)] = fields.count
          fields.append((key, value))
        }
      }
    }
    return .document(Document(fields))
  }
}
