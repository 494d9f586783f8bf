/// The warnings of a pipeline's later `$match` that lets nothing through, from the documents that reach it.
final class StageAdvisor {
  /// One for each `$match`, until it lets a document through.
  private var advisors: [StreamAdvisor?] = []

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
    advisors.flatMap { $0?.warnings ?? [] }.filter { !known.contains($0) }.map {
      QueryWarning($0.code, "among the documents that reach a later $match, \($0.message)")
    }
  }
}
