/// Branches of an OR that each need a location in some shape, with a tree of those shapes' boxes.
///
/// A document is tested only against the branches whose boxes it reaches.
final class ShapeAlternatives: Sendable {
  private let path: CompiledPath
  private let space: Space
  private let boxed: BoxedItems<(bounds: Box, branch: Matcher)>

  /// Fewer branches are quicker to walk.
  private static var leastCount: Int { 4 }

  private struct Group: Hashable {
    let field: FieldPath
    let space: Space
  }

  /// The same alternatives, with each large group of shapes on one path as one matcher.
  static func grouping(_ branches: [Matcher]) -> [Matcher] {
    guard branches.count >= leastCount else { return branches }
    var (groups, order) = ([Group: [(bounds: Box, branch: Matcher)]](), [Group]())
    var others: [Matcher] = []
    for branch in branches {
      guard let (path, test) = branch.requiredShape else {
        others.append(branch)
        continue
      }
      let group = Group(field: path.field, space: test.space)
      if groups[group] == nil { order.append(group) }
      groups[group, default: []].append((test.bounds, branch))
    }
    return order.flatMap { group in
      let members = groups[group] ?? []
      return members.count < leastCount
        ? members.map(\.branch) : [Matcher(.anyShape(ShapeAlternatives(members, in: group)))]
    } + others
  }

  private init(_ members: [(bounds: Box, branch: Matcher)], in group: Group) {
    (path, space) = (CompiledPath(group.field), group.space)
    boxed = BoxedItems(members) { $0.bounds }
  }

  var branches: [Matcher] { boxed.items.map(\.branch) }

  func matches(_ subject: PackedValue, in context: inout MatchContext) throws(QueryError) -> Bool {
    var bounds = Box.empty
    _ = try path.hasPossibleLocation(in: subject) { value throws(QueryError) in
      if let location = try context.location(value).flatMap({ PreparedLocation($0, in: space) }) {
        bounds = bounds.union(location.bounds)
      }
      return false
    }
    guard bounds.low.x <= bounds.high.x else { return false }
    var reached: [Matcher] = []
    _ = boxed.hasItem(overlapping: bounds) { item in
      reached.append(item.branch)
      return false
    }
    return try Matcher.hasMatch(among: reached, for: subject, in: &context)
  }
}

extension Matcher {
  /// A shape in which every matching document must have a location.
  fileprivate var requiredShape: (path: CompiledPath, test: GeoTest)? {
    switch form {
    case .location(let path, let test): path.map { ($0, test) }
    case .all(let parts): parts.lazy.compactMap(\.requiredShape).first
    default: nil
    }
  }
}
