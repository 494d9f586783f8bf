extension Query {
  /// The test that every result passes, beside near. Under a policy it includes what the policy requires.
  ///
  /// A new filter counts as the client's own: the policy checks it, and adds its `require` again. A mistake or
  /// a breach is thrown when the query is translated or run.
  public var filter: Filter {
    get { builderError.map(Filter.init(builderError:)) ?? Filter(root: root) }
    set { self = deferringErrors { query throws(QueryError) in query.root = try newValue.checkedRoot() } }
  }

  /// Returns the query with ``Filter/rewriting(_:)`` applied to what its client wrote. A policy's `require` is
  /// not shown to `replacement`.
  public func rewriting<Failure>(_ replacement: (Filter.Node) throws(Failure) -> Filter?) throws(Failure)
    -> Query
  {
    var query = self
    query.filter = try written.filter.rewriting(replacement)
    return query
  }

  /// Returns the query for those of its results that also pass `filter`.
  public static func && (query: Query, filter: Filter) -> Query { query && Query(filter) }

  /// Returns the query for the documents that pass both filters, under the policies of both.
  ///
  /// Near, the sort, the skip, the limit and the projection each come from whichever query has one. If the two
  /// differ on one of these, the result throws `invalid-query` when it is translated or run.
  public static func && (left: Query, right: Query) -> Query {
    var joined = left.deferringErrors { query throws(QueryError) in
      try right.validate()
      try query.join(right.written)
    }
    guard let policy = right.policy else { return joined }
    do throws(QueryError) {
      joined = try joined.restricted(by: policy)
    } catch {
      (joined.root, joined.builderError) = (.never, error)
    }
    return joined
  }

  private mutating func join(_ other: Query) throws(QueryError) {
    func either<Part: Equatable>(_ part: KeyPath<Query, Part>, _ name: String) throws(QueryError) -> Part {
      let (mine, theirs, none) = (self[keyPath: part], other[keyPath: part], Query()[keyPath: part])
      guard mine == none || theirs == none || mine == theirs else {
        throw QueryError(.invalidQuery, "each of the two queries has its own \(name)", hint: "keep one")
      }
      return mine == none ? theirs : mine
    }
    guard near == nil || other.near == nil else { throw Near.repeated }
    (sort, skip, limit, projection) = try (
      either(\.sort, "sort"), either(\.skip, "skip"), either(\.limit, "limit"),
      either(\.projection, "projection")
    )
    root = .and(root.conjuncts + other.root.conjuncts)
    near = near ?? other.near
    wantsCount = wantsCount || other.wantsCount
    readerWarnings += other.readerWarnings
    impliedCircles.formUnion(other.impliedCircles)
  }

  /// ``revised(_:)`` for a caller that cannot throw. An invalid query matches nothing.
  private func deferringErrors(_ change: (inout Query) throws(QueryError) -> Void) -> Query {
    do {
      try validate()
      return try revised(change)
    } catch {
      var failed = Query(root: .never)
      failed.builderError = error
      return failed
    }
  }
}

extension Filter {
  /// The tree of a whole query's filter.
  fileprivate func checkedRoot() throws(QueryError) -> FilterNode {
    let root = try root()
    guard !root.testsElementItself else {
      throw QueryError(.invalidQuery, "a test of an element itself stands only inside a test of an array")
    }
    // A filter may be moved under OR or NOT, where near must not be written.
    return root.replacingNearPlace(with: .always)
  }
}

extension FilterNode {
  /// The levels of AND, OR, NOT and `$elemMatch`.
  var depth: Int {
    switch self {
    case .field(_, let conditions), .itself(let conditions): conditions.depth
    case .and(let nodes, _), .or(let nodes), .nor(let nodes): nodes.reduce(0) { max($0, $1.depth + 1) }
    case .nearPlace, .expression: 0
    }
  }
}

extension [Condition] {
  fileprivate var depth: Int {
    var depth = 0
    for condition in self where condition.isGroup {
      depth = Swift.max(depth, 1 + condition.negatedConditions.depth)
      for test in condition.elementTests { depth = Swift.max(depth, 1 + test.depth) }
    }
    return depth
  }
}
