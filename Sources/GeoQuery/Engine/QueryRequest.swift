/// One question for a ``QueryEngine``.
///
///     var request = QueryRequest(query, collection: "cafes")
///     request.policy = try Policy(require: ["tenant": "acme"])
public struct QueryRequest: Sendable {
  /// What a reply is to hold. Later versions may add kinds.
  public struct Result: Hashable, Sendable {
    private let name: UInt8

    /// The results, and their total too if the query asks for it.
    public static var documents: Result { Result(name: 0) }
    /// Only the total, which ignores skip and limit.
    public static var count: Result { Result(name: 1) }
    /// The results before any projection, for a caller that shows only their ``Search/id(of:)``.
    package static var ids: Result { Result(name: 2) }
  }

  package var source: QuerySource
  /// The collection to search. A database that has only one needs no name.
  public var collection: String?
  /// Applies to this request, together with the engine's own policy and any that the query has.
  public var policy: Policy?
  /// What the reply is to hold. At first it is ``Result/documents``.
  public var result = Result.documents
  /// Whether each result gets its distance along the Earth, from near's point or else from the centre of the
  /// query's first circle. Without this, only a near query's results have a distance.
  public var measuresDistance = false
  /// Whether to look for warnings, which can take a pass over the data. At first it is true.
  public var raisesWarnings = true
  /// The longest that the request may take. Past it, the request ends with `limit`.
  public var timeLimit: Duration?

  /// A list, so that a repeated name can be refused.
  package var renamings: [FieldAlias] = []
  package var modifiers: QueryModifiers?
  /// Shared with other requests, in place of ``timeLimit``.
  package var budget: Budget?
  /// Whether a policy's rules on the limit apply. They must not cut a join short.
  var isPaged = true
  /// Whether a geo field that the data lacks may stand for the data's own location.
  package var bindsLocation = true
  /// Whether each result comes with its location, even where the projection leaves that out.
  package var locatesResults = false
  /// The top-level fields that the caller is going to look at. A server is spared sending the others, but a result
  /// may still have them.
  package var fieldsUsed: Projection?

  /// Creates a request for the results of `query`.
  public init(_ query: Query, collection: String? = nil) {
    self.init(source: .pipeline(Pipeline(query: query)), collection: collection)
  }

  /// Creates a request for the results of `pipeline`. Its count is the number of those results.
  public init(_ pipeline: Pipeline, collection: String? = nil) {
    self.init(source: .pipeline(pipeline), collection: collection)
  }

  /// Creates a request from a query document, such as `{"parse": {"where": …}}`.
  public init(document: Document, collection: String? = nil) {
    self.init(source: .document(document), collection: collection)
  }

  package init(source: QuerySource, collection: String? = nil) {
    (self.source, self.collection) = (source, collection)
  }

  /// Returns the request with fields renamed before any policy is checked, as ``Query/renaming(_:)`` does.
  public func renaming(_ newNames: [String: String]) -> QueryRequest {
    var request = self
    request.renamings += FieldAlias.list(newNames)
    return request
  }

  /// In a backend of your own, the time that the request in hand has left, to pass on to the store.
  ///
  /// It is `nil` if the request has no time limit, and zero once it has been cancelled.
  public static var timeRemaining: Duration? {
    currentBudget?.isCancelled == true ? .zero : currentBudget?.remaining
  }

  @TaskLocal package static var currentBudget: Budget?
}
