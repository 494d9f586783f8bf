extension QueryExpression.Operator {
  static let and = Self("$and", .atLeast(0)) { call in
    .bool(try call.indices.allSatisfy { try call.value($0).isTrue })
  }
  static let or = Self("$or", .atLeast(0)) { call in
    .bool(try call.indices.contains { try call.value($0).isTrue })
  }
  static let equal = comparison("$eq") { $0 == 0 }
  static let condition = Self("$cond", 3...3, required: ["if", "then", "else"]) {
    try $0.value($0.value(0).isTrue ? 1 : 2)
  }
  static let ifNull = Self("$ifNull", .atLeast(2)) { call in
    for index in call.indices.dropLast() { if let value = try call.given(index) { return value } }
    return try call.value(call.indices.count - 1)
  }

  private static let comparisons = [
    equal, comparison("$ne") { $0 != 0 }, comparison("$lt") { $0 < 0 }, comparison("$lte") { $0 <= 0 },
    comparison("$gt") { $0 > 0 }, comparison("$gte") { $0 >= 0 },
    Self("$cmp", 2...2) { Value(try $0.value(0).order(to: $0.value(1)).signum()) },
  ]

  static let logic =
    comparisons + [
      and, or, condition, ifNull, Self("$not", 1...1) { .bool(try !$0.value(0).isTrue) },
    ]

  var isComparison: Bool { Self.comparisons.contains(self) }

  /// Unlike a filter's, it orders values of different types, and takes an array as a whole.
  private static func comparison(_ name: String, holds: @escaping @Sendable (Int) -> Bool) -> Self {
    Self(name, 2...2) { .bool(holds(try $0.value(0).order(to: $0.value(1)))) }
  }
}
