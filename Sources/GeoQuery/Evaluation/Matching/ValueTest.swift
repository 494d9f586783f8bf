/// A compiled test of one value. The ``Matcher`` handles negation, since it applies to a whole path.
final class ValueTest: Sendable {
  enum Form: ~Copyable {
    /// Any comparison but `notEqual`.
    case compare(Comparison, OwnedValue)
    case oneOf(ValueSet, PatternSet)
    case exists
    case size(Int)
    case kind(Set<PackedValue.Kind>)
    case modulo(divisor: Int64, remainder: Int64)
    case bits(BitMask)
    case element(Matcher, needsContainer: Bool)
  }

  private static let null = OwnedValue(.null)

  private let form: Form
  private let acceptsMissing: Bool
  /// Whether the elements of an array are tried, beside the array itself.
  private let opensArrays: Bool

  init(_ form: consuming Form) {
    switch form {
    case .compare(let comparison, let operand):
      (acceptsMissing, opensArrays) = (comparison.holds(Self.null.packed, operand.packed), true)
    case .oneOf(let values, _): (acceptsMissing, opensArrays) = (values.hasMember(rankedAs: .null), true)
    case .kind: (acceptsMissing, opensArrays) = (false, true)
    case .modulo: (acceptsMissing, opensArrays) = (false, true)
    case .bits: (acceptsMissing, opensArrays) = (false, true)
    case .exists: (acceptsMissing, opensArrays) = (false, false)
    case .size: (acceptsMissing, opensArrays) = (false, false)
    case .element: (acceptsMissing, opensArrays) = (false, false)
    }
    self.form = form
  }

  var canFail: Bool {
    switch form {
    case .oneOf(_, let patterns): patterns.canFail
    case .element(let matcher, _): matcher.canFail
    default: false
    }
  }

  /// What an index can look up in place of this test, if anything. It is valid while the test is alive.
  var keyCondition: KeyCondition? {
    guard !acceptsMissing else { return nil }
    switch form {
    case .compare(let comparison, let operand):
      let key = operand.packed
      guard key.kind != .array, key.kind != .minKey, key.kind != .maxKey else { return nil }
      return comparison == .equal ? .equal(key) : .bound(comparison, key)
    case .oneOf(let values, let patterns):
      return patterns.isEmpty && !values.hasMember(rankedAs: .array) ? .oneOf(values) : nil
    default: return nil
    }
  }

  func holds(at path: CompiledPath?, in subject: PackedValue, context: inout MatchContext) throws(QueryError)
    -> Bool
  {
    guard let path else { return try holds(for: subject, context: &context) }
    return try path.hasEnd(in: subject) { value, mayOpen throws(QueryError) in
      guard let value else { return acceptsMissing }
      if value.kind == .array, mayOpen, opensArrays {
        for element in value.elements where try holds(for: element, context: &context) { return true }
      }
      return try holds(for: value, context: &context)
    }
  }

  private func holds(for value: PackedValue, context: inout MatchContext) throws(QueryError) -> Bool {
    switch form {
    case .compare(let comparison, let operand): return comparison.holds(value, operand.packed)
    case .oneOf(let values, let patterns):
      if values.contains(value) { return true }
      guard value.kind == .string, !patterns.isEmpty else { return false }
      return try patterns.matches(value.contents, budget: context.budget)
    case .exists: return true
    case .size(let size): return value.kind == .array && value.childCount == size
    case .kind(let kinds): return kinds.contains(value.kind)
    case .modulo(let divisor, let remainder):
      return value.truncatedInteger?.remainderReportingOverflow(dividingBy: divisor).partialValue == remainder
    case .bits(let mask): return mask.holds(for: value)
    case .element(let matcher, let needsContainer):
      guard value.kind == .array else { return false }
      for element in value.elements where !needsContainer || element.isContainer {
        if try matcher.matches(element, in: &context) { return true }
      }
      return false
    }
  }
}

/// A test that passes exactly when one of a document's keys at a path does: see ``CompiledPath/forEachKey``.
enum KeyCondition {
  case equal(PackedValue)
  case oneOf(ValueSet)
  /// `<`, `<=`, `>` or `>=`, which match only keys of the operand's rank.
  case bound(Comparison, PackedValue)
}

extension Comparison {
  /// Only values of the operand's type compare, except with MinKey and MaxKey. NaN only equals NaN.
  @inline(__always)
  fileprivate func holds(_ value: PackedValue, _ operand: PackedValue) -> Bool {
    let order: Int
    if value.kind == .int32, operand.kind == .int32 {
      order = compare(value.payload(Int32.self), operand.payload(Int32.self))
    } else if self == .equal, operand.kind == .string {
      return value.kind == .string && value.contents.equals(operand.contents)
    } else {
      guard
        value.kind.rank == operand.kind.rank
          ? value.isNaN == operand.isNaN : operand.kind == .minKey || operand.kind == .maxKey
      else { return self == .notEqual }
      order = value.order(to: operand)
    }
    return switch self {
    case .equal: order == 0
    case .notEqual: order != 0
    case .less: order < 0
    case .lessOrEqual: order <= 0
    case .greater: order > 0
    case .greaterOrEqual: order >= 0
    }
  }
}
