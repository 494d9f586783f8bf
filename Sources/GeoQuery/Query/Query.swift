/// A query in no particular dialect: what every reader produces, and every writer and backend takes.
///
///     let query = try Query(KinveyQuery(format: "stars >= %d", 4))
///     let json = try MongoQuery(query).json
public struct Query: Hashable, Sendable {
  /// The filter as it was written.
  package var root: FilterNode
  /// The point that results are ordered from. It is outside the filter, since it orders the whole result.
  public package(set) var near: Near?
  /// The keys to sort by. A sort replaces near's order.
  public package(set) var sort: [SortKey] = []
  /// How many results to skip.
  public package(set) var skip = 0
  /// The most results to give. `nil` is no limit, and 0 is no documents, as in Parse.
  public package(set) var limit: Int?
  /// Which fields to give. `nil` is whole documents.
  public package(set) var projection: Projection?
  /// Whether the query asks for the number of matches beside the documents, as Parse's `count` does.
  public package(set) var wantsCount = false
  /// The warnings that only the reader could see, because the tree does not keep their cause.
  package var readerWarnings: [QueryWarning] = []
  /// The circles that stand for a near with no distance, which Parse allows under OR when it only counts.
  var impliedCircles: Set<Circle> = []
  /// The stored fields that a pipeline's stages go on to compute with, so that a misspelt one gets its warning.
  var laterPaths: [FieldPath] = []
  /// The policy that has been applied.
  var restriction: Restriction?
  /// A mistake in the typed builder, which cannot throw. Whatever runs or writes the query throws it.
  var builderError: QueryError?

  /// Creates a query that every document matches.
  public init() { self.init(root: .always) }

  package init(root: FilterNode, near: Near? = nil) { (self.root, self.near) = (root, near) }

  /// Throws the builder's deferred error, if any. Call it first in a dialect or backend of your own.
  public func validate() throws(QueryError) {
    if let builderError { throw builderError }
  }
}
