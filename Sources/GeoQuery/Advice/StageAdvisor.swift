/// The warnings of a pipeline's joins, and of a later `$match` that lets nothing through.
final class StageAdvisor {
  /// One for each `$match`, until it lets a document through.
  private var advisors: [StreamAdvisor?] = []

  private(set) var joinWarnings: [QueryWarning] = []

  /// A join asks many times, so only the first few different warnings are kept.
  func note(_ warnings: [QueryWarning]) {
    for warning in warnings where joinWarnings.count < 5 && !joinWarnings.contains(warning) {
      joinWarnings.append(warning)
    }
  }

  /// A callback for each document that reaches the `$match` of `filter`, and whether it passed.
  func watcher(of filter: FilterNode) -> (Document, Bool) -> Void {
    let index = advisors.count
    advisors.append(StreamAdvisor(for: Query(root: filter)))
    return { [self] document, passed in
      if passed { advisors[index] = nil }
      document.withPacked { advisors[index]?.observe($0, matched: false) }
    }
  }

  func warnings(besides known: [QueryWarning]) -> [QueryWarning] {
    joinWarnings
      + advisors.flatMap { $0?.warnings ?? [] }.filter { !known.contains($0) }.map {
        QueryWarning($0.code, "among the documents that reach a later $match, \($0.message)")
      }
  }
}
