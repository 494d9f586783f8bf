extension QueryExpression {
  /// A test that a field equals a value, or one in a list, where that value reads nothing of the document.
  struct Equality {
    let path: FieldPath
    let operand: QueryExpression
    let isList: Bool

    /// The values that a filter's `$in` on the path must list to keep every document that passes, if any do.
    func members(for operand: Value?) -> [Value]? {
      let values = isList ? operand?.arrayValue : [operand ?? .null]
      // Through an array, a path gives a list that is stored nowhere.
      return path.text != path.root && values?.contains { $0.arrayValue != nil } == true ? nil : values
    }
  }

  var constantValue: Value? { if case .constant(let value) = self { value } else { nil } }
  var fieldPath: FieldPath? { if case .field(let path) = self { path } else { nil } }
  var readsWholeDocument: Bool { contains { $0 == .document } }

  /// The operators at any depth, which a policy counts as conditions.
  var operatorCount: Int {
    let isOperator =
      switch self {
      case .call, .binding, .map, .filter, .choice: true
      case .constant, .field, .document, .now, .missing, .variable, .object, .list: false
      }
    return children.reduce(isOperator ? 1 : 0) { $0 + $1.operatorCount }
  }

  /// Calls `visit` with each field that it reads, and the constant that the field is directly compared with.
  func forEachPath<Failure>(_ visit: (FieldPath, Value?) throws(Failure) -> Void) throws(Failure) {
    if case .field(let path) = self { return try visit(path, nil) }
    let children = children
    if case .call(let name, _) = self, name.isComparison,
      let path = children.lazy.compactMap(\.fieldPath).first,
      let value = children.lazy.compactMap(\.constantValue).first
    {
      return try visit(path, value)
    }
    if case .call(let name, _) = self, Accumulator(rawValue: name.name)?.takesNumbers == true {
      for child in children { try child.forEachSummand(visit) }
      return
    }
    for child in children { try child.forEachPath(visit) }
  }

  /// The same for what a total takes, which skips text. So a field is as if compared with a number.
  func forEachSummand<Failure>(_ visit: (FieldPath, Value?) throws(Failure) -> Void) throws(Failure) {
    if let fieldPath { try visit(fieldPath, 0) } else { try forEachPath(visit) }
  }

  /// The equalities that must all hold for this to be true. An index can answer one.
  var equalities: [Equality] {
    guard case .call(let name, _) = self, case let operands = children else { return [] }
    if name == .and { return operands.flatMap(\.equalities) }
    let orders = name == .equal ? [(0, 1), (1, 0)] : name == .member ? [(0, 1)] : []
    return orders.compactMap { field, other in
      guard let path = operands[field].fieldPath,
        !operands[other].contains(where: { $0.fieldPath != nil || $0 == .document })
      else { return nil }
      return Equality(path: path, operand: operands[other], isList: name == .member)
    }
  }

  /// The expression with constants in place of the variables that `bindings` has, and of `$$NOW` if it has that.
  func substituting(_ bindings: Bindings) -> QueryExpression {
    if self == .now, let now = bindings.now { return .constant(now) }
    guard case .variable(let name, let path) = self, let value = bindings.values[name] else {
      return mappingChildren { $0.substituting(bindings.hiding($1)) }
    }
    return value?.value(along: path).map(Self.constant) ?? .missing
  }

  /// The same, with each part that reads nothing worked out, as a server does before it looks at any document.
  ///
  /// - Throws: The error of such a part, even if no document would reach it.
  func folded() throws(QueryError) -> QueryExpression {
    if case .choice(let branches, let otherwise) = self {
      return try Self.folded(branches, otherwise: otherwise)
    }
    let folded = try QueryError.wrapping { try mappingChildren { child, _ in try child.folded() } }
    let children = folded.children
    switch folded {
    case .constant, .field, .document, .now, .missing, .variable, .map, .filter, .choice: return folded
    case .binding(let variables, let body): return variables.isEmpty ? body : folded
    case .call(let name, _) where name == .and || name == .or:
      let deciding = name == .or
      if children.contains(where: { $0.isConstant && $0.constantValue.isTrue == deciding }) {
        return .constant(.bool(deciding))
      }
    case .call(.condition, _) where children[0].isConstant:
      return children[children[0].constantValue.isTrue ? 1 : 2]
    case .call(.ifNull, _):
      let first = children.first { $0 != .missing && $0 != .constant(.null) }
      if let first, first.isConstant { return first }
    case .call(.add, _)
    where (2..<max(2, children.count)).contains(children.prefix(while: \.isConstant).count):
      _ = try QueryExpression.call(.add, Array(children.prefix(while: \.isConstant))).folded()
    case .call(let name, _) where ["$sum", "$min", "$max"].contains(name.name):
      // The constants become one last operand, which decides a tie, and how a total rounds.
      let (constants, others) = (children.filter(\.isConstant), children.filter { !$0.isConstant })
      guard !constants.isEmpty, !others.isEmpty else { break }
      let last = constants.count == 1 ? constants[0] : try QueryExpression.call(name, constants).folded()
      return .call(name, others + [last])
    case .call, .object, .list: break
    }
    guard children.allSatisfy(\.isConstant) else { return folded }
    return try ExpressionScope([:], budget: Budget.current).result(of: folded).map(Self.constant) ?? .missing
  }

  /// A branch that cannot be taken is not looked at.
  private static func folded(_ branches: [Branch], otherwise: Self?) throws(QueryError) -> Self {
    var (open, otherwise) = ([Branch](), try otherwise?.folded())
    for branch in branches {
      let test = try branch.test.folded()
      if !test.isConstant {
        open.append(Branch(test, then: try branch.result.folded()))
      } else if test.constantValue.isTrue {
        otherwise = try branch.result.folded()
        break
      }
    }
    guard open.isEmpty else { return .choice(open, otherwise: otherwise) }
    guard let otherwise else {
      throw QueryError(.invalidQuery, "no branch of $switch can hold", hint: "add a default")
    }
    return otherwise
  }

  private var isConstant: Bool { constantValue != nil || self == .missing }
}

/// The values of variables. One that is `nil` is missing.
struct Bindings {
  var values: [String: Value?] = [:]
  var now: Value?

  /// Without the variables that an inner expression or `$lookup` defines again.
  func hiding(_ names: [String]) -> Bindings {
    var bindings = self
    for name in names { bindings.values.removeValue(forKey: name) }
    return bindings
  }
}
