/// Tests of `@count`. MongoDB's `$size` only equates, so an ordering asks whether a position exists.
enum KinveyCounts {
  static func filter(_ test: KinveyTest, onCountOf path: FieldPath) throws(QueryError) -> FilterNode {
    switch test.relation.kind {
    case .compare(let comparison): return try filter(path, comparison, number(test.constant))
    case .between:
      let (low, high) = try test.bounds()
      return .and(
        [
          try filter(path, .greaterOrEqual, number(low)), try filter(path, .lessOrEqual, number(high)),
        ], .list)
    case .isIn:
      guard case .list(let items) = test.constant else {
        throw QueryError(.argument, "IN needs a list of counts", hint: "write IN {1, 2}")
      }
      return .disjunction(
        of: try items.map { item throws(QueryError) in try filter(path, .equal, number(item)) })
    case .text(let textOperator): throw .noFilter(for: "\(textOperator.rawValue) on a count")
    }
  }

  static func filter(_ test: KinveyTest, onSubquery isPositive: FilterNode) throws(QueryError) -> FilterNode {
    if case .compare(let comparison) = test.relation.kind {
      switch (comparison, try number(test.constant)) {
      case (.greater, 0), (.notEqual, 0), (.greaterOrEqual, 1): return isPositive
      case (.equal, 0), (.lessOrEqual, 0), (.less, 1): return isPositive.complement
      default: break
      }
    }
    throw .noFilter(
      for: "this count of a SUBQUERY", hint: "a filter can tell only @count > 0 from @count == 0")
  }

  private static func number(_ constant: KinveyConstant) throws(QueryError) -> Double {
    let value = try constant.plainValue()
    guard let number = value.doubleValue, !number.isNaN else {
      throw QueryError(.argument, "a count is compared with a number, not \(value.json.abbreviated)")
    }
    return number
  }

  private static func filter(_ path: FieldPath, _ comparison: Comparison, _ number: Double) throws(QueryError)
    -> FilterNode
  {
    switch comparison {
    case .equal, .notEqual:
      guard let size = Int32(exactly: number), size >= 0 else {
        return comparison == .equal ? .never : .always
      }
      return .field(path, comparison == .equal ? [.size(Int(size))] : [.not([.size(Int(size))])])
    case .greater: return try position(number.rounded(.down), of: path, exists: true)
    case .lessOrEqual: return try position(number.rounded(.down), of: path, exists: false)
    case .greaterOrEqual: return try position(number.rounded(.up) - 1, of: path, exists: true)
    case .less: return try position(number.rounded(.up) - 1, of: path, exists: false)
    }
  }

  private static func position(_ index: Double, of path: FieldPath, exists: Bool) throws(QueryError)
    -> FilterNode
  {
    guard index >= 0, let index = Int32(exactly: index) else {
      return (index < 0) == exists ? .always : .never
    }
    let text = path == KinveyElements.itself ? "\(index)" : "\(path).\(index)"
    return .field(try FieldPath(text), [.exists(exists)])
  }
}
