/// A test that a document passes or fails, made from a ``Field`` and joined with `&&`, `||` and `!`.
///
///     let query = Query(Field("_geoloc").within(area) && Field("stars") >= 4)
///
/// Read one through ``node``, and change one with ``rewriting(_:)``.
///
/// Building never throws. A mistake, such as a field named `$where` or more than 100 levels of nesting, is
/// thrown when the query is translated or run. A chain of `&&`, or of `||`, is one level however long it is.
public struct Filter: Sendable {
  private enum Junction { case and, or }

  /// The operands of ``junction``, or else the one node. They lie in short runs, so that adding one to a long chain
  /// does not copy them all.
  private let runs: Result<[[FilterNode]], QueryError>
  private let junction: Junction?
  private let depth: Int

  private init(_ runs: [[FilterNode]], _ junction: Junction?, depth: Int) {
    self.runs = depth > Limits.maxDepth ? .failure(Limits.tooDeep("the filter")) : .success(runs)
    (self.junction, self.depth) = (junction, depth)
  }

  init(root: FilterNode) { self.init([[root]], nil, depth: root.depth) }

  init(builderError: QueryError) { (runs, junction, depth) = (.failure(builderError), nil, 0) }

  private init(_ junction: Junction, _ operands: some Sequence<Filter>) {
    var (runs, depth) = ([[FilterNode]](), 1)
    do throws(QueryError) {
      for operand in operands {
        let isChain = operand.junction == junction
        depth = max(depth, operand.depth + (isChain ? 0 : 1))
        for run in try isChain ? operand.runs.get() : [[operand.root()]] {
          if let last = runs.last?.count, last + run.count <= 256 {
            runs[runs.count - 1] += run
          } else {
            runs.append(run)
          }
        }
      }
      self.init(runs, junction, depth: depth)
    } catch {
      self.init(builderError: error)
    }
  }

  /// Passes if every one of `filters` does, and so always if there are none.
  public static func all(_ filters: some Sequence<Filter>) -> Filter { Filter(.and, filters) }

  /// Passes if one of `filters` does, and so never if there are none.
  public static func any(_ filters: some Sequence<Filter>) -> Filter { Filter(.or, filters) }

  /// Passes if both do.
  public static func && (left: Filter, right: Filter) -> Filter { .all([left, right]) }

  /// Passes if either does.
  public static func || (left: Filter, right: Filter) -> Filter { .any([left, right]) }

  /// Passes if `filter` fails. Unlike `Field("stars") < 4`, `!(Field("stars") >= 4)` keeps documents that have
  /// no `stars`.
  public static prefix func ! (filter: Filter) -> Filter {
    (try? filter.root()).map { Filter([[.nor([$0])]], nil, depth: filter.depth + 1) } ?? filter
  }

  /// What the filter means at its top.
  public var node: Node {
    do { return Node(try root()) } catch { return .invalid(error) }
  }

  /// The filter as the readers and writers hold it.
  func root() throws(QueryError) -> FilterNode {
    let nodes = Array(try runs.get().joined())
    return switch junction {
    case .and: .and(nodes)
    case .or: .or(nodes)
    case nil: nodes[0]
    }
  }
}

extension Filter: Hashable {
  /// Whether the two are the same tree of the same tests. Filters that only mean the same may differ.
  public static func == (a: Filter, b: Filter) -> Bool {
    Result(catching: a.root) == Result(catching: b.root)
  }

  /// Hashes the tree.
  public func hash(into hasher: inout Hasher) { hasher.combine(try? root()) }
}

extension Query {
  /// Creates a query for the documents that pass `filter`.
  public init(_ filter: Filter) {
    self.init()
    self.filter = filter
  }
}
