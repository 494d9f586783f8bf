/// The operator of a comparison, with its `[c]` and `[d]`.
struct KinveyRelation {
  enum Kind: Equatable {
    case compare(Comparison)
    case isIn, between
    case text(KinveyPatterns.Operator)
  }

  var kind: Kind
  var folding: KinveyPatterns.Folding = []
}

/// `ANY marks >= 5`: one comparison as it was written, and what it means.
struct KinveyComparison {
  enum Quantifier {
    case any, all, noElement
  }

  var quantifier: Quantifier?
  var left: KinveyOperand
  var relation: KinveyRelation
  var right: KinveyOperand

  func filter() throws(QueryError) -> FilterNode {
    switch (left.kind, right.kind) {
    case (.constant, .constant):
      throw .noFilter(
        for: "a comparison of two constants", hint: "write a key without quotes, or pass it through %K")
    case (let subject, .constant(let constant)): return try filter(subject, relation, constant)
    case (.constant(.list(let items)), let subject) where quantifier != nil:
      return try quantified(over: items, subject)
    case (.constant(let constant), let subject): return try filter(subject, mirrored(for: constant), constant)
    default:
      throw .noFilter(for: "a comparison of two keys", hint: "if one of them is text, put it between quotes")
    }
  }

  /// The relation that says the same with the constant on the right.
  private func mirrored(for constant: KinveyConstant) throws(QueryError) -> KinveyRelation {
    var mirrored = relation
    switch (relation.kind, constant) {
    case (.compare(let comparison), _): mirrored.kind = .compare(comparison.mirrored)
    case (.isIn, _): mirrored.kind = .compare(.equal)
    case (.text(.contains), .list): mirrored.kind = .isIn
    case (.between, _), (.text, _):
      _ = try constant.plainValue()
      throw .noFilter(for: "a test of a constant against a key", hint: "put the key on the left")
    }
    return mirrored
  }

  /// `ALL {'tea', 'cake'} IN tags`, where the quantifier runs over the list.
  private func quantified(over items: [KinveyConstant], _ subject: KinveyOperand.Kind) throws(QueryError)
    -> FilterNode
  {
    var plain = self
    plain.quantifier = nil
    let tests = try items.map { item throws(QueryError) in
      try plain.filter(subject, mirrored(for: item), item)
    }
    if quantifier == .all { return .conjunction(of: tests) }
    return quantifier == .any ? .disjunction(of: tests) : FilterNode.disjunction(of: tests).complement
  }

  private func filter(
    _ subject: KinveyOperand.Kind, _ relation: KinveyRelation, _ constant: KinveyConstant
  ) throws(QueryError) -> FilterNode {
    let test = KinveyTest(relation: relation, constant: constant)
    try test.checkFolding()
    let node: FilterNode
    switch subject {
    case .path(let path):
      if quantifier == .all {
        let failure = try KinveyElements.some(along: path) { path throws(QueryError) in
          try test.filter(on: path).complement
        }
        guard case .field(let array, let conditions) = failure else { return failure.complement }
        return .field(array, [.not(conditions)])
      }
      node = quantifier == nil ? try test.filter(on: path) : try test.filter(onSomeElementOf: path)
    case .count(let path):
      guard quantifier != .all else { throw .noFilter(for: "ALL over a count", hint: "use SUBQUERY") }
      node = try KinveyCounts.filter(test, onCountOf: path)
    case .subqueryCount(let isPositive): node = try KinveyCounts.filter(test, onSubquery: isPositive)
    case .function(let function):
      guard quantifier == nil else {
        throw .noFilter(for: "a quantifier before a function", hint: "use SUBQUERY")
      }
      node = try function.filter(test)
    case .constant: preconditionFailure("filter() puts the constant on the right")
    }
    return quantifier == .noElement ? node.complement : node
  }
}
