/// A test that a document passes or fails, made from a ``Field`` and joined with `&&`, `||` and `!`.
///
///     let query = Query(Field("_geoloc").within(area) && Field("stars") >= 4)
///
/// Read one through ``node``, and change one with ``rewriting(_:)``.
///
/// Building never throws. A mistake, such as a field named `$where` or more than 100 levels of nesting, is
/// thrown when the query is translated or run. A chain of `&&`, or of `||`, is one level however long it is.
public struct Filter: Sendable {
  fileprivate enum Junction { case and, or, not }

  private enum Content {
    case leaf(FilterNode)
    case group(Group)
    case builderError(QueryError)
  }

  /// Operands are shared, not copied, so that adding one to a chain takes constant time.
  private final class Group: @unchecked Sendable {
    let junction: Junction
    /// Changed only by the `deinit` of its last owner.
    var operands: [Filter]

    init(_ junction: Junction, _ operands: [Filter]) {
      self.junction = junction
      self.operands = operands
    }

    /// Releases a chain in a loop, where the default would recurse as deep as the chain is long.
    deinit {
      while var group = nextGroup() {
        if isKnownUniquelyReferenced(&group) { operands += exchange(&group.operands, with: []) }
      }
    }

    private func nextGroup() -> Group? {
      while let operand = operands.popLast() {
        if case .group(let group) = operand.content { return group }
      }
      return nil
    }
  }

  private let content: Content
  private let depth: Int

  init(root: FilterNode) {
    depth = root.depth
    content = depth > Limits.maxDepth ? .builderError(Limits.tooDeep("the filter")) : .leaf(root)
  }

  init(builderError: QueryError) {
    content = .builderError(builderError)
    depth = 0
  }

  private init(_ junction: Junction, _ operands: [Filter]) {
    depth = operands.reduce(1) { max($0, $1.depth + ($1.chain(of: junction) == nil ? 1 : 0)) }
    content =
      depth > Limits.maxDepth
      ? .builderError(Limits.tooDeep("the filter")) : .group(Group(junction, operands))
  }

  /// Passes if every one of `filters` does, and so always if there are none.
  public static func all(_ filters: some Sequence<Filter>) -> Filter { Filter(.and, Array(filters)) }

  /// Passes if one of `filters` does, and so never if there are none.
  public static func any(_ filters: some Sequence<Filter>) -> Filter { Filter(.or, Array(filters)) }

  /// Passes if both do.
  public static func && (left: Filter, right: Filter) -> Filter { Filter(.and, [left, right]) }

  /// Passes if either does.
  public static func || (left: Filter, right: Filter) -> Filter { Filter(.or, [left, right]) }

  /// Passes if `filter` fails. Unlike `Field("stars") < 4`, `!(Field("stars") >= 4)` keeps documents that have
  /// no `stars`.
  public static prefix func ! (filter: Filter) -> Filter { Filter(.not, [filter]) }

  /// The operands, if a `junction` around this filter can take them as its own.
  private func chain(of junction: Junction) -> [Filter]? {
    guard case .group(let group) = content, group.junction == junction, junction != .not else { return nil }
    return group.operands
  }

  /// The group's operands, with those of each chain in its place.
  private func operands(of group: Group) -> [Filter] {
    var (pending, operands) = (Array(group.operands.reversed()), [Filter]())
    while let operand = pending.popLast() {
      if let chain = operand.chain(of: group.junction) {
        pending += chain.reversed()
      } else {
        operands.append(operand)
      }
    }
    return operands
  }

  /// What the filter means at its top. A filter that holds a mistake reads as one that nothing passes.
  public var node: Node {
    switch content {
    case .leaf(let root): Node(root)
    case .builderError: .any([])
    case .group(let group):
      switch group.junction {
      case .and: .all(operands(of: group))
      case .or: .any(operands(of: group))
      case .not: .not(group.operands[0])
      }
    }
  }

  /// The filter as the readers and writers hold it.
  func root() throws(QueryError) -> FilterNode {
    switch content {
    case .leaf(let node): return node
    case .builderError(let error): throw error
    case .group(let group):
      let nodes = try operands(of: group).map { operand throws(QueryError) in try operand.root() }
      return group.junction == .and ? .and(nodes) : group.junction == .or ? .or(nodes) : .nor(nodes)
    }
  }
}

extension Query {
  /// Creates a query for the documents that pass `filter`.
  public init(_ filter: Filter) {
    self.init()
    self.filter = filter
  }
}
