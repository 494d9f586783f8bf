extension LocalCollection {
  /// The steps that answer `query`, for `explain`. It makes no index.
  package func plan(for query: Query) -> [String] {
    let matcher = try? MatcherCompiler(budget: nil).compile(query)
    var steps = ["scan every document"]
    if indexes != nil, let near = query.near.map(NearTest.init) {
      steps = ["walk the \(near.space.indexName) on \(near.path.field.text.quoted), nearest first"]
      if matcher?.isTrivial == false { steps.append("test the other conditions on the way") }
    } else if indexes != nil, let matcher, matcher.isIndexable {
      steps = matcher.steps
    }
    if !query.sort.isEmpty { steps.append(query.limit == nil ? "sort" : "sort, keeping only the top rows") }
    if query.skip > 0 { steps.append("skip \(query.skip)") }
    if let limit = query.limit { steps.append("stop after \(limit)") }
    return steps
  }

  /// The paths that have an index, once for each.
  package var indexedPaths: [String] { indexes?.paths.map(\.text) ?? [] }
}

extension Matcher {
  /// How indexes find the rows of a matcher that is indexable.
  fileprivate var steps: [String] {
    func joining(_ branches: [Matcher]) -> [String] {
      ["join the documents of \(branches.count) branches"] + branches.flatMap(\.steps).map { "  \($0)" }
    }
    switch form {
    case .location(let path, let test):
      return path.map { ["look up the shape in the \(test.space.indexName) on \($0.field.text.quoted)"] }
        ?? []
    case .value(let path, _): return path.map { ["look up \($0.field.text.quoted) in its index"] } ?? []
    case .any(let branches): return joining(branches)
    case .anyShape(let shapes): return joining(shapes.branches)
    case .all(let parts):
      let ways = parts[parts.indexableIndices].filter(\.isIndexable).map(\.steps)
      let choice = ["take whichever of these selects the fewest documents"] + ways.joined().map { "  \($0)" }
      return (ways.count == 1 ? ways[0] : choice) + ["test the other conditions on those documents"]
    case .not: return []
    case .failingClosed: return []
    case .expression: return []
    }
  }
}

extension Space {
  fileprivate var indexName: String { self == .sphere ? "spherical index" : "flat index" }
}
