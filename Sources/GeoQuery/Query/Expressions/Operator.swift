extension QueryExpression {
  /// One of MongoDB's operators of expressions, such as `$add`.
  public struct Operator: Hashable, Sendable {
    typealias Function = @Sendable (Call) throws -> Value?

    private final class Entry: Sendable {
      let name: String
      let counts: ClosedRange<Int>?
      let (required, optional, unsupported): ([String], [String], [String])
      let check: (@Sendable ([Value?]) throws -> Void)?
      let evaluate: Function

      init(
        _ name: String, _ counts: ClosedRange<Int>?, _ labels: ([String], [String], [String]),
        _ check: (@Sendable ([Value?]) throws -> Void)?, _ evaluate: @escaping Function
      ) {
        (self.name, self.counts, self.check, self.evaluate) = (name, counts, check, evaluate)
        (required, optional, unsupported) = labels
      }
    }

    /// Every operator that is supported.
    public static let all = logic + numbers + lists + text + conversions + dates
    private static let byName = Dictionary(uniqueKeysWithValues: all.map { ($0.name, $0) })

    private let entry: Entry

    /// Returns `nil` if no operator of this name is supported.
    public init?(_ name: String) {
      guard let known = Self.byName[name] else { return nil }
      self = known
    }

    /// - Parameters:
    ///   - counts: How many operands it takes in a list, if it takes a list.
    ///   - required: The names of its operands, if it takes an object.
    ///   - unsupported: Further names that MongoDB takes.
    ///   - check: Looks at the operands as they are written.
    init(
      _ name: String, _ counts: ClosedRange<Int>? = nil, required: [String] = [], optional: [String] = [],
      unsupported: [String] = [], check: (@Sendable ([Value?]) throws -> Void)? = nil,
      evaluate: @escaping Function
    ) {
      entry = Entry(name, counts, (required, optional, unsupported), check, evaluate)
    }

    /// What MongoDB calls it, with the dollar sign.
    public var name: String { entry.name }
    /// The names of its operands, if they have any.
    public var labels: [String] { entry.required + entry.optional }

    var counts: ClosedRange<Int>? { entry.counts }
    var requiredCount: Int { entry.required.count }
    var unsupportedLabels: [String] { entry.unsupported }
    var check: (@Sendable ([Value?]) throws -> Void)? { entry.check }

    @inline(__always)
    func evaluate(_ call: Call) throws -> Value? { try entry.evaluate(call) }

    /// Whether the two are the same operator.
    public static func == (a: Operator, b: Operator) -> Bool { a.entry === b.entry }

    /// Hashes the name.
    public func hash(into hasher: inout Hasher) { hasher.combine(name) }
  }
}

extension ClosedRange<Int> {
  static func atLeast(_ count: Int) -> Self { count...Int(Int32.max) }
}

/// An operator's operands, each evaluated when it is asked for, and the errors about them.
struct Call {
  let name: String
  let operands: [QueryExpression?]
  let scope: ExpressionScope

  var indices: Range<Int> { operands.indices }

  func has(_ index: Int) -> Bool { index < operands.count && operands[index] != nil }

  /// `nil` if it is missing, or was left out.
  func value(_ index: Int) throws -> Value? {
    guard index < operands.count, let operand = operands[index] else { return nil }
    return try scope.value(of: operand)
  }

  /// `nil` for null too, which most operators answer with null.
  func given(_ index: Int) throws -> Value? { try value(index).flatMap { $0.isNull ? nil : $0 } }

  /// The result for the first operand, or null if it has no value.
  func unary(_ transform: (Value) throws -> Value?) throws -> Value? {
    guard let value = try given(0) else { return .null }
    return try transform(value)
  }

  /// The result for the first two operands, or null if either has no value.
  func binary(_ transform: (Value, Value) throws -> Value?) throws -> Value? {
    let (first, second) = try (given(0), given(1))
    guard let a = first, let b = second else { return .null }
    return try transform(a, b)
  }

  func array(_ value: Value?) throws -> [Value] {
    guard let items = value?.arrayValue else { throw needs("an array", not: value) }
    return items
  }

  func string(_ value: Value?) throws -> String {
    guard let text = value?.stringValue else { throw needs("a string", not: value) }
    return text
  }

  /// A whole number of any type that fits 32 bits.
  func smallInteger(_ value: Value?, as role: String, atLeast least: Int32 = .min) throws -> Int {
    guard let number = value?.withPacked(\.exactInteger), (Int64(least)...Int64(Int32.max)).contains(number)
    else {
      let wanted = "a whole number\(least == .min ? "" : " of \(least) or more") as \(role)"
      throw value?.doubleValue == nil
        ? needs(wanted, not: value) : failure("needs \(wanted), not \(value ?? .null)")
    }
    return Int(number)
  }

  func needs(_ wanted: String, not value: Value?) -> QueryError {
    failure("needs \(wanted), not \(value?.typeDescription ?? "a missing field")")
  }

  func failure(_ problem: String, hint: String? = nil) -> QueryError {
    QueryError(.invalidQuery, "\(name) \(problem)", hint: hint)
  }

  func unsupported(_ subject: String, hint: String? = nil) -> QueryError {
    QueryError(.unsupported, "\(name) of \(subject) is not supported", hint: hint)
  }
}

extension Value {
  var isNull: Bool { if case .null = self { true } else { false } }
}

extension Value? {
  /// All but false, zero, null and a missing value count as true.
  var isTrue: Bool {
    switch self {
    case nil, .null: false
    case .bool(let flag): flag
    case .decimal: self?.order(to: 0) != 0
    default: self?.doubleValue != 0
    }
  }

  /// A missing value equals only another, and sorts between MinKey and null.
  func order(to other: Value?) -> Int {
    switch (self, other) {
    case (let mine?, let theirs?): mine.order(to: theirs)
    case (nil, nil): 0
    case (nil, .minKey?): 1
    case (.minKey?, nil), (nil, _): -1
    case (_, nil): 1
    }
  }
}
