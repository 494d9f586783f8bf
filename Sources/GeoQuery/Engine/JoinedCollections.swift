/// The collections that a request's `$lookup`s read, each by a further request.
final class JoinedCollections {
  let engine: QueryEngine
  /// The request's own policy, which holds for every collection that it reads.
  private let policy: Policy?

  init(engine: QueryEngine, policy: Policy?) { (self.engine, self.policy) = (engine, policy) }

  func restricting(_ pipeline: Pipeline) throws(QueryError) -> Pipeline {
    guard policy != nil || engine.policy != nil || !engine.policies.isEmpty else { return pipeline }
    return try pipeline.restrictingJoins { Policy.both(engine.policy(in: $0), policy) }
  }

  /// Calls `body` with each result, and returns the warnings of the data.
  func forEachResult(
    of pipeline: Pipeline, in name: String, for outer: Search, _ body: (Document) throws -> Void
  ) throws
    -> [QueryWarning]
  {
    var request = QueryRequest(pipeline, collection: name)
    (request.policy, request.budget, request.isPaged) = (policy, outer.budget, false)
    (request.raisesWarnings, request.bindsLocation) = (outer.raisesWarnings, outer.request.bindsLocation)
    return try engine.search(for: request).forEachResult { try body($0.document) }.map {
      QueryWarning($0.code, "in the collection \(name.quoted), \($0.message)")
    }
  }
}

extension Search {
  /// The collections that its `$lookup`s name.
  package func joinedCollections() throws(QueryError) -> [(name: String, backend: QueryDatabase.Collection)] {
    guard let joined else { return [] }
    return try pipeline.joinedNames.map { name throws(QueryError) in
      do throws(QueryError) { return (name, try joined.engine.database.backend(named: name)) } catch {
        throw error.at("in $lookup")
      }
    }
  }
}
