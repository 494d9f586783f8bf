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
    /// Each result's `_id`, else its `id`, else its row's number from 1.
    package static var ids: Result { Result(name: 2) }
  }

  package enum Source: Sendable {
    case query(Query)
    indirect case pipeline(Pipeline)
    /// A query document, which the engine reads with what it knows of the collection.
    case document(Document)
  }

  private struct Parts {
    var source: Source
    var collection: String?
    var policy: Policy?
    var result = Result.documents
    var measuresDistance = false
    var raisesWarnings = true
    var timeLimit: Duration?
    var renamings: [(old: String, new: String)] = []
    @Indirect var modifiers: QueryModifiers?
    @Indirect var parseSchema: ParseSchema?
    var budget: Budget?
    var bindsLocation = true
    var locatesResults = false
    var fieldsUsed: Projection?
  }

  private var parts: CopyOnWrite<Parts>

  /// Creates a request for the results of `query`.
  public init(_ query: Query, collection: String? = nil) {
    self.init(source: .query(query), collection: collection)
  }

  /// Creates a request from a query document, such as `{"parse": {"where": …}}`.
  public init(document: Document, collection: String? = nil) {
    self.init(source: .document(document), collection: collection)
  }

  package init(source: Source, collection: String? = nil) {
    parts = CopyOnWrite(Parts(source: source, collection: collection))
  }

  package var source: Source {
    get { parts.value.source }
    set { parts.value.source = newValue }
  }

  /// The collection to search. A database that has only one needs no name.
  public var collection: String? {
    get { parts.value.collection }
    set { parts.value.collection = newValue }
  }

  /// Holds for this request, together with the engine's own policy and any that the query has.
  public var policy: Policy? {
    get { parts.value.policy }
    set { parts.value.policy = newValue }
  }

  /// What the reply is to hold. At first it is ``Result/documents``.
  public var result: Result {
    get { parts.value.result }
    set { parts.value.result = newValue }
  }

  /// Whether each result gets its distance along the Earth, from near's point or else from the centre of the
  /// query's first circle. Without this, only a near query's results have a distance.
  public var measuresDistance: Bool {
    get { parts.value.measuresDistance }
    set { parts.value.measuresDistance = newValue }
  }

  /// Whether to look for warnings, which can take a pass over the data. At first it is true.
  public var raisesWarnings: Bool {
    get { parts.value.raisesWarnings }
    set { parts.value.raisesWarnings = newValue }
  }

  /// The longest that the request may take. Past it, the request ends with `limit`.
  public var timeLimit: Duration? {
    get { parts.value.timeLimit }
    set { parts.value.timeLimit = newValue }
  }

  /// A list, so that a repeated name can be refused.
  package var renamings: [(old: String, new: String)] {
    get { parts.value.renamings }
    set { parts.value.renamings = newValue }
  }

  package var modifiers: QueryModifiers? {
    get { parts.value.modifiers }
    set { parts.value.modifiers = newValue }
  }

  /// What is known of a Parse class. Without it, pointer fields are learnt from the data.
  package var parseSchema: ParseSchema? {
    get { parts.value.parseSchema }
    set { parts.value.parseSchema = newValue }
  }

  /// Shared with other requests, in place of ``timeLimit``.
  package var budget: Budget? {
    get { parts.value.budget }
    set { parts.value.budget = newValue }
  }

  /// Whether a geo field that the data lacks stands for the data's own location.
  package var bindsLocation: Bool {
    get { parts.value.bindsLocation }
    set { parts.value.bindsLocation = newValue }
  }

  /// Whether each result comes with its location, even where the projection leaves that out.
  package var locatesResults: Bool {
    get { parts.value.locatesResults }
    set { parts.value.locatesResults = newValue }
  }

  /// The top-level fields that the caller is going to look at. A server is spared sending the others, but a result
  /// may still have them.
  package var fieldsUsed: Projection? {
    get { parts.value.fieldsUsed }
    set { parts.value.fieldsUsed = newValue }
  }

  /// The query document, if the request asks for its results and nothing changes, bounds or adds to them.
  var plainDocument: Document? {
    guard case .document(let document) = source, result == .documents, policy == nil, renamings.isEmpty,
      modifiers == nil, !measuresDistance, !locatesResults, timeLimit == nil, budget == nil
    else { return nil }
    return document
  }

  /// Returns the request with fields renamed before any policy is checked, as ``Query/renaming(_:)`` does.
  public func renaming(_ newNames: [String: String]) -> QueryRequest {
    var request = self
    request.renamings += newNames.sorted { $0.key < $1.key }.map { (old: $0.key, new: $0.value) }
    return request
  }
}
