extension Array: KinveyArgument where Element: KinveyArgument {
  /// The list, for `IN` and `BETWEEN`.
  public var kinveyArgument: Value { .array(map(\.kinveyArgument)) }
}

extension Array: ParseValue where Element: ParseValue {
  /// The list.
  public var parseValue: Value { .array(map(\.parseValue)) }
}

extension Array: QueryOperand where Element: QueryOperand {
  /// The list.
  public var queryValue: Value { .array(map(\.queryValue)) }
}

extension Set: KinveyArgument where Element: KinveyArgument {
  /// The list, in order.
  public var kinveyArgument: Value { .sorted(map(\.kinveyArgument)) }
}

extension Set: ParseValue where Element: ParseValue {
  /// The list, in order.
  public var parseValue: Value { .sorted(map(\.parseValue)) }
}

extension Set: QueryOperand where Element: QueryOperand {
  /// The list, in order.
  public var queryValue: Value { .sorted(map(\.queryValue)) }
}

extension Optional: KinveyArgument where Wrapped: KinveyArgument {
  /// The wrapped argument, or null.
  public var kinveyArgument: Value { self?.kinveyArgument ?? .null }
}

extension Optional: ParseValue where Wrapped: ParseValue {
  /// The wrapped value, or null.
  public var parseValue: Value { self?.parseValue ?? .null }
}

extension Optional: QueryOperand where Wrapped: QueryOperand {
  /// The wrapped value, or null.
  public var queryValue: Value { self?.queryValue ?? .null }
}

extension Value {
  /// A set has another order in each process, and a query must not.
  fileprivate static func sorted(_ elements: [Value]) -> Value {
    .array(elements.sorted { $0.order(to: $1) < 0 })
  }
}
